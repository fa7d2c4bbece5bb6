; `dereferenceable` speaks only of the moment at which its pointer is made.
; RUN: --passes licm
target datalayout = "e-m:e-p270:32:32-p271:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @anything()
declare void @keeps_memory() nofree nosync
declare void @tells_other_thread() nofree
declare i32 @reads() memory(read)
declare align 4 dereferenceable(4) ptr @find()

define void @after_unknown_call(ptr noalias align 4 dereferenceable(4) %p, i1 %c, i32 %n) {
; IN: @after_unknown_call %then
; PRESENT: load
entry:
  call void @anything()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %p
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @after_call_that_may_synchronise(ptr noalias align 4 dereferenceable(4) %p, i1 %c, i32 %n) {
; IN: @after_call_that_may_synchronise %then
; PRESENT: load
entry:
  call void @tells_other_thread()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %p
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @after_fence(ptr noalias align 4 dereferenceable(4) %p, i1 %c, i32 %n) {
; IN: @after_fence %then
; PRESENT: load
entry:
  fence release
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %p
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @after_harmless_call(ptr noalias align 4 dereferenceable(4) %p, i1 %c, i32 %n) {
; IN: @after_harmless_call %then
; ABSENT: load
entry:
  call void @keeps_memory()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %p
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @after_reading_call(ptr noalias align 4 dereferenceable(4) %p, i1 %c, i32 %n) {
; IN: @after_reading_call %then
; ABSENT: load
entry:
  %r = call i32 @reads()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %p
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @in_function_that_frees_nothing(ptr noalias align 4 dereferenceable(4) %p, i1 %c, i32 %n) nofree nosync {
; IN: @in_function_that_frees_nothing %then
; ABSENT: load
entry:
  call void @anything()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %p
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @call_comes_later(ptr noalias align 4 dereferenceable(4) %p, i1 %c, i32 %n) {
; IN: @call_comes_later %then
; ABSENT: load
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %p
  br label %latch
latch:
  call void @anything()
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @anything()
  ret void
}

define void @result_is_fresh(i1 %c, i32 %n) {
; IN: @result_is_fresh %then
; ABSENT: load
entry:
  call void @anything()
  %p = call ptr @find()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %p
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @result_is_old(i1 %c, i32 %n) {
; IN: @result_is_old %then
; PRESENT: load
entry:
  %p = call ptr @find()
  call void @anything()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %p
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tested_pointer_is_old(ptr align 4 dereferenceable_or_null(4) %p, i1 %c, i32 %n) {
; IN: @tested_pointer_is_old %then
; PRESENT: load
entry:
  call void @anything()
  %some = icmp ne ptr %p, null
  call void @llvm.assume(i1 %some)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %p
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The call comes after the inner loop, but before it is entered again. Unknown calls write %p, so nothing leaves the outer loop.
define void @freed_between_inner_loops(ptr align 4 dereferenceable(4) %p, i1 %c, i1 %d, i1 %e) {
; IN: @freed_between_inner_loops %then
; PRESENT: load
entry:
  br label %outer
outer:
  br label %loop
loop:
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %p
  br label %latch
latch:
  br i1 %d, label %loop, label %after
after:
  call void @anything()
  br i1 %e, label %outer, label %exit
exit:
  ret void
}
