; A coroutine may go on in another thread, and its frame may be gone before it has returned to its caller.
; RUN: --passes sroa,licm,rle --all-rules --verify
target datalayout = "e-i64:64-n8:16:32:64"

@own = thread_local global [2 x i32] zeroinitializer

declare void @use(ptr)
declare void @show(i32) memory(inaccessiblemem: readwrite)
declare void @hand_over(ptr captures(none))

define void @offset_in_a_thread_local(i64 noundef %i) presplitcoroutine {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %element = getelementptr i32, ptr @own, i64 %i
  call void @use(ptr %element)
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  %resumed = icmp eq i8 %way, 0
  br i1 %resumed, label %loop, label %end
end:
  ret void
}

define void @offset_from_a_constant_expression(i64 noundef %i) presplitcoroutine {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %element = getelementptr i32, ptr getelementptr (i8, ptr @own, i64 4), i64 %i
  call void @use(ptr %element)
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  %resumed = icmp eq i8 %way, 0
  br i1 %resumed, label %loop, label %end
end:
  ret void
}

define void @suspends_without_the_attribute() {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %address = call ptr @llvm.threadlocal.address.p0(ptr @own)
  call void @use(ptr %address)
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  %resumed = icmp eq i8 %way, 0
  br i1 %resumed, label %loop, label %end
end:
  ret void
}

define i32 @copies_of_two_threads() presplitcoroutine {
  ; UNCHANGED
  %before = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  %after = call ptr @llvm.threadlocal.address.p0(ptr @own)
  store i32 1, ptr %before
  %seen = load i32, ptr %after
  ret i32 %seen
}

define void @counter_of_each_thread() presplitcoroutine {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %count = load i32, ptr @own, !alias.scope !0
  call void @show(i32 %count)
  %next = add i32 %count, 1
  store i32 %next, ptr @own, !alias.scope !0
  %way = call i8 @llvm.coro.suspend(token none, i1 false), !noalias !0
  %resumed = icmp eq i8 %way, 0
  br i1 %resumed, label %loop, label %end
end:
  ret void
}

define void @frame_is_gone_after_a_rare_suspension(i1 noundef %rare) presplitcoroutine {
  ; UNCHANGED
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @use(ptr %slot)
  br label %loop
loop:
  %seen = load i32, ptr %slot
  call void @show(i32 %seen)
  br i1 %rare, label %seldom, label %latch
seldom:
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  %resumed = icmp eq i8 %way, 0
  br i1 %resumed, label %latch, label %end
latch:
  br i1 %rare, label %loop, label %end
end:
  ret void
}

define void @frame_is_gone_after_a_rare_call(i1 noundef %rare) presplitcoroutine {
  ; ABSENT: lent
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  %seen = load i32, ptr %slot
  call void @show(i32 %seen)
  br i1 %rare, label %seldom, label %end
seldom:
  %saved = call token @llvm.coro.save(ptr null)
  call void @hand_over(ptr %slot)
  %way = call i8 @llvm.coro.suspend(token %saved, i1 false)
  br label %end
end:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
