; Loads that may not move into a predecessor, and a write-back that may not keep its type tag.
target datalayout = "e-i64:64"

@g = global i32 0

declare void @never() nounwind noreturn memory(none)
declare void @keep(ptr)

define i32 @predecessor_has_another_way(i1 %c, i1 %d) {
  ; IN: @predecessor_has_another_way %other
  ; ABSENT: load
entry:
  %local = alloca i32
  store i32 1, ptr %local
  %far = select i1 %d, i32 0, i32 1000
  %good_if_d = getelementptr i8, ptr @g, i32 %far
  br i1 %c, label %join, label %other
other:
  br i1 %d, label %join, label %exit
join:
  %at = phi ptr [ %local, %entry ], [ %good_if_d, %other ]
  %value = load i32, ptr %at
  ret i32 %value
exit:
  ret i32 0
}

define i32 @load_is_never_reached(i1 %c) {
  ; IN: @load_is_never_reached %other
  ; ABSENT: load
entry:
  %local = alloca i32
  store i32 1, ptr %local
  %bad = getelementptr i8, ptr @g, i32 1000
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %at = phi ptr [ %local, %entry ], [ %bad, %other ]
  call void @never()
  %value = load i32, ptr %at
  ret i32 %value
}

define float @tagged_store_may_not_run(i1 %c) {
  ; IN: @tagged_store_may_not_run %exit
  ; PRESENT: store i32
  ; ABSENT: store.*!tbaa
entry:
  %cell = alloca i32
  store float 1.0, ptr %cell, !tbaa !3
  br label %loop
loop:
  br i1 %c, label %then, label %latch
then:
  store i32 7, ptr %cell, !tbaa !4
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  %value = load volatile float, ptr %cell, !tbaa !3
  call void @keep(ptr %cell)
  ret float %value
}

!0 = !{!"root"}
!1 = !{!"float", !0, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
