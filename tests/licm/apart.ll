; What keeps two accesses apart, beyond their objects and offsets, and what only seems to.
; RUN: --passes licm
target datalayout = "e-p1:32:32-p2:16:16-i64:64-n8:16:32:64"

@exported = global i32 0, align 8
@kept = dso_local global i32 0, align 8

declare void @sets_errno() memory(errnomem: write) nounwind willreturn

define i64 @interposable_variable(ptr %p, i32 %n) {
; IN: @interposable_variable %loop
; PRESENT: load
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr @exported
  %v = load i64, ptr %p
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %v
}

define i64 @local_variable(ptr %p, i32 %n) {
; IN: @local_variable %loop
; ABSENT: load
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr @kept
  %v = load i64, ptr %p
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %v
}

; With 16-bit offsets, the four bytes at 32766 run on to those at -32768.
define i16 @ranges_meet_by_wrapping(ptr addrspace(2) %p, i32 %n) {
; IN: @ranges_meet_by_wrapping %loop
; PRESENT: load
entry:
  %high = getelementptr i8, ptr addrspace(2) %p, i16 32766
  %low = getelementptr i8, ptr addrspace(2) %p, i16 -32768
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr addrspace(2) %high, align 2
  %v = load i16, ptr addrspace(2) %low
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i16 %v
}

define i8 @steps_around_index_cancel(ptr addrspace(2) %p, i16 %k, i32 %n) {
; IN: @steps_around_index_cancel %loop
; PRESENT: load
entry:
  %plain = getelementptr i32, ptr addrspace(2) %p, i16 %k
  %out = getelementptr i8, ptr addrspace(2) %p, i16 -32768
  %far = getelementptr i32, ptr addrspace(2) %out, i16 %k
  %back = getelementptr i8, ptr addrspace(2) %far, i16 -32768
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr addrspace(2) %plain
  %v = load i8, ptr addrspace(2) %back
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %v
}

define i16 @near_offsets_differ(ptr addrspace(2) %p, i32 %n) {
; IN: @near_offsets_differ %loop
; ABSENT: load
entry:
  %field = getelementptr i8, ptr addrspace(2) %p, i16 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr addrspace(2) %p
  %v = load i16, ptr addrspace(2) %field
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i16 %v
}

define void @assumed_before(ptr %p, ptr %q, i32 %n) {
; IN: @assumed_before %loop
; ABSENT: store
entry:
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %q, ptr %p) ]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %q, i32 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %p
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @assumed_inside(ptr %p, ptr %q, i32 %n) {
; IN: @assumed_inside %loop
; ABSENT: store
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %q, ptr %p) ]
  %at = getelementptr i32, ptr %q, i32 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %p
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @assumed_on_some_iterations(ptr %p, ptr %q, i1 %c, i32 %n) {
; IN: @assumed_on_some_iterations %loop
; PRESENT: store
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %q, i32 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %p
  br i1 %c, label %then, label %latch
then:
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %q, ptr %p) ]
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @assumed_of_another(ptr %p, ptr %q, ptr %r, i32 %n) {
; IN: @assumed_of_another %loop
; PRESENT: store
entry:
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %r, ptr %p) ]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %q, i32 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %p
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @short_is_not_errno(ptr %p, i32 %n) {
; IN: @short_is_not_errno %loop
; ABSENT: store
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i16 1, ptr %p, !tbaa !7
  call void @sets_errno()
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @int_may_be_errno(ptr %p, i32 %n) {
; IN: @int_may_be_errno %loop
; PRESENT: store
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 1, ptr %p, !tbaa !3
  call void @sets_errno()
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @char_may_be_errno(ptr %p, i32 %n) {
; IN: @char_may_be_errno %loop
; PRESENT: store
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i8 1, ptr %p, !tbaa !8
  call void @sets_errno()
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The word is an address only under the guard.
define void @promise_under_guard(i64 %word, i1 %c, i32 %n) {
; IN: @promise_under_guard %entry
; PRESENT: inttoptr i64 %word to ptr$
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %p = inttoptr i64 %word to ptr, !dereferenceable_or_null !10, !nofree !11
  store volatile i8 0, ptr %p
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!llvm.module.flags = !{!9}
!llvm.errno.tbaa = !{!3}
!0 = !{!"tags"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0}
!4 = !{!"float", !1, i64 0}
!5 = !{!4, !4, i64 0}
!6 = !{!"short", !1, i64 0}
!7 = !{!6, !6, i64 0}
!8 = !{!1, !1, i64 0}
!9 = !{i32 1, !"SemanticInterposition", i32 1}
!10 = !{i64 8}
!11 = !{}
