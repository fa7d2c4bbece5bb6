; Refusals whose true cause is easily missed.
; RUN: --passes sroa,licm
; PRESENT: alloca

declare void @takes(ptr)

define i16 @many_elements(i5 %k, <32 x i16> %all) {
  %table = alloca [32 x i16]
  store <32 x i16> %all, ptr %table
  %index = zext i5 %k to i64
  %at = getelementptr inbounds i16, ptr %table, i64 %index
  %one = load i16, ptr %at
  ret i16 %one
}

define [2 x ptr] @leaves_in_an_array() {
  %inner = alloca i8
  %pair = alloca [2 x ptr]
  store ptr %inner, ptr %pair
  %both = load [2 x ptr], ptr %pair
  ret [2 x ptr] %both
}

define void @beside_a_char(ptr %length, ptr %text) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %text, i32 %i
  store i8 0, ptr %at, !tbaa !3
  %next = add i32 %i, 1
  %end = load i32, ptr %length, !tbaa !4
  %more = icmp ult i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @call_is_not_rare() {
  %lent = alloca i32
  store i32 1, ptr %lent
  call void @takes(ptr %lent)
  %after = load i32, ptr %lent
  ret i32 %after
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
