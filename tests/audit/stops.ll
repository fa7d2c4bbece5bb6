; The first iteration may end before any access, so nothing shows that %p can be loaded ahead of the loop.
; RUN: --passes licm --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare void @may_throw() memory(none)
declare ptr @allocate()

define void @exit_comes_first(i1 noundef %c) {
; UNCHANGED
entry:
  %fresh = call noalias ptr @allocate()
  %p = getelementptr i8, ptr %fresh, i64 100000
  br label %loop
loop:
  br i1 %c, label %exit, label %read
read:
  %old = load i32, ptr %p
  br label %write
write:
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  br i1 false, label %loop, label %exit
exit:
  ret void
}

; In the dominator tree, the call that comes before its access is neither the first nor the last.
define void @middle_call_comes_first(ptr dead_on_unwind %base) {
; UNCHANGED
entry:
  %p = getelementptr i8, ptr %base, i64 100000
  %c = icmp eq i32 0, 1
  %d = icmp eq i32 0, 0
  br label %loop
loop:
  br i1 %c, label %first, label %other
first:
  %old = load i32, ptr %p
  store i32 %old, ptr %p
  call void @may_throw()
  br label %latch
other:
  br i1 %d, label %second, label %third
second:
  call void @may_throw()
  store i32 2, ptr %p
  br label %latch
third:
  store i32 3, ptr %p
  call void @may_throw()
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}
