; A scope starts at its declaration, so a load that is hoisted above that is no longer in it.
; RUN: --passes licm --verify
declare void @llvm.experimental.noalias.scope.decl(metadata)

define i32 @hoisted_above_its_scope(ptr %p, i1 noundef %c) {
; IN: @hoisted_above_its_scope %entry
; PRESENT: load i32, ptr %p$
entry:
  store i32 1, ptr %p, !noalias !0
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %value = load i32, ptr %p, !alias.scope !0
  br i1 %c, label %exit, label %loop
exit:
  ret i32 %value
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
