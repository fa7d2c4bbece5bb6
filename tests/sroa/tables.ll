; A table that is copied or built on the stack, and then only read, becomes a constant.
; RUN: --passes sroa --all-rules
; PRESENT: constant \[8 x i8\] c"\\01\\00\\FE\\FF\\00\\00\\00\\00", align 2

@primes = private constant [4 x i32] [i32 2, i32 3, i32 5, i32 7], align 4
@changing = global [4 x i32] zeroinitializer, align 4

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @takes(ptr)

define i32 @copied(i64 %i) {
; ABSENT: alloca|memcpy
; PRESENT: ptr @primes
  %t = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr @primes, i64 16, i1 false)
  %p = getelementptr inbounds i32, ptr %t, i64 %i
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @source_may_change(i64 %i) {
; ABSENT: @changing, i64 %i
  %t = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr @changing, i64 16, i1 false)
  store i32 1, ptr @changing
  %p = getelementptr inbounds i32, ptr %t, i64 %i
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @callee_may_write(i64 %i) {
; UNCHANGED
  %t = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr @primes, i64 16, i1 false)
  call void @takes(ptr %t)
  %p = getelementptr inbounds i32, ptr %t, i64 %i
  %x = load i32, ptr %p
  ret i32 %x
}

define i8 @built(i64 %i) {
; ABSENT: alloca|store|memset
  %t = alloca [4 x i16], align 2
  call void @llvm.memset.p0.i64(ptr %t, i8 0, i64 8, i1 false)
  store i16 1, ptr %t
  %second = getelementptr i16, ptr %t, i64 1
  store i16 -2, ptr %second
  %p = getelementptr i8, ptr %t, i64 %i
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @read_while_built(i64 %i) {
; ABSENT: @table
  %t = alloca [4 x i16], align 2
  call void @llvm.memset.p0.i64(ptr %t, i8 0, i64 8, i1 false)
  %p = getelementptr i8, ptr %t, i64 %i
  %x = load i8, ptr %p
  store i16 1, ptr %t
  ret i8 %x
}

define i8 @one_element_varies(i64 %i, i16 %v) {
; ABSENT: @table
  %t = alloca [4 x i16], align 2
  store i16 %v, ptr %t
  %second = getelementptr i16, ptr %t, i64 1
  store i16 -2, ptr %second
  %p = getelementptr i8, ptr %t, i64 %i
  %x = load i8, ptr %p
  ret i8 %x
}
