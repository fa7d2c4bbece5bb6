; A thread's copy of a variable is one location, however often its address is asked for.
; RUN: --passes licm --verify
target datalayout = "e-i64:64-n8:16:32:64"

@own = thread_local global i32 0
@shared = global i32 0
declare ptr @llvm.threadlocal.address.p0(ptr) nounwind willreturn speculatable memory(none)

define void @beside_a_global(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %old = load i32, ptr %from
  store i32 %old, ptr @shared
  %new = add i32 %old, %n
  %to = call ptr @llvm.threadlocal.address.p0(ptr @own)
  store i32 %new, ptr %to
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; IN: @beside_a_global %loop
; ABSENT: load|store

define void @reached_through_an_argument(ptr %p) {
entry:
  %own = call ptr @llvm.threadlocal.address.p0(ptr @own)
  br label %loop
loop:
  store i32 1, ptr %own
  store i32 2, ptr %p
  br i1 false, label %loop, label %exit
exit:
  ret void
}

; IN: @reached_through_an_argument
; UNCHANGED
