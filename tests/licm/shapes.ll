; A loop that changes gets a preheader and exits of its own, and nests are promoted to the outside.
; RUN: --passes licm --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn nosync
declare i1 @more_or_throw() memory(inaccessiblemem: readwrite) willreturn nosync
declare i32 @personality(...)
@total = global i32 0

define i32 @shared_entry_and_exit(i32 %way) {
; PRESENT: ^loop.preheader:
; PRESENT: ^exit.loopexit:
entry:
  switch i32 %way, label %exit [ i32 0, label %loop
                                 i32 1, label %other ]
other:
  br label %loop
loop:
  %step = phi i32 [ 1, %entry ], [ 2, %other ], [ 3, %loop ]
  %old = load i32, ptr @total
  %new = add i32 %old, %step
  store i32 %new, ptr @total
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ %new, %loop ]
  ret i32 %r
}

define void @shared_landing_pad() personality ptr @personality {
; COUNT: 2 landingpad
; COUNT: 2 store
entry:
  %first = invoke i1 @more_or_throw() to label %loop unwind label %pad
loop:
  %old = load i32, ptr @total
  %new = add i32 %old, 1
  store i32 %new, ptr @total
  %again = invoke i1 @more_or_throw() to label %latch unwind label %pad
latch:
  br i1 %again, label %loop, label %exit
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
exit:
  ret void
}

define void @nest() {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %old = load i32, ptr @total
  %new = add i32 %old, 1
  store i32 %new, ptr @total
  %again = call i1 @more()
  br i1 %again, label %inner, label %latch
latch:
  %once_more = call i1 @more()
  br i1 %once_more, label %outer, label %exit
exit:
  ret void
}

define void @one_loop_into_the_next() {
; COUNT: 2 store
entry:
  br label %first
first:
  store i32 1, ptr @total
  %again = call i1 @more()
  br i1 %again, label %first, label %second
second:
  %old = load i32, ptr @total
  %new = add i32 %old, 1
  store i32 %new, ptr @total
  %once_more = call i1 @more()
  br i1 %once_more, label %second, label %exit
exit:
  ret void
}

define void @irreducible(i1 %c) {
; UNCHANGED
entry:
  br i1 %c, label %one, label %two
one:
  store i32 1, ptr @total
  br label %two
two:
  %again = call i1 @more()
  br i1 %again, label %one, label %exit
exit:
  ret void
}

; IN: @nest %entry
; PRESENT: load
; IN: @nest %exit
; PRESENT: store
; IN: @nest
; COUNT: 2 load|store
; IN: @one_loop_into_the_next %second
; ABSENT: load|store
