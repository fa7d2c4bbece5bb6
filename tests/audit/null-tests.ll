; %p is null in each loop, whatever was tested before, so its load must not be hoisted.
; RUN: --passes licm --verify
; UNCHANGED
target datalayout = "e-i64:64-n8:16:32:64"

declare void @may_throw() memory(none)
declare void @llvm.assume(i1)
declare i1 @llvm.expect.i1(i1, i1) memory(none)
@g = global i32 0

define ptr @nothing() {
  ret ptr null
}

define void @other_facts() {
entry:
  %p = call align 4 dereferenceable_or_null(4) ptr @nothing()
  %test = icmp ne ptr %p, null
  %either = or i1 %test, true
  call void @llvm.assume(i1 %either)
  %hinted = call i1 @llvm.expect.i1(i1 %test, i1 true)
  %other = icmp ne ptr %p, @g
  %both = and i1 true, %other
  br i1 %both, label %before, label %exit
before:
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  %v = load i32, ptr %p
  br label %loop
exit:
  ret void
}

define void @switch_on_test() {
entry:
  %p = call align 4 dereferenceable_or_null(4) ptr @nothing()
  %test = icmp ne ptr %p, null
  switch i1 %test, label %before [ i1 true, label %exit ]
before:
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  %v = load i32, ptr %p
  br label %loop
exit:
  ret void
}

define void @both_ways_lead_in() {
entry:
  %p = call align 4 dereferenceable_or_null(4) ptr @nothing()
  %test = icmp ne ptr %p, null
  br i1 %test, label %before, label %before
before:
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  %v = load i32, ptr %p
  br label %loop
exit:
  ret void
}

define void @ways_meet_again() {
entry:
  %p = call align 4 dereferenceable_or_null(4) ptr @nothing()
  %test = icmp ne ptr %p, null
  br i1 %test, label %before, label %null
null:
  br label %before
before:
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  %v = load i32, ptr %p
  br label %loop
exit:
  ret void
}

define void @on_the_null_side() {
entry:
  %p = call align 4 dereferenceable_or_null(4) ptr @nothing()
  %test = icmp ne ptr %p, null
  br i1 %test, label %fine, label %before
fine:
  call void @llvm.assume(i1 %test)
  ret void
before:
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  %v = load i32, ptr %p
  br label %loop
exit:
  ret void
}

define i32 @assumed_too_late() {
entry:
  %p = call align 4 dereferenceable_or_null(4) ptr @nothing()
  %test = icmp ne ptr %p, null
  br label %loop
loop:
  call void @may_throw()
  call void @llvm.assume(i1 %test)
  %v = load i32, ptr %p
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}
