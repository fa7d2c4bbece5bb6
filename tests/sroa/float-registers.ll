; Some float registers quiet a signalling NaN, so bytes of another type must not travel in them.
target datalayout = "e-m:e-p270:32:32-p271:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i16 @half_union(i1 %c, half %real, i16 %bits) {
; PRESENT: phi i16
entry:
  %cell = alloca half
  store half %real, ptr %cell
  br i1 %c, label %then, label %join
then:
  store i16 %bits, ptr %cell
  br label %join
join:
  %r = load i16, ptr %cell
  ret i16 %r
}

define i80 @extended_union(i1 %c, x86_fp80 %real, i80 %bits) {
; PRESENT: phi i80
entry:
  %cell = alloca x86_fp80
  store x86_fp80 %real, ptr %cell
  br i1 %c, label %then, label %join
then:
  store i80 %bits, ptr %cell
  br label %join
join:
  %r = load i80, ptr %cell
  ret i80 %r
}

define i64 @double_without_sse2(i1 %c, double %real, i64 %bits) "target-features"="+sse,-sse2" {
; PRESENT: phi i64
entry:
  %cell = alloca double
  store double %real, ptr %cell
  br i1 %c, label %then, label %join
then:
  store i64 %bits, ptr %cell
  br label %join
join:
  %r = load i64, ptr %cell
  ret i64 %r
}

define i64 @double_with_sse2(i1 %c, double %real, i64 %bits) {
; PRESENT: phi double
entry:
  %cell = alloca double
  store double %real, ptr %cell
  br i1 %c, label %then, label %join
then:
  store i64 %bits, ptr %cell
  br label %join
join:
  %r = load i64, ptr %cell
  ret i64 %r
}

define i64 @vector_without_sse2(i1 %c, <2 x float> %real, i64 %bits) "target-features"="+sse,-sse2" {
; PRESENT: phi i64
entry:
  %cell = alloca <2 x float>
  store <2 x float> %real, ptr %cell
  br i1 %c, label %then, label %join
then:
  store i64 %bits, ptr %cell
  br label %join
join:
  %r = load i64, ptr %cell
  ret i64 %r
}

define void @copied_beside_a_float(ptr %to, ptr %from, ptr %real, i1 %c) "target-features"="+sse,-sse2" {
; PRESENT: load i64, ptr %from
; PRESENT: store i64 .*, ptr %to
entry:
  %cell = alloca double
  call void @llvm.memcpy.p0.p0.i64(ptr %cell, ptr %from, i64 8, i1 false)
  %x = load double, ptr %cell
  store double %x, ptr %real
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %cell, i64 8, i1 false)
  ret void
}

define i16 @neighbour_is_not_rewritten(i64 %k, i16 %bits, bfloat %real) {
; PRESENT: alloca
; ABSENT: select
  %cells = alloca [2 x i16]
  store i16 %bits, ptr %cells
  %at = getelementptr inbounds i16, ptr %cells, i64 %k
  store bfloat %real, ptr %at
  %r = load i16, ptr %cells
  ret i16 %r
}

declare void @fill(ptr captures(none))

; Writing the old value back would pass bytes that may be an integer through a register of halves.
define void @no_write_back_as_half(i1 %c, i32 %n) {
; IN: @no_write_back_as_half %then
; PRESENT: store
entry:
  %cell = alloca i16
  call void @fill(ptr %cell)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  store half 1.0, ptr %cell
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @fill(ptr %cell)
  ret void
}
