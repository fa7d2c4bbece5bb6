; Parts of an integer are found by the byte order, and poison in one spares the others.
; RUN: --passes sroa --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i8 @second_byte(i32 %x) {
; PRESENT: lshr i32 %x, 8
  %slot = alloca i32
  store i32 %x, ptr %slot
  %at = getelementptr i8, ptr %slot, i64 1
  %v = load i8, ptr %at
  ret i8 %v
}

define i32 @assembled_from_parts(i8 %a, i8 %b, i16 %c) {
; ABSENT: alloca
  %slot = alloca i32
  %at1 = getelementptr i8, ptr %slot, i64 1
  %at2 = getelementptr i8, ptr %slot, i64 2
  store i8 %a, ptr %slot
  store i8 %b, ptr %at1
  store i16 %c, ptr %at2
  %v = load i32, ptr %slot
  ret i32 %v
}

define i8 @poison_does_not_spread(i8 %x) {
; ABSENT: alloca
; PRESENT: freeze
  %slot = alloca float
  store float poison, ptr %slot
  store i8 %x, ptr %slot
  %v = load i8, ptr %slot
  ret i8 %v
}

define i16 @overlapping_integers(i32 %x, i32 %y) {
; ABSENT: alloca
  %slot = alloca [6 x i8]
  %at1 = getelementptr i8, ptr %slot, i64 1
  %at2 = getelementptr i8, ptr %slot, i64 2
  store i32 %x, ptr %slot, align 1
  store i32 %y, ptr %at2, align 1
  %v = load i16, ptr %at1, align 1
  ret i16 %v
}

define float @half_of_a_double(double %x) {
; ABSENT: alloca
  %slot = alloca double
  store double %x, ptr %slot
  %at = getelementptr i8, ptr %slot, i64 4
  %v = load float, ptr %at
  ret float %v
}

define i32 @lane_is_at_its_offset(<4 x i32> %x) {
; PRESENT: extractelement <4 x i32> %x, i32 1
  %slot = alloca <4 x i32>
  store <4 x i32> %x, ptr %slot
  %at = getelementptr i8, ptr %slot, i64 4
  %v = load i32, ptr %at
  ret i32 %v
}
