; Accesses on every path count as one that is guaranteed, and the optional flag covers the rest.
; RUN: --passes licm --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn nosync
declare void @unknown()
@total = global i32 0

define void @both_arms_store(ptr %p) {
entry:
  br label %loop
loop:
  %c = call i1 @more()
  br i1 %c, label %up, label %down
up:
  %a = load i32, ptr %p, align 4
  %more = add i32 %a, 1
  store i32 %more, ptr %p, align 4
  br label %latch
down:
  %b = load i32, ptr %p, align 2
  %less = sub i32 %b, 1
  store i32 %less, ptr %p, align 2
  br label %latch
latch:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @one_arm_only_loads(ptr %p) {
entry:
  br label %loop
loop:
  %c = call i1 @more()
  br i1 %c, label %up, label %down
up:
  store i32 1, ptr %p
  br label %latch
down:
  %b = load i32, ptr %p
  br label %latch
latch:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @tests_at_the_top(ptr %p) {
entry:
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %body, label %exit
body:
  %old = load i32, ptr %p, !noundef !{}
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  br label %loop
exit:
  ret void
}

define void @rare_call() {
entry:
  br label %loop
loop:
  %c = call i1 @more()
  br i1 %c, label %seldom, label %latch
seldom:
  call void @unknown()
  br label %latch
latch:
  %old = load i32, ptr @total
  %new = add i32 %old, 1
  store i32 %new, ptr @total
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; IN: @both_arms_store %entry
; PRESENT: load i32, ptr %p, align 2
; IN: @both_arms_store %up
; ABSENT: load|store
; IN: @one_arm_only_loads %up
; PRESENT: store
; IN: @tests_at_the_top
; UNCHANGED
; IN: @rare_call
; UNCHANGED

; RUN: --passes licm --disable-rule every_path_stores
; IN: @both_arms_store %up
; PRESENT: store

; RUN: --passes licm --verify --all-rules
; IN: @one_arm_only_loads %up
; ABSENT: store
; IN: @tests_at_the_top %body
; ABSENT: store|noundef
; IN: @rare_call %latch
; ABSENT: load|store
; IN: @rare_call
; COUNT: 2 store
