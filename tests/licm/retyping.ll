; A store may give its bytes a new type, so stores with different type tags keep their order.
; RUN: --passes licm
; RUN: --passes licm --all-rules
; RUNS
target datalayout = "e-m:e-p270:32:32-p271:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@cell = global [4 x i32] zeroinitializer

define void @location_is_last(ptr %p, ptr %q, i32 %n) {
; IN: @location_is_last %loop
; ABSENT: store float
; IN: @location_is_last %exit
; COUNT: 1 store
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %q, i32 %i
  store i32 7, ptr %at, !tbaa !3
  store float 1.0, ptr %p, !tbaa !5
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @later_store_is_repeated(ptr %p, ptr %q, i32 %n) {
; IN: @later_store_is_repeated %loop
; ABSENT: store float
; IN: @later_store_is_repeated %exit
; PRESENT: store float .*\n  store i32 7
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store float 1.0, ptr %p, !tbaa !5
  %at = getelementptr inbounds i32, ptr %q, i32 %i
  store i32 7, ptr %at, !tbaa !3
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @both_are_promoted(ptr %p, ptr %q, i32 %n) {
; IN: @both_are_promoted %loop
; ABSENT: store
; IN: @both_are_promoted %exit
; COUNT: 2 store
; PRESENT: store i32 7.*\n  store float
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 7, ptr %q, !tbaa !3
  store float 1.0, ptr %p, !tbaa !5
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The untagged store is apart from the location, but may overwrite the one that is repeated.
define void @store_after_later_store(ptr %p, ptr %q, i32 %n) {
; IN: @store_after_later_store %loop
; ABSENT: store float
; IN: @store_after_later_store %exit
; PRESENT: store float .*\n  store i32 7.*\n  store i32 8
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store float 1.0, ptr @cell, !tbaa !5
  %at = getelementptr inbounds i32, ptr %q, i32 %i
  store i32 7, ptr %at, !tbaa !3
  store i32 8, ptr @other
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @later_store_is_conditional(ptr %p, ptr %q, i1 %c, i32 %n) {
; IN: @later_store_is_conditional %loop
; PRESENT: store float
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  store float 1.0, ptr %p, !tbaa !5
  br i1 %c, label %then, label %latch
then:
  %at = getelementptr inbounds i32, ptr %q, i32 %i
  store i32 7, ptr %at, !tbaa !3
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @later_store_is_in_inner_loop(ptr %p, ptr %q, i32 %n) {
; IN: @later_store_is_in_inner_loop %loop
; PRESENT: store float
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  store float 1.0, ptr %p, !tbaa !5
  br label %inner
inner:
  %j = phi i32 [ 0, %loop ], [ 1, %inner ]
  %at = getelementptr inbounds i32, ptr %q, i32 %j
  store i32 7, ptr %at, !tbaa !3
  %again = icmp eq i32 %j, 0
  br i1 %again, label %inner, label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @later_write_is_a_fill(ptr %p, ptr %q, i32 %n) {
; IN: @later_write_is_a_fill %loop
; PRESENT: store float
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store float 1.0, ptr %p, !tbaa !5
  %at = getelementptr inbounds i32, ptr %q, i32 %i
  call void @llvm.memset.p0.i64(ptr %at, i8 0, i64 4, i1 false), !tbaa !3
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The other store may run many times after the last store to the location.
define void @location_is_conditional(ptr %p, ptr %q, i32 %n) {
; IN: @location_is_conditional %then
; PRESENT: store float
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %first = icmp eq i32 %i, 0
  br i1 %first, label %then, label %latch
then:
  store float 1.0, ptr %p, !tbaa !5
  br label %latch
latch:
  %at = getelementptr inbounds i32, ptr %q, i32 %i
  store i32 7, ptr %at, !tbaa !3
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The first store may be what makes the bytes a float, so the load ahead of the loop has no tag.
define void @old_value_has_unknown_type(ptr %p, i1 %c, i32 %n) {
; IN: @old_value_has_unknown_type %entry
; PRESENT: load float
; ABSENT: tbaa
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %old = load float, ptr %p, !tbaa !5
  br label %latch
latch:
  store float 1.0, ptr %p, !tbaa !5
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

@other = global i32 0

define i32 @main() {
  call void @later_store_is_repeated(ptr @cell, ptr @cell, i32 1)
  %first = load i32, ptr @cell
  call void @location_is_conditional(ptr @cell, ptr @cell, i32 3)
  %second = load i32, ptr @cell
  %sum = add i32 %first, %second
  %status = sub i32 %sum, 14
  ret i32 %status
}

!0 = !{!"tags"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0}
!4 = !{!"float", !1, i64 0}
!5 = !{!4, !4, i64 0}
!6 = !{!"short", !1, i64 0}
!7 = !{!6, !6, i64 0}
