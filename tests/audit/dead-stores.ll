; Each function goes wrong if a store goes without one of the conditions for that.
; RUN: --passes dse

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @e() memory(inaccessiblemem: write) nounwind willreturn

define i8 @marker_starts_another_object(ptr %first) {
; UNCHANGED
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %earlier = phi ptr [ %first, %entry ], [ %slot, %loop ]
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(ptr %slot)
  %x = load i8, ptr %earlier
  store i8 7, ptr %slot
  br i1 %again, label %loop, label %done
done:
  ret i8 %x
}

define i8 @scope_starts_anew(ptr %p, ptr %q) {
; UNCHANGED
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 7, ptr %p, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %x = load i8, ptr %q, !noalias !2
  store i8 8, ptr %p
  ret i8 %x
}

define i8 @scope_starts_anew_on_next_trip(ptr %p, ptr %q) {
; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %write ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br i1 %first, label %write, label %read
write:
  store i8 7, ptr %p, !alias.scope !2
  br label %loop
read:
  %x = load i8, ptr %q, !noalias !2
  store i8 8, ptr %p
  ret i8 %x
}

define i8 @read_beyond_the_budget() {
; UNCHANGED
  %slot = alloca i8
  store i8 7, ptr %slot
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  call void @e() call void @e() call void @e() call void @e() call void @e() call void @e() call void @e()
  %x = load i8, ptr %slot
  ret i8 %x
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
