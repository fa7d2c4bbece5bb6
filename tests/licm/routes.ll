; The three ways to show that a store on exit adds no store to any run.
; RUN: --passes licm --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn nosync
declare void @may_throw() memory(none)
declare void @keep(ptr)
@total = global i32 0

define void @guaranteed(ptr %p) {
entry:
  br label %loop
loop:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define i32 @dominates_exits() {
entry:
  %local = alloca i32
  store i32 0, ptr %local
  call void @keep(ptr %local)
  br label %loop
loop:
  call void @may_throw()
  %old = load i32, ptr %local
  %new = add i32 %old, 1
  store i32 %new, ptr %local
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  %r = load i32, ptr %local
  ret i32 %r
}

define void @thread_local(i1 %c) {
entry:
  %local = alloca i32
  store i32 0, ptr %local
  br label %loop
loop:
  br i1 %c, label %sometimes, label %latch
sometimes:
  %old = load i32, ptr %local
  %new = add i32 %old, 1
  store i32 %new, ptr %local
  br label %latch
latch:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  call void @keep(ptr %local)
  ret void
}

define void @shared_and_conditional(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %sometimes, label %latch
sometimes:
  %old = load i32, ptr @total
  %new = add i32 %old, 1
  store i32 %new, ptr @total
  br label %latch
latch:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @captured_and_conditional(i1 %c) {
entry:
  %local = alloca i32
  store i32 0, ptr %local
  call void @keep(ptr %local)
  br label %loop
loop:
  br i1 %c, label %sometimes, label %latch
sometimes:
  store i32 1, ptr %local
  br label %latch
latch:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  call void @keep(ptr %local)
  ret void
}

define void @not_writable(ptr noalias align 4 dereferenceable(4) %p, i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %sometimes, label %latch
sometimes:
  store i32 1, ptr %p
  br label %latch
latch:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @lifetime_is_over(i1 %c) {
entry:
  %local = alloca i32
  call void @llvm.lifetime.start.p0(ptr %local)
  call void @llvm.lifetime.end.p0(ptr %local)
  br label %between
between:
  br label %loop
loop:
  br i1 %c, label %sometimes, label %latch
sometimes:
  store i32 1, ptr %local
  br label %latch
latch:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define i32 @tag_of_a_store_that_may_not_run(i1 %c, i1 %which) {
entry:
  %local = alloca [2 x i32]
  store i64 0, ptr %local
  %index = zext i1 %which to i64
  br label %loop
loop:
  %i = phi i64 [ %index, %entry ], [ 0, %latch ]
  %at = getelementptr i32, ptr %local, i64 %i
  store i32 9, ptr %at, !tbaa !2
  br i1 %c, label %sometimes, label %latch
sometimes:
  store float 1.0, ptr %local, !tbaa !4
  br label %latch
latch:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  %r = load i32, ptr %local
  ret i32 %r
}

!0 = !{!"types"}
!1 = !{!"int", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!"float", !0, i64 0}
!4 = !{!3, !3, i64 0}

; IN: @guaranteed %loop
; ABSENT: load|store
; IN: @guaranteed %exit
; PRESENT: store i32 %new, ptr %p
; IN: @dominates_exits %loop
; ABSENT: load|store
; IN: @thread_local %sometimes
; ABSENT: load|store
; IN: @shared_and_conditional %sometimes
; PRESENT: store
; ABSENT: load
; IN: @shared_and_conditional %exit
; ABSENT: store
; IN: @captured_and_conditional
; UNCHANGED
; IN: @not_writable
; UNCHANGED
; IN: @lifetime_is_over
; UNCHANGED
; IN: @tag_of_a_store_that_may_not_run %sometimes
; PRESENT: store float

; RUN: --passes licm --disable-rule store_dominates_exits
; IN: @dominates_exits %loop
; PRESENT: store
; IN: @guaranteed %loop
; ABSENT: store
