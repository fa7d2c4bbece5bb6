; The clobber of a load is one access, and no write that the load sees lies below it.
; RUN: memssa --clobbers
; COUNT: 1 MemoryUse\(3\)
; COUNT: 1 MemoryUse\(4\)
; COUNT: 2 MemoryUse\(1\)
target datalayout = "e-i64:64-n8:16:32:64"

define i32 @stored_on_one_path(ptr %p, i1 noundef %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %write, label %join
write:
  store i32 2, ptr %p
  br label %join
join:
  %seen = load i32, ptr %p
  ret i32 %seen
}

define i32 @other_store_follows_the_phi(ptr noalias %p, ptr %other, i1 noundef %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %write, label %join
write:
  store i32 2, ptr %p
  br label %join
join:
  store i32 3, ptr %other
  %seen = load i32, ptr %p
  ret i32 %seen
}

define i32 @other_store_on_one_path(ptr noalias %p, ptr %other, i1 noundef %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %write, label %join
write:
  store i32 2, ptr %other
  br label %join
join:
  %seen = load i32, ptr %p
  ret i32 %seen
}

declare void @llvm.experimental.noalias.scope.decl(metadata)

define i32 @scope_starts_after_the_store(ptr %p, ptr %other) {
  store i32 1, ptr %other, !noalias !0
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %seen = load i32, ptr %p, !alias.scope !0
  ret i32 %seen
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
