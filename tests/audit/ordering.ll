; A type tag or a scope on an ordered atomic says nothing about the accesses that it orders.
; RUN: --passes licm --verify
; RUN: --passes licm --all-rules --verify
; UNCHANGED
target datalayout = "e-i64:64-n8:16:32:64"

@data = global float 0.0
@ready = global i32 0

define float @acquire_has_another_type() {
entry:
  br label %loop
loop:
  %flag = load atomic i32, ptr @ready acquire, align 4, !tbaa !4
  %v = load float, ptr @data, !tbaa !3
  br i1 false, label %loop, label %exit
exit:
  ret float %v
}

define float @acquire_is_in_an_avoided_scope() {
entry:
  br label %loop
loop:
  %flag = load atomic i32, ptr @ready acquire, align 4, !alias.scope !7
  %v = load float, ptr @data, !noalias !7
  br i1 false, label %loop, label %exit
exit:
  ret float %v
}

define void @release_avoids_the_scope() {
entry:
  br label %loop
loop:
  store float 1.0, ptr @data, !alias.scope !7
  store atomic i32 1, ptr @ready release, align 4, !noalias !7
  br i1 false, label %loop, label %exit
exit:
  ret void
}

!0 = !{!"root"}
!1 = !{!"float", !0, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5, !"domain"}
!6 = distinct !{!6, !5, !"scope"}
!7 = !{!6}
