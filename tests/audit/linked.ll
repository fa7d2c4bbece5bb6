; Variables that the linker, the loader or the C library have a say in.
; RUN: --passes rle
target datalayout = "e-i64:64-n8:16:32:64"

@weak = weak dso_local global i8 0
@declared = external dso_local global i8
@interposed = global i8 0
@errno = external global i32

declare void @sets_errno() nounwind willreturn memory(errnomem: write)

define i8 @weak_variable_may_be_larger() {
; UNCHANGED
  %p = freeze ptr @weak
  store i8 1, ptr @weak
  store i32 2, ptr %p, align 1
  %x = load i8, ptr @weak
  ret i8 %x
}

define i8 @declared_variable_may_be_larger() {
; UNCHANGED
  %p = freeze ptr @declared
  store i8 1, ptr @declared
  store i32 2, ptr %p, align 1
  %x = load i8, ptr @declared
  ret i8 %x
}

define i8 @interposed_variable_may_be_larger() {
; UNCHANGED
  %p = freeze ptr @interposed
  store i8 1, ptr @interposed
  store i32 2, ptr %p, align 1
  %x = load i8, ptr @interposed
  ret i8 %x
}

define i32 @access_has_the_tag_of_errno() {
; UNCHANGED
  store i32 1, ptr @errno, !tbaa !3
  call void @sets_errno()
  %x = load i32, ptr @errno, !tbaa !3
  ret i32 %x
}

!llvm.module.flags = !{!0}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"SemanticInterposition", i32 1}
!1 = !{!"root"}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0}
