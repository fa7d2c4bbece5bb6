; The fields that `!tbaa.struct` lists keep a copy apart from other types.
; RUN: --passes licm --enable-rule struct_copy_by_fields

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @other_type(ptr %sum, ptr %to, ptr %from) {
; IN: @other_type %loop
; ABSENT: load
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %sum, !tbaa !4
  %new = add i32 %old, %i
  store i32 %new, ptr %sum, !tbaa !4
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false), !tbaa.struct !6
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @one_field_has_the_type(ptr %sum, ptr %to, ptr %from) {
; UNCHANGED
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %sum, !tbaa !4
  %new = add i32 %old, %i
  store i32 %new, ptr %sum, !tbaa !4
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false), !tbaa.struct !7
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{!"root"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{i64 0, i64 4, !5, i64 4, i64 4, !5}
!7 = !{i64 0, i64 4, !5, i64 4, i64 4, !4}
