; When the store never runs, writing an i1 back would lose the other seven bits of the byte.
; RUN: --passes licm
; IN: @f %exit
; ABSENT: store
define i8 @f(i1 noundef %c, i32 noundef %n) {
entry:
  %slot = alloca i8
  store i8 -2, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %rare, label %latch
rare:
  store i1 true, ptr %slot
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %byte = load i8, ptr %slot
  ret i8 %byte
}
