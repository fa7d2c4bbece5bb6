; In each function the index is -1 or 16 and hits a field, though a careless bound would say that it cannot.
; RUN: --passes sroa --verify
target datalayout = "e-i64:64"

declare i32 @llvm.umin.i32(i32, i32)
declare i32 @llvm.umax.i32(i32, i32)

define i8 @sum_wraps(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %half = and i8 -1, 127
  %big = add i8 %half, %half
  %one = and i8 1, 1
  %i = add i8 %big, %one
  %element = getelementptr inbounds i8, ptr %array, i8 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @product_wraps(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %third = and i8 -1, 85
  %i = mul i8 %third, 3
  %element = getelementptr inbounds i8, ptr %array, i8 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @shift_wraps(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %one = and i8 1, 1
  %top = shl i8 %one, 7
  %rest = and i8 -1, 127
  %wide = sext i8 %top to i32
  %more = sext i8 %rest to i32
  %i = add i32 %wide, %more
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @sum_is_no_choice(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %eight = and i32 -1, 8
  %i = add i32 %eight, %eight
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @product_is_no_sum(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %four = and i32 -1, 4
  %i = mul i32 %four, %four
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @shift_is_no_product(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %one = and i32 -1, 1
  %i = shl i32 %one, 4
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @sum_is_no_product(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %zero = and i32 -1, 0
  %i = add i32 %zero, 16
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @difference_is_no_sum(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %zero = and i32 -1, 0
  %i = sub i32 %zero, 1
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @third_input_is_large(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  switch i32 %n, label %last [ i32 0, label %join i32 1, label %middle ]
middle:
  br label %join
last:
  %large = sub i32 17, 1
  br label %join
join:
  %i = phi i32 [ 0, %entry ], [ 1, %middle ], [ %large, %last ]
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @shift_by_nothing(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %all = sub i8 0, 1
  %i = lshr i8 %all, 0
  %element = getelementptr inbounds i8, ptr %array, i8 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @sign_is_shifted_in(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %all = sub i32 0, 1
  %i = ashr i32 %all, 28
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @minimum_of_all_ones(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %all = sub i32 0, 1
  %least = call i32 @llvm.umin.i32(i32 %all, i32 -1)
  %i = add i32 %least, 0
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @maximum_is_no_minimum(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %large = sub i32 17, 1
  %i = call i32 @llvm.umax.i32(i32 %large, i32 3)
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @at_the_limit(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = sub i32 17, 1
  %test = icmp ule i32 %i, 16
  br i1 %test, label %then, label %exit
then:
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  br label %exit
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @test_fails(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = sub i32 17, 1
  %test = icmp ult i32 %i, 16
  br i1 %test, label %exit, label %then
then:
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  br label %exit
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @signed_test_alone(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = sub i32 0, 1
  %test = icmp slt i32 %i, 16
  br i1 %test, label %then, label %exit
then:
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  br label %exit
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @negative_is_allowed(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = sub i32 0, 1
  %large = icmp sgt i32 %i, -2
  %small = icmp slt i32 %i, 16
  %test = and i1 %large, %small
  br i1 %test, label %then, label %exit
then:
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  br label %exit
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @lower_test_fails(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = sub i32 0, 1
  %natural = icmp sge i32 %i, 0
  %test = icmp slt i32 %i, 16
  br i1 %test, label %then, label %exit
then:
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  br label %exit
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @unsigned_limit_is_huge(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = sub i32 0, 1
  %test = icmp ule i32 %i, -1
  br i1 %test, label %then, label %exit
then:
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  br label %exit
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @either_test_will_do(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = sub i32 17, 1
  %small = icmp ult i32 %i, 16
  %test = or i1 %small, true
  br i1 %test, label %then, label %exit
then:
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  br label %exit
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @short_circuit_gives_true(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = sub i32 17, 1
  br i1 %c, label %right, label %join
right:
  %small = icmp ult i32 %i, 16
  br label %join
join:
  %test = phi i1 [ true, %entry ], [ %small, %right ]
  br i1 %test, label %then, label %exit
then:
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  br label %exit
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @short_circuit_has_three_ways(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = sub i32 17, 1
  switch i32 %n, label %last [ i32 0, label %join i32 1, label %right ]
right:
  %small = icmp ult i32 %i, 16
  br label %join
last:
  br label %join
join:
  %test = phi i1 [ false, %entry ], [ %small, %right ], [ true, %last ]
  br i1 %test, label %then, label %exit
then:
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  br label %exit
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @test_of_an_earlier_iteration(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %large, %latch ]
  %test = phi i1 [ false, %entry ], [ %small, %latch ]
  br i1 %test, label %then, label %latch
latch:
  %small = icmp ult i32 %i, 16
  %large = sub i32 17, 1
  br label %loop
then:
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @counter_steps_over_its_limit(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %done = icmp eq i32 %i, 16
  br i1 %done, label %exit, label %latch
latch:
  %next = add nsw i32 %i, 8
  %more = icmp ne i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @counter_starts_beyond_its_limit(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  br label %loop
loop:
  %i = phi i32 [ 15, %entry ], [ %next, %latch ]
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %done = icmp eq i32 %i, 16
  br i1 %done, label %exit, label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @counter_goes_round_when_equal(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  br label %loop
loop:
  %i = phi i32 [ 15, %entry ], [ %next, %loop ]
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %next = add nsw i32 %i, 1
  %more = icmp eq i32 %next, 16
  br i1 %more, label %loop, label %exit
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @counter_turns_back(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %next = add nsw i32 %i, -1
  %more = icmp sgt i32 %next, -2
  br i1 %more, label %loop, label %exit
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @sum_is_no_shift(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %zero = and i32 -1, 0
  %eight = add i32 %zero, 8
  %i = add i32 %eight, %eight
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @conjunction_is_not_tested(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = sub i32 17, 1
  %small = icmp ult i32 %i, 16
  %test = and i1 %small, %c
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @negative_choice_is_extended(i32 noundef %n, i1 noundef %c) {
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %narrow = phi i5 [ -16, %entry ], [ 3, %other ]
  %i = zext i5 %narrow to i32
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}
