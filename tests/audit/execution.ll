; Each load of null is never reached, so it must not be taken for one that is sure to run.
; RUN: --passes licm --verify
; UNCHANGED
target datalayout = "e-i64:64-n8:16:32:64"

declare i32 @personality(...)
declare void @may_hang() memory(none) nounwind
@g = global i32 0

define void @negative_on_the_left() {
entry:
  br label %loop
loop:
  %i = phi i32 [ -1, %entry ], [ 0, %body ]
  %test = icmp ult i32 %i, 5
  br i1 %test, label %body, label %exit
body:
  %v = load i32, ptr null
  br label %loop
exit:
  ret void
}

define void @negative_on_the_right() {
entry:
  br label %loop
loop:
  %i = phi i32 [ -1, %entry ], [ 0, %body ]
  %test = icmp ugt i32 5, %i
  br i1 %test, label %body, label %exit
body:
  %v = load i32, ptr null
  br label %loop
exit:
  ret void
}

define void @switch_on_a_literal() {
entry:
  br label %loop
loop:
  switch i1 true, label %body [ i1 true, label %exit ]
body:
  %v = load i32, ptr null
  br label %loop
exit:
  ret void
}

define void @two_ways_in(i1 %c) {
entry:
  br i1 %c, label %loop, label %other
other:
  br label %loop
loop:
  %test = phi i1 [ true, %entry ], [ false, %other ], [ false, %body ]
  br i1 %test, label %body, label %exit
body:
  %v = load i32, ptr null
  br label %loop
exit:
  ret void
}

define i32 @after_a_call_that_hangs() {
entry:
  br label %loop
loop:
  call void @may_hang()
  %v = load i32, ptr null
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @after_a_volatile_store() {
entry:
  br label %loop
loop:
  store volatile i32 1, ptr @g
  %v = load i32, ptr null
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}

define void @after_an_invoke_that_hangs() personality ptr @personality {
entry:
  br label %loop
loop:
  invoke void @may_hang() to label %join unwind label %pad
pad:
  %caught = landingpad i32 cleanup
  br label %join
join:
  %v = load i32, ptr null
  br label %loop
}

define void @after_an_endless_loop() {
entry:
  br label %loop
loop:
  br label %inner
inner:
  br i1 true, label %inner, label %body
body:
  %v = load i32, ptr null
  br label %loop
}
