; What does not change in a loop runs once ahead of it, if it cannot trap there or was sure to run.
; RUN: --passes licm --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn nosync
declare void @may_exit() memory(none) nounwind
declare i32 @pure(i32) memory(none) nounwind willreturn
declare void @use(i32) memory(inaccessiblemem: readwrite) nounwind willreturn nosync

define void @whole_chain(ptr %p, i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %q = load ptr, ptr %p
  %at = getelementptr i32, ptr %q, i64 1
  %v = load i32, ptr %at, !noundef !{}
  %quotient = udiv i32 %x, %y
  %sum = add i32 %v, %quotient
  %r = call i32 @pure(i32 %sum)
  call void @use(i32 %r)
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @conditional(ptr %unknown, ptr align 4 dereferenceable(8) %known, ptr dereferenceable(8) %loose, i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %body, label %exit
body:
  %safe = load i32, ptr %known, !noundef !{}, !range !{i32 0, i32 100}
  %halved = sdiv i32 %x, 2
  %negated = sdiv i32 %x, -1
  %quotient = udiv i32 %x, %y
  %called = call i32 @pure(i32 %x)
  %wild = load i32, ptr %unknown
  %misaligned = load i32, ptr %loose
  %at8 = getelementptr i8, ptr %known, i64 8
  %beyond = load i32, ptr %at8
  call void @use(i32 %safe)
  br label %loop
exit:
  ret void
}

define void @after_a_side_exit(ptr %p) {
; UNCHANGED
entry:
  br label %loop
loop:
  call void @may_exit()
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @after_an_inner_loop_that_may_not_end(ptr %p) {
; UNCHANGED
entry:
  br label %outer
outer:
  br label %inner
inner:
  %spin = call i1 @more()
  br i1 %spin, label %inner, label %latch
latch:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %again = call i1 @more()
  br i1 %again, label %outer, label %exit
exit:
  ret void
}

define void @first_test_passes(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %again = icmp slt i32 %i, 3
  br i1 %again, label %body, label %exit
body:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %next = add i32 %i, 1
  br label %loop
exit:
  ret void
}

define void @first_test_fails(ptr %p) {
; UNCHANGED
entry:
  br label %loop
loop:
  %i = phi i32 [ 3, %entry ], [ %next, %body ]
  %again = icmp slt i32 %i, 3
  br i1 %again, label %body, label %exit
body:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %next = add i32 %i, 1
  br label %loop
exit:
  ret void
}

define void @tested_for_null(ptr align 4 dereferenceable_or_null(4) %tested, ptr align 4 dereferenceable_or_null(4) %untested) {
entry:
  %missing = icmp eq ptr %tested, null
  br i1 %missing, label %exit, label %ahead
ahead:
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %body, label %exit
body:
  %a = load i32, ptr %tested
  %b = load i32, ptr %untested
  br label %loop
exit:
  ret void
}

define void @promise_of_a_speculated_load(ptr align 8 dereferenceable(8) %p) {
entry:
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %body, label %exit
body:
  %q = load ptr, ptr %p, !dereferenceable !{i64 4}, !align !{i64 4}
  %v = load i32, ptr %q
  call void @use(i32 %v)
  br label %loop
exit:
  ret void
}

; IN: @whole_chain %loop
; ABSENT: load|udiv|@pure
; IN: @whole_chain %entry
; PRESENT: !noundef
; IN: @conditional %entry
; PRESENT: %safe = load i32, ptr %known, !range[^,]*, i32 100\}$
; PRESENT: %halved
; ABSENT: %negated|%quotient|%called|%wild|%misaligned|%beyond
; IN: @first_test_passes %entry
; PRESENT: load
; IN: @tested_for_null %body
; ABSENT: %a =
; PRESENT: %b =
; IN: @promise_of_a_speculated_load %body
; PRESENT: %v = load

declare void @llvm.assume(i1)

define i32 @assumed_with_something_else(ptr align 4 dereferenceable_or_null(4) %p, i1 %other, i1 %c) {
; IN: @assumed_with_something_else %sometimes
; ABSENT: load
entry:
  %exists = icmp ne ptr %p, null
  %both = and i1 %exists, %other
  call void @llvm.assume(i1 %both)
  br label %before
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %latch ]
  br i1 %c, label %sometimes, label %latch
sometimes:
  %value = load i32, ptr %p, align 4
  br label %latch
latch:
  %last = phi i32 [ 0, %loop ], [ %value, %sometimes ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %last
}

; The inner loop may spin for ever on its unmarked latch, and then the division never runs.
define i32 @only_one_latch_must_progress(i1 %a, i1 %b, i1 %c, i32 %x, i32 %y) {
; UNCHANGED
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %a, label %marked, label %unmarked
marked:
  br label %inner, !llvm.loop !900
unmarked:
  br i1 %b, label %inner, label %after
after:
  %quotient = sdiv i32 %x, %y
  br i1 %c, label %outer, label %exit
exit:
  ret i32 %quotient
}

!900 = distinct !{!900, !901}
!901 = !{!"llvm.loop.mustprogress"}
