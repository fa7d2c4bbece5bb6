; The tag of a whole struct meets that of each of its fields.
; RUN: --passes licm --verify
; NOT-FOR-LLVM: its verifier wants a scalar as the type of an access
target datalayout = "e-i64:64-n8:16:32:64"

define i32 @field_is_written(ptr %pair, i1 noundef %apart) {
  ; UNCHANGED
entry:
  %i = zext i1 %apart to i64
  %other = getelementptr { i32, i32 }, ptr %pair, i64 %i, i32 1
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %whole = load { i32, i32 }, ptr %pair, !tbaa !3
  store volatile i32 77, ptr %other, !tbaa !4
  br i1 %first, label %loop, label %end
end:
  %second = extractvalue { i32, i32 } %whole, 1
  ret i32 %second
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"pair", !5, i64 0, !1, i64 4}
!3 = !{!2, !2, i64 0}
!4 = !{!2, !1, i64 4}
!5 = !{!"unsigned", !0, i64 0}
