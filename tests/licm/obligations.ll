; What else keeps a store in its loop: other accesses, unwinding, other threads and the shape of the exits.
; RUN: --passes licm --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn nosync
declare void @may_throw() memory(none)
declare void @reads() memory(read) nounwind willreturn
declare void @may_release() nounwind willreturn
declare noalias ptr @allocate() nounwind willreturn memory(inaccessiblemem: readwrite)
declare i32 @jump_back_here() returns_twice
@total = global i32 0

define void @other_writer(ptr %p, ptr %q) {
; UNCHANGED
entry:
  br label %loop
loop:
  %old = load i32, ptr %p
  store i32 0, ptr %q
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @other_reader() {
; UNCHANGED
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %next, ptr @total
  call void @reads()
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @unwinding_sees_a_global() {
; UNCHANGED
entry:
  br label %loop
loop:
  store i32 1, ptr @total
  call void @may_throw()
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @two_types(ptr %p) {
; UNCHANGED
entry:
  br label %loop
loop:
  %old = load float, ptr %p
  %new = fptosi float %old to i32
  store i32 %new, ptr %p
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @partial_overlap(ptr %p) {
; COUNT: 2 store
entry:
  %inside = getelementptr i8, ptr %p, i64 2
  br label %loop
loop:
  %old = load i32, ptr %p
  %new = add i32 %old, 65537
  store i32 %new, ptr %p
  store i8 1, ptr %inside
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @volatile_member(ptr %p) {
; UNCHANGED
entry:
  br label %loop
loop:
  store i32 1, ptr %p
  %seen = load volatile i32, ptr %p
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @fence_in_the_loop() {
; UNCHANGED
entry:
  br label %loop
loop:
  store i32 1, ptr @total
  fence release
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define ptr @handed_out_after_a_release() {
; UNCHANGED
entry:
  %cell = call noalias ptr @allocate()
  br label %loop
loop:
  store i32 1, ptr %cell
  call void @may_release()
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret ptr %cell
}

define i32 @seen_after_a_long_jump() {
; UNCHANGED
entry:
  %cell = call noalias ptr @allocate()
  %second = call i32 @jump_back_here()
  br label %loop
loop:
  store i32 1, ptr %cell
  call void @may_throw()
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  %r = load i32, ptr %cell
  ret i32 %r
}

define void @load_may_trap(ptr %p, i1 %c) {
; UNCHANGED
entry:
  br label %loop
loop:
  br i1 %c, label %body, label %exit
body:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @user_said_no(ptr %p) {
; UNCHANGED
entry:
  br label %loop
loop:
  store i32 1, ptr %p
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.licm.disable"}
