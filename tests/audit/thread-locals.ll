; After a suspension the name of a thread-local variable may be another address, though nothing has written the variable.
; RUN: --passes licm,rle --verify
target datalayout = "e-i64:64-n8:16:32:64"

@own = thread_local global i32 0

declare void @show(i32) memory(inaccessiblemem: readwrite)

define void @loaded_on_each_trip() presplitcoroutine {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %count = load i32, ptr @own, !alias.scope !0
  call void @show(i32 %count)
  %way = call i8 @llvm.coro.suspend(token none, i1 false), !noalias !0
  %resumed = icmp eq i8 %way, 0
  br i1 %resumed, label %loop, label %end
end:
  ret void
}

define void @loaded_on_both_sides() presplitcoroutine {
  ; UNCHANGED
  %before = load i32, ptr @own, !alias.scope !0
  call void @show(i32 %before)
  %way = call i8 @llvm.coro.suspend(token none, i1 false), !noalias !0
  %after = load i32, ptr @own, !alias.scope !0
  call void @show(i32 %after)
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
