; Copies and fills are cut along the partitions at both their ends.
; RUN: --passes sroa --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define ptr @chain_takes_the_types_of_its_end(ptr %p, i64 %n) {
; ABSENT: alloca|inttoptr|ptrtoint
; PRESENT: ret ptr %p
  %first = alloca [16 x i8]
  %middle = alloca [16 x i8]
  %last = alloca [16 x i8]
  %length = getelementptr i8, ptr %first, i64 8
  store ptr %p, ptr %first
  store i64 %n, ptr %length
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %first, i64 16, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %last, ptr %middle, i64 16, i1 false)
  %v = load ptr, ptr %last
  ret ptr %v
}

define void @far_end_loses_alignment(ptr align 16 %to, ptr align 16 %from, i32 %x) {
; PRESENT: store i32 %x, ptr %\S+, align 4
; PRESENT: alloca \[92 x i8\], align 8
; COUNT: 2 call void @llvm.memcpy.*ptr align 8 .*ptr align 8 .*i64 92
  %slot = alloca [100 x i8], align 16
  %field = getelementptr i8, ptr %slot, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %slot, ptr align 16 %from, i64 100, i1 false)
  store i32 %x, ptr %field
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %slot, i64 100, i1 false)
  ret void
}

define i1 @spare_bits_of_a_flag_arrive(ptr %to, ptr %from) {
; ABSENT: alloca|load i1|store i1
  %slot = alloca i1
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 1, i1 false)
  %v = load i1, ptr %slot
  ret i1 %v
}

define ptr @zero_fill_is_null() {
; PRESENT: ret ptr null
  %slot = alloca { i32, ptr }
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 16, i1 false)
  %field = getelementptr i8, ptr %slot, i64 8
  %v = load ptr, ptr %field
  ret ptr %v
}

define float @fill_repeats_its_byte(i8 %byte) {
; PRESENT: mul i32 %\S+, 16843009
  %slot = alloca [2 x float]
  call void @llvm.memset.p0.i64(ptr %slot, i8 %byte, i64 8, i1 false)
  %v = load float, ptr %slot
  ret float %v
}

define i16 @copy_within_one_slot_reads_first(i16 %a, i16 %b, i16 %c) {
; ABSENT: alloca
  %row = alloca [3 x i16]
  %at1 = getelementptr i16, ptr %row, i64 1
  %at2 = getelementptr i16, ptr %row, i64 2
  store i16 %a, ptr %row
  store i16 %b, ptr %at1
  store i16 %c, ptr %at2
  call void @llvm.memmove.p0.p0.i64(ptr %at1, ptr %row, i64 4, i1 false)
  %v = load i16, ptr %at2
  ret i16 %v
}

define i32 @copy_onto_itself(i32 %x, i64 %n) {
; PRESENT: ret i32 %x
; ABSENT: call
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @llvm.memmove.p0.p0.i64(ptr %slot, ptr %slot, i64 %n, i1 false)
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @variable_length_pins_the_rest(ptr %from, i64 %n, i32 %x) {
; PRESENT: alloca \[60 x i8\]
; PRESENT: ret i32 %x
  %slot = alloca [64 x i8]
  %rest = getelementptr i8, ptr %slot, i64 4
  store i32 %x, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %rest, ptr %from, i64 %n, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %from, ptr %rest, i64 %n, i1 false)
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @volatile_copy_stays_whole(ptr %from) {
; COUNT: 1 i64 8, i1 true
  %slot = alloca [2 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 8, i1 true)
  %v = load i32, ptr %slot
  ret i32 %v
}

define i21 @odd_width_with_its_padding(i21 %x) {
; ABSENT: alloca
  %first = alloca i21, align 4
  %second = alloca i21, align 4
  store i21 %x, ptr %first
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %first, i64 4, i1 false)
  %v = load i21, ptr %second
  ret i21 %v
}
