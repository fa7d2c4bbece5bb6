; A variable index gives a few places to select among, or a bounded slice that spares the fields beside it.
; RUN: --passes sroa --enable-rule small_temporary_as_bytes --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i32 @small_array(i64 %n, i64 %m, i32 %x) {
; ABSENT: alloca
  %row = alloca [3 x i32]
  call void @llvm.memset.p0.i64(ptr %row, i8 1, i64 12, i1 false)
  %i = urem i64 %n, 3
  %j = urem i64 %m, 3
  %written = getelementptr inbounds i32, ptr %row, i64 %i
  store i32 %x, ptr %written
  %read = getelementptr inbounds i32, ptr %row, i64 %j
  %v = load i32, ptr %read
  ret i32 %v
}

define i16 @field_of_an_element(i8 %n, i16 %x) {
; ABSENT: alloca
  %pairs = alloca [2 x { i16, i16 }]
  store i64 1125912791875585, ptr %pairs
  %i = and i8 %n, 1
  %pair = getelementptr { i16, i16 }, ptr %pairs, i8 %i
  %second = getelementptr i8, ptr %pair, i64 2
  %v = load i16, ptr %second
  ret i16 %v
}

define i32 @index_may_wrap(i1 %c, i32 %x) {
; PRESENT: alloca
  %row = alloca [2 x i32]
  store i64 1, ptr %row
  %zero_or_one = zext i1 %c to i64
  %i = or i64 %zero_or_one, -9223372036854775808
  %at = getelementptr i32, ptr %row, i64 %i
  store i32 %x, ptr %at
  %v = load i32, ptr %row
  ret i32 %v
}

define i8 @other_elements_keep_their_bits(i64 %n) {
; PRESENT: alloca
  %row = alloca [2 x i8]
  store i16 -1, ptr %row
  %i = and i64 %n, 1
  %at = getelementptr inbounds i8, ptr %row, i64 %i
  store i1 false, ptr %at
  %j = xor i64 %i, 1
  %other = getelementptr inbounds i8, ptr %row, i64 %j
  %v = load i8, ptr %other
  ret i8 %v
}

define i32 @fields_beside_an_array(i64 %n, i32 %x, i32 %y) {
; PRESENT: alloca \[32 x i32\]
; PRESENT: sub i32 %x, %y
  %record = alloca { i32, [32 x i32], i32 }
  %array = getelementptr i8, ptr %record, i64 4
  %after = getelementptr i8, ptr %record, i64 132
  store i32 %x, ptr %record
  store i32 %y, ptr %after
  %i = and i64 %n, 31
  %at = getelementptr inbounds i32, ptr %array, i64 %i
  store i32 0, ptr %at
  %a = load i32, ptr %record
  %b = load i32, ptr %after
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @counter_stays_in_its_array(i32 %x) {
; PRESENT: ret i32 %x
entry:
  %record = alloca { [20 x i32], i32 }
  %after = getelementptr i8, ptr %record, i64 80
  store i32 %x, ptr %after
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %record, i32 %i
  store i32 0, ptr %at
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 20
  br i1 %again, label %loop, label %exit
exit:
  %v = load i32, ptr %after
  ret i32 %v
}

define i32 @counter_reaches_the_field(i32 %x) {
; PRESENT: %v = load
entry:
  %record = alloca { [20 x i32], i32 }
  %after = getelementptr i8, ptr %record, i64 80
  store i32 %x, ptr %after
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %again = icmp slt i32 %i, 21
  br i1 %again, label %body, label %exit
body:
  %at = getelementptr inbounds i32, ptr %record, i32 %i
  store i32 0, ptr %at
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  %v = load i32, ptr %after
  ret i32 %v
}

define void @short_copy(ptr %to, i32 %bytes, i64 %n) {
; ABSENT: alloca
; PRESENT: switch i64 %length
  %slot = alloca [4 x i8]
  store i32 %bytes, ptr %slot
  %length = urem i64 %n, 5
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 %length, i1 false)
  ret void
}

define void @temporary_that_is_only_copied(ptr %a, ptr %b) {
; ABSENT: alloca
  %held = alloca [12 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %held, ptr %a, i64 12, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %b, i64 12, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %held, i64 12, i1 false)
  ret void
}

define i32 @store_through_a_three_way_merge(i32 %way, ptr %other, i32 %x) {
; ABSENT: alloca
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  switch i32 %way, label %join [ i32 0, label %second
                                 i32 1, label %third ]
second:
  br label %join
third:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %b, %second ], [ %other, %third ]
  store i32 %x, ptr %p
  %first = load i32, ptr %a
  %last = load i32, ptr %b
  %r = sub i32 %first, %last
  ret i32 %r
}

; The type of the length could not spell every case of a switch.
define i8 @length_of_three_bits(ptr %from, i3 %length) {
; UNCHANGED
  %bytes = alloca [8 x i8]
  call void @llvm.memcpy.p0.p0.i3(ptr %bytes, ptr %from, i3 %length, i1 false)
  %r = load i8, ptr %bytes
  ret i8 %r
}
