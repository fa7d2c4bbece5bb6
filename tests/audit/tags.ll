; Type tags and alias scopes that promise less than they seem to.
; RUN: --passes rle,dse --all-rules
target datalayout = "e-i64:64-n8:16:32:64"

@g = global [2 x i32] zeroinitializer
@source = global i32 0
@errno = external global i32

declare void @sets_errno() nounwind willreturn memory(errnomem: write)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.experimental.noalias.scope.decl(metadata)

define i32 @store_gives_a_new_type() {
; UNCHANGED
  %q = freeze ptr @g
  %x = load i32, ptr @g, !tbaa !10
  store i32 1, ptr @g, !tbaa !10
  store float 2.0, ptr %q, !tbaa !11
  ret i32 %x
}

define i32 @first_field_of_a_struct() {
; UNCHANGED
  %q = freeze ptr @g
  store i32 1, ptr @g, !tbaa !10
  store i32 2, ptr %q, !tbaa !12
  %x = load i32, ptr @g, !tbaa !10
  ret i32 %x
}

define i32 @tags_of_the_newer_format() {
; UNCHANGED
  %q = freeze ptr @g
  store i32 1, ptr @g, !tbaa !14
  store i32 2, ptr %q, !tbaa !15
  %x = load i32, ptr @g, !tbaa !14
  ret i32 %x
}

define i32 @copy_has_a_field_of_that_type() {
; UNCHANGED
  %q = freeze ptr @g
  store i32 1, ptr @g, !tbaa !10
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr @source, i64 4, i1 false), !tbaa.struct !16
  %x = load i32, ptr @g, !tbaa !10
  ret i32 %x
}

define i32 @module_has_no_tag_for_errno() {
; UNCHANGED
  store i32 1, ptr @errno, !tbaa !10
  call void @sets_errno()
  %x = load i32, ptr @errno, !tbaa !10
  ret i32 %x
}

define i32 @loads_share_their_bytes() {
; UNCHANGED
  %q = freeze ptr @g
  %x = load i32, ptr @g, !alias.scope !23
  %y = load i32, ptr %q, !noalias !23
  %sum = add i32 %x, %y
  ret i32 %sum
}

define i32 @another_scope_is_avoided() {
; UNCHANGED
  %q = freeze ptr @g
  store i32 1, ptr @g
  store i32 2, ptr %q, !noalias !24
  %x = load i32, ptr @g, !alias.scope !23
  ret i32 %x
}

define i32 @scope_is_declared_again() {
; UNCHANGED
  %q = freeze ptr @g
  store i32 1, ptr @g
  call void @llvm.experimental.noalias.scope.decl(metadata !23)
  store i32 2, ptr %q, !noalias !23
  call void @llvm.experimental.noalias.scope.decl(metadata !23)
  %x = load i32, ptr @g, !alias.scope !23
  ret i32 %x
}

define i32 @scope_is_declared_on_each_trip() {
; UNCHANGED
entry:
  %q = freeze ptr @g
  store i32 1, ptr @g
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %write ]
  call void @llvm.experimental.noalias.scope.decl(metadata !23)
  br i1 %first, label %write, label %read
write:
  store i32 2, ptr %q, !noalias !23
  br label %loop
read:
  %x = load i32, ptr @g, !alias.scope !23
  ret i32 %x
}

define i32 @only_the_first_load_has_a_tag() {
  %q = freeze ptr @g
  store i32 1, ptr @g, !tbaa !10
  %x = load i32, ptr @g, !tbaa !10
  store float 2.0, ptr %q, !tbaa !11
  %y = load i32, ptr @g
  %sum = add i32 %x, %y
  ret i32 %sum
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!"pair", !1, i64 0, !2, i64 4}
!4 = !{!0, i64 4, !"sized int"}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !1, i64 0}
!14 = !{!4, !4, i64 0, i64 4}
!15 = !{!4, !4, i64 0, i64 4, i64 0}
!16 = !{i64 0, i64 4, !10}
!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = distinct !{!22, !20}
!23 = !{!21}
!24 = !{!22}
