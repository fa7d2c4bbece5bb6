; Each function goes wrong if a loop's accesses move without one of the conditions for that.
; RUN: --passes licm --all-rules

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @rare() cold nofree nosync nounwind willreturn

define void @exit_comes_before_the_later_store(ptr %p, ptr %q, i1 %early) {
; PRESENT: store float
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %latch ]
  store i32 1, ptr %p, !tbaa !3
  br i1 %early, label %left, label %latch
latch:
  store float 2.0, ptr %q, !tbaa !4
  br i1 %again, label %loop, label %done
left:
  ret void
done:
  ret void
}

define void @earlier_write_is_not_repeated(ptr %p, ptr %q, ptr noalias %other) {
; COUNT: 1 call void
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 1, %loop ]
  %at = getelementptr i8, ptr %other, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr %at, ptr %other, i64 4, i1 false)
  store i32 1, ptr %p, !tbaa !3
  %there = getelementptr float, ptr %q, i64 %i
  store float 2.0, ptr %there, !tbaa !4
  %again = icmp eq i64 %i, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

@size = global i64 0

define i32 @address_is_made_ahead_of_the_loop(i1 %c, i1 %skip) {
; PRESENT: phi i32
entry:
  br i1 %skip, label %skipped, label %ahead
ahead:
  %p = getelementptr i8, ptr @size, i64 4
  br label %loop
loop:
  %again = phi i1 [ true, %ahead ], [ false, %latch ]
  %x = load i32, ptr %p
  br i1 %c, label %grow, label %latch
grow:
  call void @rare()
  br label %latch
latch:
  br i1 %again, label %loop, label %done
done:
  ret i32 %x
skipped:
  ret i32 0
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
