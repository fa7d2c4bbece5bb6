; A load leaves its loop only if no write there can touch its bytes. Each function has one kind of proof, or lacks it.
; RUN: --passes licm --verify
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

declare void @use(i32) memory(inaccessiblemem: readwrite) nounwind willreturn nosync
declare void @unknown()
declare void @keep(ptr)
declare void @write(ptr captures(none)) memory(argmem: write)
declare ptr @identity(ptr returned captures(ret: address, provenance)) memory(none)
@global = global i32 0
@other = global i32 0
@table = constant i32 5

define void @two_globals() {
; PRESENT: %v = load.*\n  br label %loop
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr @global
  call void @use(i32 %v)
  store i32 %i, ptr @other
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @global_and_argument(ptr %p) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr @global
  call void @use(i32 %v)
  store i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @noalias_argument(ptr noalias %p, ptr %q) {
; PRESENT: %v = load.*\n  br label %loop
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  store i32 %i, ptr %q
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @two_arguments(ptr %p, ptr %q) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  store i32 %i, ptr %q
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @neighbouring_fields(ptr %p) {
; PRESENT: %v = load.*\n  br label %loop
entry:
  %q = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  store i32 %i, ptr %q
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @overlapping_fields(ptr %p) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  %q = getelementptr i8, ptr %p, i64 2
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %q, align 2
  call void @use(i32 %v)
  store i32 %i, ptr %p
  %ignored = load i8, ptr %p
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @one_element_spelled_twice(ptr %p, i64 %k) {
; PRESENT: %v = load.*\n  br label %loop
entry:
  %first = getelementptr [2 x i32], ptr %p, i64 %k, i64 0
  %second = getelementptr [2 x i32], ptr %p, i64 %k, i64 1
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %first
  call void @use(i32 %v)
  store i32 %i, ptr %second
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @counter_from_one(ptr %p) {
; PRESENT: %v = load.*\n  br label %loop
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 %i, ptr %at
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @counter_reaches_it(ptr %p) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  %q = getelementptr i32, ptr %p, i64 2
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %q
  call void @use(i32 %v)
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 %i, ptr %at
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @masked_index(ptr %p) {
; PRESENT: %v = load.*\n  br label %loop
entry:
  %q = getelementptr i32, ptr %p, i64 2
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %q
  call void @use(i32 %v)
  %low = and i32 %i, 1
  %at = getelementptr inbounds i32, ptr %p, i32 %low
  store i32 %i, ptr %at
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @captured_later() {
; PRESENT: %v = load.*\n  br label %loop
entry:
  %local = alloca i32
  store i32 0, ptr %local
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %local
  call void @use(i32 %v)
  call void @unknown()
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  call void @keep(ptr %local)
  ret void
}

define void @captured_earlier() {
; PRESENT: %i = phi.*\n  %v = load
entry:
  %local = alloca i32
  store i32 0, ptr %local
  call void @keep(ptr %local)
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %local
  call void @use(i32 %v)
  call void @unknown()
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @captured_in_the_loop(ptr %out) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  %local = alloca i32
  store i32 0, ptr %local
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %local
  call void @use(i32 %v)
  store ptr %local, ptr %out
  call void @unknown()
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @given_back_by_a_call() {
; PRESENT: %i = phi.*\n  %v = load
entry:
  %local = alloca i32
  store i32 0, ptr %local
  %back = call ptr @identity(ptr %local)
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %local
  call void @use(i32 %v)
  store i32 %i, ptr %back
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @merged_with_another(ptr %q, i1 %c) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  %local = alloca i32
  store i32 0, ptr %local
  %either = select i1 %c, ptr %local, ptr %q
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %local
  call void @use(i32 %v)
  store i32 %i, ptr %either
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @callee_writes_its_argument(ptr noalias %p) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  call void @write(ptr %p)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @callee_writes_another(ptr noalias %p, ptr %q) {
; PRESENT: %v = load.*\n  br label %loop
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  call void @write(ptr %q)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @fill_stops_short(ptr %p) {
; PRESENT: %v = load.*\n  br label %loop
entry:
  %q = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %q
  call void @use(i32 %v)
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 4, i1 false)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @fill_reaches_it(ptr %p) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  %q = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %q
  call void @use(i32 %v)
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 5, i1 false)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @too_large_for_the_global(ptr %p) {
; PRESENT: %v = load.*\n  br label %loop
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr @global
  call void @use(i32 %v)
  %wide = zext i32 %i to i64
  store i64 %wide, ptr %p
  store volatile i8 0, ptr @other
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @constant_global() {
; PRESENT: %v = load.*\n  br label %loop
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr @table
  call void @use(i32 %v)
  call void @unknown()
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @types_differ(ptr %p, ptr %q) {
; PRESENT: %v = load.*\n  br label %loop
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !tbaa !5
  call void @use(i32 %v)
  store volatile float 1.0, ptr %q, !tbaa !6
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @char_aliases_all(ptr %p, ptr %q) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !tbaa !5
  call void @use(i32 %v)
  store volatile i8 1, ptr %q, !tbaa !7
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @fields_differ(ptr %p, ptr %q) {
; PRESENT: %v = load.*\n  br label %loop
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !tbaa !8
  call void @use(i32 %v)
  store volatile i32 %i, ptr %q, !tbaa !9
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @field_and_scalar(ptr %p, ptr %q) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !tbaa !5
  call void @use(i32 %v)
  store i32 %i, ptr %q, !tbaa !9
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @type_written_twice(ptr %p, ptr %q) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !tbaa !5
  call void @use(i32 %v)
  store i32 %i, ptr %q, !tbaa !11
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @scope_is_avoided(ptr %p, ptr %q) {
; PRESENT: %v = load.*\n  br label %loop
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !alias.scope !14
  call void @use(i32 %v)
  store volatile i32 %i, ptr %q, !noalias !14
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @scope_lasts_one_iteration(ptr %p, ptr %q) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !alias.scope !14
  call void @use(i32 %v)
  call void @llvm.experimental.noalias.scope.decl(metadata !14)
  store i32 %i, ptr %q, !noalias !14
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @acquire_in_the_loop(ptr noalias %p) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %flag = load atomic i32, ptr @other acquire, align 4
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @field_lies_beyond(ptr %cell, i1 %c) {
; PRESENT: %v = load.*\n  br label %loop
entry:
  %local = alloca [4 x i32]
  store i128 0, ptr %local, align 4
  %start = getelementptr i8, ptr %local, i64 0
  store ptr %start, ptr %cell
  %p = load ptr, ptr %cell
  %field = getelementptr inbounds i8, ptr %p, i64 4
  %q = select i1 %c, ptr %field, ptr @other
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %local
  call void @use(i32 %v)
  store i32 %i, ptr %q
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @field_is_too_near(ptr %cell) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  %local = alloca [4 x i32]
  store i128 0, ptr %local, align 4
  %start = getelementptr i8, ptr %local, i64 0
  store ptr %start, ptr %cell
  %p = load ptr, ptr %cell
  %q = getelementptr inbounds i8, ptr %p, i64 4
  %second = getelementptr i8, ptr %local, i64 4
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %second
  call void @use(i32 %v)
  store i32 %i, ptr %q
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @step_may_start_outside(ptr %cell) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  %local = alloca [4 x i32]
  store i128 0, ptr %local, align 4
  %start = getelementptr i8, ptr %local, i64 -4
  store ptr %start, ptr %cell
  %p = load ptr, ptr %cell
  %q = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %local
  call void @use(i32 %v)
  store i32 %i, ptr %q
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @one_input_may_be_it(ptr %cell, i1 %c) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  %local = alloca [4 x i32]
  store i128 0, ptr %local, align 4
  %start = getelementptr i8, ptr %local, i64 0
  store ptr %start, ptr %cell
  %p = load ptr, ptr %cell
  %q = select i1 %c, ptr %p, ptr @other
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %local
  call void @use(i32 %v)
  store i32 %i, ptr %q
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @one_input_is_it(i1 %c) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  %q = select i1 %c, ptr @global, ptr @other
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr @global
  call void @use(i32 %v)
  store i32 %i, ptr %q
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @base_is_not_the_start(ptr %cell) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  %local = alloca [4 x i32]
  store i128 0, ptr %local, align 4
  %start = getelementptr i8, ptr %local, i64 4
  store ptr %start, ptr %cell
  %p = load ptr, ptr %cell
  %base = load ptr, ptr %cell
  %back = getelementptr i8, ptr %p, i64 -4
  store ptr %back, ptr %cell
  %first = load ptr, ptr %cell
  %q = getelementptr inbounds i8, ptr %first, i64 4
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %base
  call void @use(i32 %v)
  store i32 %i, ptr %q
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @callee_may_step_back(ptr %cell) {
; PRESENT: %i = phi.*\n  %v = load
entry:
  %local = alloca [4 x i32]
  store i128 0, ptr %local, align 4
  %start = getelementptr i8, ptr %local, i64 0
  store ptr %start, ptr %cell
  %p = load ptr, ptr %cell
  %q = getelementptr inbounds i8, ptr %p, i64 4
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = load i32, ptr %local
  call void @use(i32 %v)
  call void @write(ptr %q)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = !{!"types"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
!7 = !{!1, !1, i64 0}
!8 = !{!4, !2, i64 0}
!9 = !{!4, !2, i64 4}
!10 = !{!"int", !1, i64 0}
!11 = !{!10, !10, i64 0}
!12 = distinct !{!12}
!13 = distinct !{!13, !12}
!14 = !{!13}
