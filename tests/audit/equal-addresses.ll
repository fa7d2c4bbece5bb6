; Address computations that look alike, and cannot stand for each other as they are.
; RUN: --passes rle
target datalayout = "e-i64:64-n8:16:32:64"

@own = thread_local global [4 x i32] zeroinitializer

declare i8 @llvm.coro.suspend(token, i1)
declare void @use(ptr)

define ptr @second_indices_differ(ptr %p, i64 %i, i64 %j, i64 %k) {
; UNCHANGED
  %one = getelementptr [4 x i32], ptr %p, i64 %i, i64 %j
  %other = getelementptr [4 x i32], ptr %p, i64 %i, i64 %k
  ret ptr %other
}

define ptr @neither_dominates(ptr %p, i64 %i, i1 noundef %c) {
; UNCHANGED
entry:
  br i1 %c, label %left, label %right
left:
  %one = getelementptr i32, ptr %p, i64 %i
  ret ptr %one
right:
  %other = getelementptr i32, ptr %p, i64 %i
  ret ptr %other
}

define ptr @only_the_third_lacks_a_flag(ptr %p) {
  %far = freeze i64 100000
  %one = getelementptr inbounds i32, ptr %p, i64 %far
  %two = getelementptr inbounds i32, ptr %p, i64 %far
  %three = getelementptr i32, ptr %p, i64 %far
  ret ptr %three
}

define void @element_in_another_thread() presplitcoroutine {
; UNCHANGED
  %i = freeze i64 1
  %before = getelementptr i32, ptr @own, i64 %i
  store i32 1, ptr %before
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  %after = getelementptr i32, ptr @own, i64 %i
  store i32 2, ptr %after
  ret void
}

define void @field_in_another_thread() presplitcoroutine {
; UNCHANGED
  %i = freeze i64 1
  %field = getelementptr i8, ptr @own, i64 4
  %before = getelementptr i32, ptr %field, i64 %i
  store i32 1, ptr %before
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  %again = getelementptr i8, ptr @own, i64 4
  %after = getelementptr i32, ptr %again, i64 %i
  store i32 2, ptr %after
  ret void
}

define void @number_in_another_thread() presplitcoroutine {
; UNCHANGED
  %number = ptrtoint ptr @own to i64
  %before = inttoptr i64 %number to ptr
  store i32 1, ptr %before
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  %again = ptrtoint ptr @own to i64
  %after = inttoptr i64 %again to ptr
  store i32 2, ptr %after
  ret void
}
