; Each loop has a chain of invariant instructions, whose moves MemorySSA has to follow.
; RUN: --passes licm --verify
target datalayout = "e-i64:64-n8:16:32:64"

@g = global i32 0
@h = global i32 0
@fixed = constant i32 5

define i32 @only_one_operand_is_invariant(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %twice = add i32 %n, %n
  %first = sub i32 %twice, %i
  %second = sub i32 %i, %twice
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  %after = xor i32 %twice, %twice
  %sum = add i32 %first, %second
  %all = add i32 %sum, %after
  ret i32 %all
}

define i32 @user_is_after_the_loop(i32 %n) {
entry:
  br label %loop
loop:
  %twice = add i32 %n, %n
  br i1 false, label %loop, label %exit
exit:
  %late = load i32, ptr @g
  %sum = add i32 %twice, %late
  ret i32 %sum
}

define i32 @leaves_two_loops(i32 %n) {
  ; PRESENT: entry:\n  %twice
entry:
  br label %outer
outer:
  br label %inner
inner:
  %twice = add i32 %n, %n
  br i1 false, label %inner, label %latch
latch:
  br i1 false, label %outer, label %exit
exit:
  ret i32 %twice
}

define i32 @constant_beside_a_variable(i1 noundef %c) {
entry:
  br label %loop
loop:
  %five = load i32, ptr @fixed
  call void @llvm.memset.p0.i64(ptr @g, i8 1, i64 4, i1 false)
  %v = load i32, ptr @g
  br i1 false, label %loop, label %exit
exit:
  %sum = add i32 %v, %five
  ret i32 %sum
}

define void @stores_move_between_loops() {
entry:
  br label %before
before:
  store i32 1, ptr @h
  br label %first
first:
  store i32 2, ptr @g
  br label %latch
latch:
  br i1 false, label %first, label %between
between:
  call void @llvm.memset.p0.i64(ptr @h, i8 1, i64 4, i1 false)
  br label %second
second:
  store i32 3, ptr @g
  br i1 false, label %second, label %exit
exit:
  br label %last
last:
  ret void
}

define void @store_in_unreachable_code(i32 %n) {
entry:
  br label %loop
loop:
  %twice = add i32 %n, %n
  br i1 false, label %loop, label %exit
never:
  store i32 0, ptr @g
  %v = load i32, ptr @g
  br label %exit
exit:
  ret void
}

define void @dominated_block_is_as_it_was() {
entry:
  br label %first
first:
  store i32 0, ptr @g
  br label %second
second:
  call void @llvm.memset.p0.i64(ptr @h, i8 1, i64 4, i1 false)
  br label %loop
loop:
  store i32 0, ptr @g
  br label %loop
}

define i32 @invariant_only_in_the_inner_loop() {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %next = add i32 %i, 1
  br i1 false, label %inner, label %latch
latch:
  %more = icmp ult i32 %next, 3
  br i1 %more, label %outer, label %exit
exit:
  ret i32 %next
}
