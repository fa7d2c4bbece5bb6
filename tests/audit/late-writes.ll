; Writes of another type that follow a location's last store, and must still win.
; RUN: --passes licm --all-rules
target datalayout = "e-i64:64-n8:16:32:64"

@g = global i32 0
@h = global i32 0
@source = global float 2.0

declare void @reads() nounwind willreturn nosync memory(read, inaccessiblemem: readwrite)
declare void @writes() nounwind willreturn nosync
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @written_just_before_a_rare_call(i1 noundef %c) {
; UNCHANGED
entry:
  %zero = freeze i64 0
  br label %loop
loop:
  %i = phi i64 [ %zero, %entry ], [ 1, %latch ]
  %q = getelementptr float, ptr @g, i64 %i
  store i32 1, ptr @g, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  br i1 %c, label %rare, label %latch
rare:
  call void @reads()
  store i32 3, ptr @g, !tbaa !3
  br label %latch
latch:
  store i32 4, ptr @g, !tbaa !3
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define i32 @call_follows_in_the_stretch() {
entry:
  %a = alloca i32
  %count = alloca i32
  %zero = freeze i64 0
  br label %loop
loop:
  %i = phi i64 [ %zero, %entry ], [ 1, %loop ]
  %q = getelementptr float, ptr %a, i64 %i
  %r = getelementptr i32, ptr @h, i64 %i
  store i32 1, ptr %count
  store i32 1, ptr %a, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  store i32 3, ptr %r
  call void @writes()
  br i1 false, label %loop, label %exit
exit:
  %x = load i32, ptr %a
  ret i32 %x
}

define void @write_may_be_skipped(i1 noundef %c) {
; UNCHANGED
entry:
  %zero = freeze i64 0
  br label %loop
loop:
  %i = phi i64 [ %zero, %entry ], [ 1, %latch ]
  %q = getelementptr float, ptr @g, i64 %i
  store i32 1, ptr @g, !tbaa !3
  br i1 %c, label %then, label %latch
then:
  store float 2.0, ptr %q, !tbaa !4
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @copy_gives_a_new_type() {
; UNCHANGED
entry:
  %zero = freeze i64 0
  br label %loop
loop:
  %i = phi i64 [ %zero, %entry ], [ 1, %loop ]
  %q = getelementptr float, ptr @g, i64 %i
  store i32 1, ptr @g, !tbaa !3
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr @source, i64 4, i1 false), !tbaa.struct !5
  br i1 false, label %loop, label %exit
exit:
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{i64 0, i64 4, !4}
