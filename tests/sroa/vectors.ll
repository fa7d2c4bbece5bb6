; Vectors are promoted lane by lane where their pieces are whole lanes.
; RUN: --passes sroa --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define <4 x float> @lanes_are_inserted(<4 x float> %x, float %one, <2 x float> %two) {
; PRESENT: insertelement
; PRESENT: shufflevector
; ABSENT: alloca|i128
  %slot = alloca <4 x float>
  %at8 = getelementptr i8, ptr %slot, i64 8
  store <4 x float> %x, ptr %slot
  store float %one, ptr %slot
  store <2 x float> %two, ptr %at8
  %v = load <4 x float>, ptr %slot
  ret <4 x float> %v
}

define i16 @poison_lane_spares_its_neighbour(i16 %x) {
; ABSENT: alloca
  %slot = alloca i32
  %half = insertelement <2 x i16> poison, i16 %x, i32 1
  store <2 x i16> %half, ptr %slot
  store i8 1, ptr %slot
  %at2 = getelementptr i8, ptr %slot, i64 2
  %v = load i16, ptr %at2
  ret i16 %v
}

define i32 @piece_across_lanes(<2 x i32> %x) {
; ABSENT: alloca|extractelement
  %slot = alloca <2 x i32>
  store <2 x i32> %x, ptr %slot
  %at2 = getelementptr i8, ptr %slot, i64 2
  %v = load i32, ptr %at2, align 2
  ret i32 %v
}

define ptr @lanes_of_pointers(<2 x ptr> %x) {
; PRESENT: extractelement <2 x ptr> %x, i32 1
  %slot = alloca <2 x ptr>
  store <2 x ptr> %x, ptr %slot
  %at8 = getelementptr i8, ptr %slot, i64 8
  %v = load ptr, ptr %at8
  ret ptr %v
}

define i8 @lanes_of_bits(<16 x i1> %x) {
; ABSENT: alloca|extractelement
  %slot = alloca <16 x i1>
  store <16 x i1> %x, ptr %slot
  %at1 = getelementptr i8, ptr %slot, i64 1
  %v = load i8, ptr %at1
  ret i8 %v
}
