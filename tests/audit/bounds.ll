; In each function the indexed store hits the field, though a careless bound on the index would say that it cannot.
; RUN: --passes sroa --verify
; RUN: --passes licm --verify
target datalayout = "e-i64:64-n8:16:32:64"

define i8 @operand_is_tested() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  %small = add i32 0, 0
  %i = add i32 %small, 20
  %test = icmp ult i32 %small, 4
  br i1 %test, label %then, label %exit
then:
  %element = getelementptr inbounds i8, ptr %bytes, i32 %i
  store i8 1, ptr %element
  br label %exit
exit:
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @test_is_ignored() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  %i = and i32 20, 31
  %unsigned = icmp ult i32 %i, 4
  %signed = icmp slt i32 %i, 4
  %element = getelementptr inbounds i8, ptr %bytes, i32 %i
  store i8 1, ptr %element
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @tested_from_below() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  %i = add i32 0, 20
  %test = icmp ugt i32 %i, 4
  br i1 %test, label %then, label %exit
then:
  %element = getelementptr inbounds i8, ptr %bytes, i32 %i
  store i8 1, ptr %element
  br label %exit
exit:
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @negative_counter_is_extended() {
entry:
  %bytes = alloca [256 x i8]
  %field = getelementptr i8, ptr %bytes, i64 255
  store i8 0, ptr %field
  br label %loop
loop:
  %i = phi i8 [ -1, %entry ], [ %next, %loop ]
  %wide = zext i8 %i to i32
  %element = getelementptr inbounds i8, ptr %bytes, i32 %wide
  store i8 1, ptr %element
  %next = add nsw i8 %i, 1
  %more = icmp slt i8 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @negative_counter_is_tested() {
entry:
  %bytes = alloca [256 x i8]
  %field = getelementptr i8, ptr %bytes, i64 255
  store i8 0, ptr %field
  br label %loop
loop:
  %i = phi i8 [ -1, %entry ], [ %next, %body ]
  %more = icmp slt i8 %i, 2
  br i1 %more, label %body, label %exit
body:
  %wide = zext i8 %i to i32
  %element = getelementptr inbounds i8, ptr %bytes, i32 %wide
  store i8 1, ptr %element
  %next = add nsw i8 %i, 1
  br label %loop
exit:
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @second_back_edge() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ %next, %other ]
  %element = getelementptr inbounds i8, ptr %bytes, i32 %i
  store i8 1, ptr %element
  %next = add nsw i32 %i, 20
  %small = icmp ult i32 %next, 4
  br i1 %small, label %loop, label %other
other:
  %more = icmp eq i32 %i, 0
  br i1 %more, label %loop, label %exit
exit:
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @back_edge_tests_another_number() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr inbounds i8, ptr %bytes, i32 %i
  store i8 1, ptr %element
  %next = add nsw i32 %i, 20
  %unused = icmp ult i32 %next, 4
  %rounds = lshr i32 %i, 4
  %more = icmp ult i32 %rounds, 1
  br i1 %more, label %loop, label %exit
exit:
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @test_is_on_another_branch() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %element = getelementptr inbounds i8, ptr %bytes, i32 %i
  store i8 1, ptr %element
  %next = add nsw i32 %i, 20
  %small = icmp ult i32 %next, 4
  br i1 %small, label %exit, label %latch
latch:
  %more = icmp eq i32 %i, 0
  br i1 %more, label %loop, label %exit
exit:
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @goes_round_if_the_test_fails() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %element = getelementptr inbounds i8, ptr %bytes, i32 %i
  store i8 1, ptr %element
  %next = add nsw i32 %i, 20
  %small = icmp ult i32 %next, 4
  %done = icmp ne i32 %i, 0
  br i1 %done, label %exit, label %latch
latch:
  br i1 %small, label %exit, label %loop
exit:
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @switches_on_the_test() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %element = getelementptr inbounds i8, ptr %bytes, i32 %i
  store i8 1, ptr %element
  %next = add nsw i32 %i, 20
  %small = icmp ult i32 %next, 4
  %done = icmp ne i32 %i, 0
  br i1 %done, label %exit, label %latch
latch:
  switch i1 %small, label %loop [ i1 true, label %exit ]
exit:
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @two_indices() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  %row = and i32 2, 3
  %column = and i32 4, 4
  %element = getelementptr inbounds [8 x i8], ptr %bytes, i32 %row, i32 %column
  store i8 1, ptr %element
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @elements_have_no_size() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  %i = add i32 0, 1
  %element = getelementptr inbounds [0 x i8], ptr %field, i32 %i
  store i8 1, ptr %element
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @product_wraps() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  %i = and i64 4611686018427387909, 9223372036854775807
  %element = getelementptr i32, ptr %bytes, i64 %i
  store i8 1, ptr %element
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @base_is_before_the_object() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  %before = getelementptr i8, ptr %bytes, i64 -32
  %i = and i32 20, 31
  %element = getelementptr [32 x i8], ptr %before, i32 1, i32 %i
  store i8 1, ptr %element
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @index_is_negative() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  %later = getelementptr i8, ptr %bytes, i64 24
  %i = add i32 0, -4
  %element = getelementptr inbounds i8, ptr %later, i32 %i
  store i8 1, ptr %element
  %v = load i8, ptr %field
  ret i8 %v
}

define i8 @limit_is_huge() {
entry:
  %bytes = alloca [32 x i8]
  %field = getelementptr i8, ptr %bytes, i64 20
  store i8 0, ptr %field
  %i = add i32 0, 20
  %test = icmp ult i32 %i, -1
  br i1 %test, label %loop, label %never
loop:
  %element = getelementptr inbounds i8, ptr %bytes, i32 %i
  store i8 1, ptr %element
  %v = load i8, ptr %field
  br i1 false, label %loop, label %exit
exit:
  ret i8 %v
never:
  ret i8 2
}
