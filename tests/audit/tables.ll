; Each function goes wrong if a table becomes a constant without one of the conditions for that.
; RUN: --passes sroa --all-rules

@bytes = private constant [128 x i8] zeroinitializer

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i8 @written_at_an_index(i7 %i) {
; UNCHANGED
  %t = alloca [128 x i8]
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr @bytes, i64 128, i1 false)
  store i8 3, ptr %p
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @read_before_the_last_write(i7 %i) {
; UNCHANGED
  %t = alloca [128 x i8]
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  call void @llvm.memset.p0.i64(ptr %t, i8 1, i64 128, i1 false)
  %x = load i8, ptr %p
  call void @llvm.memset.p0.i64(ptr %t, i8 2, i64 100, i1 false)
  ret i8 %x
}

define i8 @written_at_an_index_once_built(i7 %i) {
; UNCHANGED
  %t = alloca [128 x i8]
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  call void @llvm.memset.p0.i64(ptr %t, i8 1, i64 128, i1 false)
  store i8 2, ptr %p
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @one_write_may_be_skipped(i7 %i, i1 %c) {
; UNCHANGED
  %t = alloca [128 x i8]
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  call void @llvm.memset.p0.i64(ptr %t, i8 1, i64 128, i1 false)
  br i1 %c, label %sometimes, label %always
sometimes:
  call void @llvm.memset.p0.i64(ptr %t, i8 2, i64 100, i1 false)
  br label %always
always:
  store i8 3, ptr %t
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @later_write_wins(i7 %i) {
; ABSENT: alloca
  %t = alloca [128 x i8]
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  call void @llvm.memset.p0.i64(ptr %t, i8 1, i64 128, i1 false)
  call void @llvm.memset.p0.i64(ptr %t, i8 2, i64 100, i1 false)
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @copied_out(i7 %i, ptr %out) {
; ABSENT: alloca
  %t = alloca [128 x i8]
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr @bytes, i64 128, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %p, i64 4, i1 false)
  %x = load i8, ptr %p
  ret i8 %x
}
