; Rewrites that look different when run, and are right all the same.
; RUN: check %s after
; PRESENT: 0 failed, 1 skipped
; PRESENT: @always_undefined skipped: no run was defined; most had a branch on undef
target datalayout = "e-i64:64-n32:64"

define i32 @undef_refined(i1 noundef %c, i32 noundef %x) {
  %value = select i1 %c, i32 %x, i32 undef
  ret i32 %value ; BEFORE
  ; AFTER: ret i32 %x
}

define i8 @widened_from_undef_and_frozen(i32 %old, i1 noundef %c) {
  ; AFTER: %frozen = freeze i32 %old
  ; AFTER: %start = select i1 %c, i32 %frozen, i32 undef
  ; AFTER: %kept = and i32 %start, -256
  ; AFTER: %merged = or disjoint i32 %kept, 7
  ; AFTER: %low = trunc i32 %merged to i8
  ; AFTER: ret i8 %low
  ret i8 7 ; BEFORE
}

define i32 @copied_as_an_integer(ptr noalias %to, ptr %from) {
  %local = alloca i32
  %slot = alloca ptr
  store i32 5, ptr %local
  store ptr %local, ptr %slot
  %same = load ptr, ptr %slot ; BEFORE
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false) ; BEFORE
  ; AFTER: %number = load i64, ptr %slot
  ; AFTER: %same = inttoptr i64 %number to ptr
  ; AFTER: %bytes = load i64, ptr %from, align 1
  ; AFTER: store i64 %bytes, ptr %to, align 1
  %value = load i32, ptr %same
  ret i32 %value
}

define void @local_at_another_address(ptr %holder) {
  %unused = alloca i64 ; BEFORE
  %local = alloca i32
  store ptr %local, ptr %holder
  call void @capture(ptr %local)
  ret void
}

define void @store_added_to_private_memory(ptr noalias writable align 4 dereferenceable(4) %p) {
  ; AFTER: %old = load i32, ptr %p
  ; AFTER: store i32 %old, ptr %p
  ret void
}

define i32 @apart_by_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  %value = load i32, ptr %p, !tbaa !3
  ret i32 %value ; BEFORE
  ; AFTER: ret i32 1
}

define i32 @apart_by_scope(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !7
  store i32 2, ptr %q, !noalias !7
  %value = load i32, ptr %p, !alias.scope !7
  ret i32 %value ; BEFORE
  ; AFTER: ret i32 1
}

define i32 @apart_by_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %value = load i32, ptr %p
  ret i32 %value ; BEFORE
  ; AFTER: ret i32 1
}

define i32 @caller_that_may_break_noalias(ptr %p, ptr %q) {
  %value = call i32 @apart_by_noalias(ptr %p, ptr %q)
  ret i32 %value
}

define i32 @pure_call_repeated(i32 %x) {
  ; AFTER: %unused = call i32 @pure(i32 0)
  %value = call i32 @pure(i32 %x)
  ret i32 %value
}

define float @copy_onto_itself_deleted(ptr %p, i1 noundef %c) {
entry:
  store i32 0, ptr %p, !tbaa !3
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 4, i1 false) ; BEFORE
  br i1 %c, label %read, label %end
read:
  %value = load float, ptr %p, !tbaa !4
  ret float %value
end:
  ret float 0.0
}

define void @fences_merged() {
  fence seq_cst
  fence seq_cst ; BEFORE
  ret void
}

define void @always_undefined() {
  br i1 undef, label %end, label %end
end:
  ret void
}

define void @assembly() {
  call void asm sideeffect "", ""()
  ret void
}

declare void @capture(ptr)
declare i32 @pure(i32) speculatable nounwind willreturn memory(none)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
