; A store of another type may hit the bytes of a location, and must still come last.
; RUN: --passes licm --all-rules --verify
target datalayout = "e-i64:64-n8:16:32:64"

@g = global i32 0

declare void @look() nounwind willreturn memory(read, inaccessiblemem: readwrite)
declare void @show(i32) nounwind willreturn memory(inaccessiblemem: readwrite)

define void @retyped_before_a_rare_call(ptr %p, i1 noundef %apart, i1 noundef %rare) {
  ; UNCHANGED
entry:
  %i = zext i1 %apart to i64
  br label %loop
loop:
  %trip = phi i64 [ 0, %entry ], [ 1, %latch ]
  %index = mul i64 %i, %trip
  %q = getelementptr i32, ptr %p, i64 %index
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  br i1 %rare, label %seldom, label %latch
seldom:
  call void @look()
  br label %latch
latch:
  store i32 3, ptr %p, !tbaa !3
  %first = icmp eq i64 %trip, 0
  br i1 %first, label %loop, label %end
end:
  ret void
}

define void @retyped_in_a_cycle_with_two_entries(ptr %p, i1 noundef %c) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  store i32 1, ptr %p, !tbaa !3
  br i1 %c, label %write, label %step
write:
  %i = phi i64 [ 0, %loop ], [ 1, %step ]
  %q = getelementptr i32, ptr %p, i64 %i
  store float 2.0, ptr %q, !tbaa !4
  %more = icmp eq i64 %i, 0
  br i1 %more, label %step, label %latch
step:
  br label %write
latch:
  br i1 %first, label %loop, label %end
end:
  ret void
}

define void @retyped_on_the_trip_before(ptr %p) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 1, %body ]
  %more = icmp eq i64 %i, 0
  br i1 %more, label %body, label %end
body:
  store i32 1, ptr %p, !tbaa !3
  %q = getelementptr i32, ptr %p, i64 %i
  store float 2.0, ptr %q, !tbaa !4
  br label %loop
end:
  ret void
}

define void @retyped_by_a_store_to_a_freed_alloca(ptr %p, i1 noundef %c) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %saved = call ptr @llvm.stacksave.p0() memory(inaccessiblemem: readwrite)
  %scratch = alloca float
  %q = select i1 %c, ptr %scratch, ptr %p
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  call void @llvm.stackrestore.p0(ptr %saved) memory(inaccessiblemem: readwrite)
  br i1 %first, label %loop, label %end
end:
  ret void
}

define internal void @retype() {
  store float 2.0, ptr @g, !tbaa !4
  ret void
}

define void @rare_call_gives_another_type(i1 noundef %rare) {
  ; ABSENT: load .*tbaa
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  store i32 1, ptr @g, !tbaa !3
  %seen = load i32, ptr @g, !tbaa !3
  call void @show(i32 %seen)
  br i1 %rare, label %seldom, label %latch
seldom:
  call void @retype()
  br label %latch
latch:
  br i1 %first, label %loop, label %end
end:
  ret void
}

; RUN: --passes dse --verify
define i32 @fill_has_another_type(ptr %p) {
  ; UNCHANGED
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false), !tbaa !4
  store i32 0, ptr %p, !tbaa !3
  %seen = load i32, ptr %p, !tbaa !3
  ret i32 %seen
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
