; Many kinds of access in one block. The library's tests also read it with the back edge taken away.

; RUN: query %s 'allocates(slot, _, _), !captured_by(slot, _)'
; PRESENT: %private$
; ABSENT: %kept$

; RUN: query %s 'escapes(object)'
; PRESENT: %kept$
; PRESENT: %own$
; PRESENT: %any$
; ABSENT: %private$|%second$|%fresh$

; RUN: query %s 'load(load, _, _), may_write(inst, load)'
; PRESENT: %from.kept\tcall void @keep
; PRESENT: %from.any\tstore i32 4, ptr @counter
; PRESENT: %from.private\tstore i32 1, ptr %private
; ABSENT: %from.private\t(call|store i32 [2-9])
; ABSENT: %from.own\t(call|store i32 [124-9])
; ABSENT: %from.table\t
; ABSENT: %from.any\tstore float

; RUN: query %s 'store(store, _, _), may_write(inst, store)'
; Either store may give the bytes a new type.
; PRESENT: \tstore i32 5, ptr %any.*\tstore float

; RUN: query %s 'may_read(inst, access)'
; PRESENT: %from.any\t%from.own$
; PRESENT: %updated\tstore i32 4, ptr @counter
; ABSENT: \tstore .*\t

; RUN: query %s 'same_bytes(one, other), if one != other'
; PRESENT: %from.private\tstore i32 1, ptr %private
; ABSENT: %from.private\tstore i32 2
; ABSENT: %narrow

target datalayout = "e-i64:64"

@counter = global i32 0
@table = constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]

declare void @keep(ptr)
declare noalias ptr @make() nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.lifetime.start.p0(ptr)

define i32 @accesses(ptr noalias %own, ptr dereferenceable(8) %any, ptr %other, i64 %n, i1 %again) {
entry:
  %private = alloca [2 x i32]
  %kept = alloca i32
  %whole = alloca i32
  %fresh = call noalias ptr @make()
  %low = and i64 %n, 1
  %index = add i64 %low, %low
  call void @llvm.lifetime.start.p0(ptr %kept)
  br label %body

body:
  store i32 1, ptr %private
  %second = getelementptr inbounds i8, ptr %private, i64 4
  store i32 2, ptr %second
  store i32 3, ptr %own
  store i32 4, ptr @counter
  store i32 5, ptr %any, !tbaa !3
  store float 6.0, ptr %other, !tbaa !4
  store i32 7, ptr %fresh
  store i32 8, ptr %whole
  call void @keep(ptr %kept)
  %from.private = load i32, ptr %private
  %from.kept = load i32, ptr %kept
  %from.own = load i32, ptr %own
  %from.any = load i32, ptr %any, !tbaa !3
  %from.whole = load i32, ptr %whole
  %element = getelementptr inbounds i32, ptr @table, i64 %index
  %from.table = load i32, ptr %element
  %narrow = load i8, ptr %second
  call void @keep(ptr null)
  br i1 %again, label %body, label %exit

exit:
  ret i32 %from.whole
}

define i32 @update() {
  store i32 4, ptr @counter
  %updated = atomicrmw add ptr @counter, i32 1 monotonic
  ret i32 %updated
}

!0 = !{!"types"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
