; A store of zero goes when a fill has just cleared its bytes.
; RUN: --passes dse

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @cleared_twice(ptr %p) {
; COUNT: 1 store
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  store i32 7, ptr %p
  %second = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %second
  %third = getelementptr i8, ptr %p, i64 8
  store ptr null, ptr %third
  ret void
}

define void @filled_with_ones(ptr %p) {
; UNCHANGED
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  store i32 0, ptr %p
  ret void
}

define void @fill_is_too_short(ptr %p) {
; UNCHANGED
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 3, i1 false)
  store i32 0, ptr %p
  ret void
}

define void @other_object_is_filled(ptr %p, ptr noalias %q) {
; UNCHANGED
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 8, i1 false)
  store i32 0, ptr %p
  ret void
}

define void @written_in_between(ptr %p, ptr noalias %q) {
; UNCHANGED
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  store i8 1, ptr %q
  store i64 -1, ptr %p
  store i32 0, ptr %p
  ret void
}

define void @filled_on_one_way(ptr %p, ptr noalias %q, i1 %c) {
; UNCHANGED
entry:
  br i1 %c, label %fills, label %join
fills:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  br label %join
join:
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 8, i1 false)
  store i32 0, ptr %p
  ret void
}

define void @volatile_zero(ptr %p) {
; UNCHANGED
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  store volatile i32 0, ptr %p
  ret void
}
