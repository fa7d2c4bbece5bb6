; Allocas that look like copies of constants or like tables, and are not.
; RUN: --passes sroa --all-rules
target datalayout = "e-i64:64-n8:16:32:64"

@bytes = private constant [128 x i8] zeroinitializer
@few = private constant [4 x i8] zeroinitializer
@far = private addrspace(1) constant [128 x i8] zeroinitializer
@variable = global [256 x i8] zeroinitializer

declare void @fills(ptr captures(none), ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)
declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memset.p1.i64(ptr addrspace(1), i8, i64, i1)

define i8 @copy_goes_elsewhere(i7 %i) {
; UNCHANGED
  %t = alloca [128 x i8], align 1
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  call void @llvm.memcpy.p0.p0.i64(ptr @variable, ptr @bytes, i64 128, i1 false)
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @call_is_no_copy(i7 %i) {
; UNCHANGED
  %t = alloca [128 x i8], align 1
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  call void @fills(ptr %t, ptr @bytes)
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @copy_comes_from_elsewhere(i7 %i) {
; UNCHANGED
  %t = alloca [128 x i8], align 1
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  %source = getelementptr i8, ptr @bytes, i64 %wide
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr getelementptr (i8, ptr @variable, i64 8), i64 128, i1 false)
  store i8 1, ptr getelementptr (i8, ptr @variable, i64 8)
  %x = load i8, ptr %t
  %y = load i8, ptr %p
  ret i8 %x
}

define i8 @constant_is_shorter(i7 %i) {
; UNCHANGED
  %t = alloca [128 x i8], align 1
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr @few, i64 4, i1 false)
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @constant_is_in_another_address_space(i7 %i) {
; UNCHANGED
  %t = alloca [128 x i8], align 1
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  call void @llvm.memcpy.p0.p1.i64(ptr %t, ptr addrspace(1) @far, i64 128, i1 false)
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @source_is_computed_late(i6 %i) {
; UNCHANGED
  %t = alloca [64 x i8], align 1
  %wide = zext i6 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  %source = getelementptr i8, ptr @bytes, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %source, i64 64, i1 false)
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @table_is_in_another_address_space(i7 %i) {
; UNCHANGED
  %t = alloca [128 x i8], addrspace(1)
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr addrspace(1) %t, i64 %wide
  call void @llvm.memset.p1.i64(ptr addrspace(1) %t, i8 1, i64 128, i1 false)
  %x = load i8, ptr addrspace(1) %p
  ret i8 %x
}

define i8 @table_is_built_by_a_volatile_store(i7 %i) {
; UNCHANGED
  %t = alloca [128 x i8]
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  store volatile i8 1, ptr %t
  %x = load i8, ptr %p
  ret i8 %x
}
