; Each loop has something that looks invariant, and would go wrong in the preheader.
; RUN: --passes licm --verify
; UNCHANGED
target datalayout = "e-i64:64-n8:16:32:64"

declare i32 @__CxxFrameHandler3(...)
declare i32 @may_throw() memory(none)
declare void @keep(ptr)
declare i32 @personality(...)
declare void @llvm.experimental.noalias.scope.decl(metadata)
@g = global i32 0
@pair = global [2 x i32] zeroinitializer, align 8
@fixed = constant i32 5

define i32 @divide(i32 %by, i32 %number) memory(none) nounwind willreturn {
  %quotient = udiv i32 %number, %by
  ret i32 %quotient
}

define i32 @get() memory(read) nounwind willreturn {
  %v = load i32, ptr @g
  ret i32 %v
}

define i32 @count() nounwind willreturn {
  %old = load i32, ptr @g
  %new = add i32 %old, 1
  store i32 %new, ptr @g
  ret i32 %new
}

define void @divisions_by_zero() {
entry:
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  %v = udiv i32 1, 0
  %w = call i32 @divide(i32 0, i32 1)
  br label %loop
exit:
  ret void
}

; The first step leaves the object.
define void @poison_address() {
entry:
  %far = getelementptr inbounds i8, ptr @pair, i64 100
  %back = getelementptr inbounds i8, ptr %far, i64 -100
  %on = getelementptr inbounds i8, ptr %back, i64 4
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  %v = load i32, ptr %on
  br label %loop
exit:
  ret void
}

define void @poison_by_wrapping() {
entry:
  %far = getelementptr inbounds i8, ptr @pair, i64 100
  %back = getelementptr inbounds i32, ptr %far, i64 4611686018427387879
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  %v = load i32, ptr %back
  br label %loop
exit:
  ret void
}

; The `align` of a load says nothing of the pointer that it gives.
define void @alignment_of_the_slot() {
entry:
  %slot = alloca ptr
  store ptr getelementptr (i8, ptr @pair, i64 1), ptr %slot
  %p = load ptr, ptr %slot, align 8, !dereferenceable !0
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  %v = load i32, ptr %p, align 4
  br label %loop
exit:
  ret void
}

define i32 @throws_after_a_store() {
entry:
  br label %loop
loop:
  store i32 77, ptr @g
  %v = call i32 @may_throw()
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @reads_what_is_stored() {
entry:
  br label %loop
loop:
  store i32 77, ptr @g
  %v = call i32 @get()
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @call_that_writes() {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %v = call i32 @count()
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @volatile_load_of_constant() {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %v = load volatile i32, ptr @fixed
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @only_readonly(ptr readonly %p, ptr %q, ptr noalias readonly %other) {
entry:
  br label %loop
loop:
  store i32 77, ptr %q
  %v = load i32, ptr %p
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @shared_with_a_thread() {
entry:
  %local = alloca i32
  store i32 77, ptr %local
  call void @keep(ptr %local)
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  fence seq_cst
  %v = load i32, ptr %local
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @tags_of_two_hierarchies(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  store i32 77, ptr %q, !tbaa !3
  %v = load i32, ptr %p, !tbaa !6
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @tags_of_nested_structs(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  store i32 77, ptr %q, !tbaa !9
  %v = load i32, ptr %p, !tbaa !10
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}

; In the newer format, operand 3 is a size and not the flag for constants.
define i8 @tag_with_a_size_of_one(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  store i8 77, ptr %q
  %v = load i8, ptr %p, !tbaa !12
  br i1 false, label %loop, label %exit
exit:
  ret i8 %v
}

define i32 @scope_of_one_iteration() {
entry:
  %same = select i1 true, ptr @g, ptr @pair
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %store ]
  %p = phi ptr [ %same, %entry ], [ @pair, %store ]
  call void @llvm.experimental.noalias.scope.decl(metadata !15)
  br i1 %first, label %store, label %load
load:
  %v = load i32, ptr @g, !noalias !15
  br i1 true, label %exit, label %store
store:
  store i32 77, ptr %p, !alias.scope !15
  br label %loop
exit:
  ret i32 %v
}

define i32 @header_is_a_pad(i32 %n, ptr noalias dereferenceable(4) align 4 %p) personality ptr @personality {
entry:
  %local = alloca i32
  %first = invoke i32 @may_throw() to label %exit unwind label %loop
loop:
  %pad = landingpad i32 cleanup
  %sum = add i32 %n, 1
  %v = load i32, ptr %p
  store i32 %pad, ptr %local
  %next = invoke i32 @may_throw() to label %exit unwind label %loop
exit:
  ret i32 0
}

define void @division_overflows() {
entry:
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  %v = sdiv i32 -2147483648, -1
  br label %loop
exit:
  ret void
}

define i32 @entered_indirectly(ptr noalias dereferenceable(4) align 4 %p, i32 %n) {
entry:
  indirectbr ptr blockaddress(@entered_indirectly, %loop), [label %loop, label %exit]
loop:
  %sum = add i32 %n, 1
  %v = load i32, ptr %p
  store i32 1, ptr @g
  br i1 false, label %loop, label %exit
exit:
  ret i32 0
}

define void @header_is_a_funclet(i32 %n) personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @keep(ptr null) to label %exit unwind label %loop
loop:
  %pad = cleanuppad within none []
  %sum = add i32 %n, 1
  cleanupret from %pad unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %caught = catchpad within %switch []
  catchret from %caught to label %again
again:
  invoke void @keep(ptr null) to label %exit unwind label %loop
exit:
  ret void
}

define i32 @reader_is_invoked() personality ptr @personality {
entry:
  br label %loop
loop:
  %v = invoke i32 @get() to label %latch unwind label %pad
latch:
  br i1 false, label %loop, label %exit
pad:
  %caught = landingpad i32 cleanup
  ret i32 0
exit:
  ret i32 %v
}

define void @offsets_wrap() {
entry:
  %far = getelementptr i8, ptr @g, i64 9223372036854775806
  %before = getelementptr i8, ptr %far, i64 9223372036854775806
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  %v = load i32, ptr %before
  br label %loop
exit:
  ret void
}

!0 = !{i64 4}
!1 = !{!"one language"}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0}
!4 = !{!"another language"}
!5 = !{!"word", !4, i64 0}
!6 = !{!5, !5, i64 0}
!7 = !{!"inner", !2, i64 0, !2, i64 4}
!8 = !{!"outer", !2, i64 0, !7, i64 4}
!9 = !{!8, !2, i64 8}
!10 = !{!7, !2, i64 4}
!11 = !{!1, i64 1, !"char"}
!12 = !{!11, !11, i64 0, i64 1}
!13 = distinct !{!13}
!14 = distinct !{!14, !13}
!15 = !{!14}
