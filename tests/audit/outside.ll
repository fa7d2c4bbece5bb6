; What callees, other threads, a second return and a suspension may do, each where a rule has to allow for it.
; RUN: --passes licm
target datalayout = "e-i64:64"

@buffer = global [64 x i8] zeroinitializer
@g = global i32 0

declare void @anything()
declare void @keep(ptr)
declare i32 @setjmp(ptr) returns_twice
declare noalias nonnull ptr @malloc(i64) nounwind willreturn allocsize(0) memory(inaccessiblemem: readwrite)
declare i8 @llvm.coro.suspend(token, i1)

define void @freed_by_a_callee(ptr align 4 dereferenceable(4) %cell) {
  ; UNCHANGED
entry:
  call void @anything()
  call void @anything()
  call void @anything()
  br label %loop
loop:
  br i1 false, label %then, label %latch
then:
  %value = load i32, ptr %cell
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @freed_by_another_thread(ptr align 4 dereferenceable(4) %cell) {
  ; UNCHANGED
entry:
  store atomic i32 1, ptr @g seq_cst, align 4
  fence seq_cst
  %old = atomicrmw add ptr @g, i32 1 seq_cst
  %older = atomicrmw add ptr @g, i32 1 seq_cst
  br label %loop
loop:
  br i1 false, label %then, label %latch
then:
  %value = load i32, ptr %cell
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define i32 @jump_leaves_the_loop() {
  ; IN: @jump_leaves_the_loop %loop
  ; PRESENT: store i32 7
entry:
  %cell = call ptr @malloc(i64 4)
  store i32 1, ptr %cell
  %way = call i32 @setjmp(ptr @buffer)
  %is_first = icmp eq i32 %way, 0
  br i1 %is_first, label %loop, label %again
loop:
  store i32 7, ptr %cell
  call void @anything()
  br i1 false, label %loop, label %exit
exit:
  ret i32 0
again:
  %value = load i32, ptr %cell
  ret i32 %value
}

define i32 @captured_before_the_second_return() {
  ; IN: @captured_before_the_second_return %loop
  ; PRESENT: load i32
entry:
  %cell = call ptr @malloc(i64 4)
  %way = call i32 @setjmp(ptr @buffer)
  store i32 1, ptr %cell
  br label %loop
loop:
  call void @anything() nounwind willreturn
  %value = load i32, ptr %cell
  br i1 false, label %loop, label %exit
exit:
  store i32 %value, ptr @g
  call void @keep(ptr %cell)
  call void @anything()
  ret i32 %value
}

define void @frame_is_gone_at_the_exit() presplitcoroutine {
  ; UNCHANGED
entry:
  %local = alloca i32
  br label %loop
loop:
  store i32 7, ptr %local
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  %is_resumed = icmp eq i8 %way, 0
  br i1 %is_resumed, label %loop, label %parked
parked:
  ret void
}

define i32 @first_store_gives_the_type() {
  ; IN: @first_store_gives_the_type %entry
  ; ABSENT: load.*!tbaa
entry:
  store float 1.0, ptr @g, !tbaa !3
  br label %loop
loop:
  store i32 7, ptr @g, !tbaa !4
  %value = load i32, ptr @g, !tbaa !4
  br i1 false, label %loop, label %exit
exit:
  ret i32 %value
}

!0 = !{!"root"}
!1 = !{!"float", !0, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
