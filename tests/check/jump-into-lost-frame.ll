; A run that jumps back into a coroutine whose frame has been freed is undefined, so splitting its locals is no fault.
; RUN: --passes sroa
declare i32 @setjmp(ptr) returns_twice
declare void @may_jump()
declare i8 @llvm.coro.suspend(token, i1)
@buffer = global [64 x i8] zeroinitializer

define void @jump_after_suspension() presplitcoroutine {
; ABSENT: alloca \[2 x i32\]
entry:
  %local = alloca [2 x i32]
  %second = getelementptr i8, ptr %local, i64 4
  %again = call i32 @setjmp(ptr @buffer)
  store volatile i32 1, ptr %second
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  call void @may_jump()
  call void @may_jump()
  call void @may_jump()
  ret void
}
