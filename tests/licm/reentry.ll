; Control can enter these loops in the middle: by a second return, or when a coroutine is resumed.
; RUN: --passes licm
; RUN: --passes licm --all-rules
target datalayout = "e-m:e-p270:32:32-p271:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@buffer = global [64 x i64] zeroinitializer
@own = thread_local global [8 x i32] zeroinitializer

declare i32 @arm(ptr) returns_twice nounwind
declare i32 @sigsetjmp(ptr, i32) nounwind
declare void @take(i32)
declare void @lend(ptr)
declare void @jump() nounwind
declare void @throw()
declare noalias ptr @allocate(i64)

define void @marked(ptr noalias %p, i32 %n) {
; IN: @marked %loop
; PRESENT: load
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %again = call i32 @arm(ptr @buffer)
  call void @take(i32 %v)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 1, ptr %p
  call void @jump()
  ret void
}

define void @library_name(ptr noalias %p, i32 %n) {
; IN: @library_name %loop
; PRESENT: load
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %again = call i32 @sigsetjmp(ptr @buffer, i32 0)
  call void @take(i32 %v)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 1, ptr %p
  call void @jump()
  ret void
}

define void @builtin(ptr noalias %p, i32 %n) {
; IN: @builtin %loop
; PRESENT: load
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %again = call i32 @llvm.eh.sjlj.setjmp(ptr @buffer)
  call void @take(i32 %v)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 1, ptr %p
  call void @jump()
  ret void
}

; The stores would stay in any case, but the load may not be served from a register either.
define void @heap_counter(i32 %n) {
; IN: @heap_counter %loop
; PRESENT: load
; PRESENT: store
entry:
  %p = call ptr @allocate(i64 4)
  store i32 0, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  %again = call i32 @arm(ptr @buffer)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 9, ptr %p
  call void @jump()
  ret void
}

; No jump comes back into a loop that lies after the only second return.
define void @armed_before(ptr noalias %p, i32 %n) {
; IN: @armed_before %loop
; ABSENT: load
entry:
  %again = call i32 @arm(ptr @buffer)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @take(i32 %v)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @result_seen_after_jump(ptr noalias dead_on_unwind %p, i32 %n) {
; IN: @result_seen_after_jump %loop
; PRESENT: store
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  call void @jump()
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @result_dead_after_throw(ptr noalias dead_on_unwind %p, i32 %n) {
; IN: @result_dead_after_throw %loop
; ABSENT: store
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  call void @throw()
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @suspends(ptr noalias %p, i32 %n) presplitcoroutine {
; IN: @suspends %loop
; PRESENT: load
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  call void @take(i32 %v)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @suspends_with_shared_reference(ptr noalias readonly %p, i32 %n) presplitcoroutine {
; IN: @suspends_with_shared_reference %loop
; PRESENT: load
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  call void @take(i32 %v)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; After the first suspension the caller may pass the same memory under another name.
define void @suspended_earlier(ptr noalias %p, ptr %q, i32 %n) presplitcoroutine {
; IN: @suspended_earlier %loop
; PRESENT: load
entry:
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  store i32 %i, ptr %q
  call void @take(i32 %v)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @changes_thread(i64 %k, i32 %n) presplitcoroutine {
; IN: @changes_thread %loop
; PRESENT: getelementptr
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr @own, i64 %k
  call void @lend(ptr %at)
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
