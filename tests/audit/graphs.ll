; Graphs in which dominators, frontiers, nests and known conditions are easily got wrong.
; RUN: --passes mem2reg,licm --verify
target datalayout = "e-i64:64-n8:16:32:64"

@g = global i32 0
@type = external constant i8

declare void @may_throw() memory(none)
declare void @may_throw_only() memory(none) willreturn
declare i32 @personality(...)

define i32 @cycle_has_two_entries(i1 noundef %c, i1 noundef %d) {
entry:
  %a = alloca i32
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %a
  br label %one
right:
  store i32 2, ptr %a
  br label %other
one:
  %x = load i32, ptr %a
  br i1 %d, label %one.exit, label %other
other:
  %y = load i32, ptr %a
  br i1 %d, label %one, label %other.exit
one.exit:
  ret i32 %x
other.exit:
  ret i32 %y
}

; The same cycle, left so that each of its blocks can be reached through the other.
define i32 @cycle_is_entered_from_the_other_side(i1 noundef %c) {
entry:
  %a = alloca i32
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %a
  br label %one
right:
  store i32 2, ptr %a
  br label %other
one:
  %x = load i32, ptr %a
  br i1 %c, label %other, label %exit
other:
  %y = load i32, ptr %a
  br i1 %c, label %exit, label %one
exit:
  %z = phi i32 [ %x, %one ], [ %y, %other ]
  ret i32 %z
}

define i32 @header_writes_and_body_leaves(i1 noundef %c) {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  br i1 %c, label %loop, label %join
loop:
  store i32 2, ptr %a
  br label %body
body:
  br i1 false, label %loop, label %join
join:
  %x = load i32, ptr %a
  ret i32 %x
}

define i32 @inner_loop_is_left_from_its_latch() {
; UNCHANGED
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  store volatile i32 %i, ptr @g
  br label %inner.body
inner.body:
  br label %inner.latch
inner.latch:
  br i1 false, label %inner, label %after
after:
  br label %later
later:
  br label %latch
latch:
  %x = load i32, ptr @g
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %outer, label %exit
exit:
  ret i32 %x
}

define i32 @inner_loop_is_written_first() {
; UNCHANGED
entry:
  br label %start
inner:
  store volatile i32 %i, ptr @g
  br i1 false, label %inner, label %latch
start:
  br label %outer
outer:
  %i = phi i32 [ 0, %start ], [ %next, %latch ]
  br label %inner
latch:
  %x = load i32, ptr @g
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %outer, label %exit
exit:
  ret i32 %x
}

define i32 @short_circuit_of_or(i1 noundef %a, i1 noundef %b) {
; UNCHANGED
entry:
  br i1 %a, label %join, label %second
second:
  br label %join
join:
  %either = phi i1 [ true, %entry ], [ %b, %second ]
  br i1 %either, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define void @test_never_runs(i1 noundef %c) {
; UNCHANGED
entry:
  br label %next
dead:
  br i1 %c, label %next, label %dead
next:
  ret void
}

define void @both_edges_lead_there(i1 noundef %c) {
; UNCHANGED
entry:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  ret void
}

define i32 @only_the_inner_loop_can_throw(ptr %p) {
; UNCHANGED
entry:
  br label %outer
outer:
  br label %inner
inner:
  call void @may_throw()
  br i1 false, label %inner, label %latch
latch:
  %x = load i32, ptr %p
  br i1 false, label %outer, label %exit
exit:
  ret i32 %x
}

; The load dominates one call, and the other comes later in the dominator tree, in this function or the next.
define i32 @call_stands_beside_the_load(ptr %p, i1 noundef %c) {
; UNCHANGED
entry:
  br label %loop
loop:
  br i1 %c, label %latch, label %side
latch:
  %x = load i32, ptr %p
  call void @may_throw()
  br i1 false, label %loop, label %exit
side:
  call void @may_throw()
  br label %latch
exit:
  ret i32 %x
}

define i32 @call_stands_beside_the_load_in_a_join(ptr %p, i1 noundef %c, i1 noundef %d) {
; UNCHANGED
entry:
  br label %loop
loop:
  br i1 %c, label %left, label %right
latch:
  %x = load i32, ptr %p
  call void @may_throw()
  br i1 false, label %loop, label %exit
left:
  br i1 %d, label %side, label %latch
right:
  br i1 %d, label %side, label %latch
side:
  call void @may_throw()
  br label %latch
exit:
  ret i32 %x
}

define i32 @phi_belongs_to_an_earlier_loop(ptr %p) {
; UNCHANGED
entry:
  br label %earlier
earlier:
  %stays = phi i1 [ false, %entry ], [ true, %earlier ]
  br i1 false, label %earlier, label %loop
loop:
  br i1 %stays, label %body, label %exit
body:
  %x = load i32, ptr %p
  br label %loop
exit:
  ret i32 0
}

define ptr @null_is_no_clause(ptr %p) personality ptr @personality {
; UNCHANGED
entry:
  br label %loop
loop:
  invoke void @may_throw_only() to label %latch unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr @type
  br label %latch
latch:
  %x = load i32, ptr %p
  br i1 false, label %loop, label %exit
exit:
  ret ptr null
}

define void @filter_lets_exceptions_pass(ptr %p) personality ptr @personality {
; UNCHANGED
entry:
  br label %loop
loop:
  invoke void @may_throw_only() to label %latch unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } filter [1 x ptr] zeroinitializer
  br label %latch
latch:
  %x = load i32, ptr %p
  br i1 false, label %loop, label %exit
exit:
  ret void
}
