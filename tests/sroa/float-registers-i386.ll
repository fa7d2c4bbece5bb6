; 32-bit x86 may hold any float in the x87.
target datalayout = "e-m:e-p:32:32-f64:32:64-f80:32-n8:16:32-S128"
target triple = "i686-unknown-linux-gnu"

define i32 @float_union(i1 %c, float %real, i32 %bits) {
; PRESENT: phi i32
entry:
  %cell = alloca float
  store float %real, ptr %cell
  br i1 %c, label %then, label %join
then:
  store i32 %bits, ptr %cell
  br label %join
join:
  %r = load i32, ptr %cell
  ret i32 %r
}

define float @only_read_as_float(i1 %c, float %real, i32 %bits) {
; PRESENT: phi float
entry:
  %cell = alloca float
  store float %real, ptr %cell
  br i1 %c, label %then, label %join
then:
  store i32 %bits, ptr %cell
  br label %join
join:
  %r = load float, ptr %cell
  ret float %r
}
