; A division stays behind an inner loop or a call that may run for ever. Each divides by zero only if that does.
; RUN: --passes licm --verify
target datalayout = "e-i64:64-n8:16:32:64"

@g = global i32 0
@port = global i32 0

declare void @tick() nounwind willreturn memory(inaccessiblemem: readwrite)

define i32 @inner_loop_may_spin(i1 noundef %stuck, i1 noundef %again) {
  ; UNCHANGED
entry:
  %divisor = select i1 %stuck, i32 0, i32 3
  br label %outer
outer:
  br label %inner
inner:
  br i1 %stuck, label %inner, label %latch, !llvm.loop !0
latch:
  %share = udiv i32 100, %divisor
  br i1 %again, label %outer, label %end
end:
  ret i32 %share
}

define i32 @inner_loop_must_end(i1 noundef %stuck, i1 noundef %again) mustprogress {
  ; IN: @inner_loop_must_end %entry
  ; PRESENT: udiv
entry:
  %divisor = select i1 %stuck, i32 0, i32 3
  br label %outer
outer:
  br label %inner
inner:
  br i1 %stuck, label %inner, label %latch
latch:
  %share = udiv i32 100, %divisor
  br i1 %again, label %outer, label %end
end:
  ret i32 %share
}

define i32 @volatile_load_is_progress(i1 noundef %stuck, i1 noundef %again) mustprogress {
  ; UNCHANGED
entry:
  %divisor = select i1 %stuck, i32 0, i32 3
  br label %outer
outer:
  br label %inner
inner:
  %status = load volatile i32, ptr @port
  br i1 %stuck, label %inner, label %latch
latch:
  %share = udiv i32 100, %divisor
  br i1 %again, label %outer, label %end
end:
  ret i32 %share
}

define i32 @call_is_progress(i1 noundef %stuck, i1 noundef %again) mustprogress {
  ; UNCHANGED
entry:
  %divisor = select i1 %stuck, i32 0, i32 3
  br label %outer
outer:
  br label %inner
inner:
  call void @tick()
  br i1 %stuck, label %inner, label %latch
latch:
  %share = udiv i32 100, %divisor
  br i1 %again, label %outer, label %end
end:
  ret i32 %share
}

define internal void @spin(i1 noundef %stuck) {
entry:
  br label %loop
loop:
  br i1 %stuck, label %loop, label %end
end:
  ret void
}

define internal void @wait(i1 noundef %stuck) {
  call void @spin(i1 %stuck)
  ret void
}

define i32 @callee_may_spin(i1 noundef %stuck, i1 noundef %again) {
  ; IN: @callee_may_spin %loop
  ; PRESENT: udiv
entry:
  %divisor = select i1 %stuck, i32 0, i32 3
  br label %loop
loop:
  call void @wait(i1 %stuck)
  %total = load i32, ptr @g
  %share = udiv i32 %total, %divisor
  br i1 %again, label %loop, label %end
end:
  ret i32 %share
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
