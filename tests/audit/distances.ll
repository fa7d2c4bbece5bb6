; Two indices that give one element, though each looks in some way as if it kept its distance from the other.
; RUN: --passes rle --all-rules
target datalayout = "e-i64:64-n8:16:32:64"

@bytes = global [1024 x i8] zeroinitializer

define i8 @product_is_no_sum() {
; UNCHANGED
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %j = mul nsw i64 %k, 1
  %p = getelementptr inbounds i8, ptr %root, i64 %k
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @sum_adds_nothing() {
; UNCHANGED
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %j = add nsw i64 %k, 0
  %p = getelementptr inbounds i8, ptr %root, i64 %k
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @sum_wraps() {
; UNCHANGED
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i8 127
  %j = add i8 %k, 1
  %p = getelementptr inbounds i8, ptr %root, i8 %k
  %q = getelementptr inbounds i8, ptr %root, i8 %j
  %r = getelementptr i8, ptr %q, i64 255
  store i8 1, ptr %p
  store i8 2, ptr %r
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @difference_wraps() {
; UNCHANGED
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i8 -128
  %j = sub i8 %k, 1
  %p = getelementptr inbounds i8, ptr %root, i8 %k
  %q = getelementptr inbounds i8, ptr %root, i8 %j
  %r = getelementptr i8, ptr %q, i64 -255
  store i8 1, ptr %p
  store i8 2, ptr %r
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @sum_of_another_number() {
; UNCHANGED
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %n = freeze i64 4
  %j = add nsw i64 %n, 1
  %p = getelementptr inbounds i8, ptr %root, i64 %k
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @difference_of_another_number() {
; UNCHANGED
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %n = freeze i64 6
  %j = sub nsw i64 %n, 1
  %p = getelementptr inbounds i8, ptr %root, i64 %k
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @test_is_of_equality() {
; UNCHANGED
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %j = freeze i64 5
  %same = icmp eq i64 %j, %k
  br i1 %same, label %yes, label %no
no:
  ret i8 0
yes:
  %p = getelementptr inbounds i8, ptr %root, i64 %k
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @test_is_against_another_number() {
; UNCHANGED
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %j = freeze i64 5
  %small = icmp slt i64 %j, 100
  br i1 %small, label %yes, label %no
no:
  ret i8 0
yes:
  %p = getelementptr inbounds i8, ptr %root, i64 %k
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @test_decides_nothing() {
; UNCHANGED
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %j = freeze i64 5
  %less = icmp slt i64 %j, %k
  %p = getelementptr inbounds i8, ptr %root, i64 %k
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @sum_is_no_extension() {
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %own = add i64 %k, 1
  %j = add nsw i64 %k, 1
  %p = getelementptr inbounds i8, ptr %root, i64 %own
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @negative_number_is_extended_with_zeros() {
; UNCHANGED
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i8 -1
  %own = zext i8 %k to i64
  %j = add nsw i8 %k, 1
  %p = getelementptr inbounds i8, ptr %root, i64 %own
  %q = getelementptr inbounds i8, ptr %root, i8 %j
  %r = getelementptr i8, ptr %q, i64 255
  store i8 1, ptr %p
  store i8 2, ptr %r
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @product_with_the_stride_wraps() {
; UNCHANGED
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %j = add nsw i64 %k, 4611686018427387904
  %p = getelementptr i32, ptr %root, i64 %k
  %q = getelementptr i32, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @counter_comes_back() {
; UNCHANGED
entry:
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %start = add nsw i64 %k, 1
  br label %loop
loop:
  %j = phi i64 [ %start, %entry ], [ %next, %loop ]
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %p = getelementptr inbounds i8, ptr %root, i64 %k
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  %next = add nsw i64 %j, -1
  br i1 %first, label %loop, label %exit
exit:
  ret i8 %x
}

define i8 @counter_starts_at_a_product() {
; UNCHANGED
entry:
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %start = mul nsw i64 %k, 1
  br label %loop
loop:
  %j = phi i64 [ %start, %entry ], [ %next, %loop ]
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %p = getelementptr inbounds i8, ptr %root, i64 %k
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  %next = add nsw i64 %j, -1
  br i1 %first, label %loop, label %exit
exit:
  ret i8 %x
}

define i8 @counter_starts_with_a_wrap() {
; UNCHANGED
entry:
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i8 -128
  %start = sub i8 %k, 1
  br label %loop
loop:
  %j = phi i8 [ %start, %entry ], [ %next, %loop ]
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %p = getelementptr inbounds i8, ptr %root, i8 %k
  %q = getelementptr inbounds i8, ptr %root, i8 %j
  %r = getelementptr i8, ptr %q, i64 -255
  store i8 1, ptr %p
  store i8 2, ptr %r
  %x = load i8, ptr %p
  %next = add nsw i8 %j, -1
  br i1 %first, label %loop, label %exit
exit:
  ret i8 %x
}

define i8 @counter_starts_beside_another_number() {
; UNCHANGED
entry:
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %n = freeze i64 6
  %start = sub nsw i64 %n, 1
  br label %loop
loop:
  %j = phi i64 [ %start, %entry ], [ %next, %loop ]
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %p = getelementptr inbounds i8, ptr %root, i64 %k
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  %next = add nsw i64 %j, -1
  br i1 %first, label %loop, label %exit
exit:
  ret i8 %x
}

define i8 @counter_starts_at_an_unknown_distance() {
; UNCHANGED
entry:
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %n = freeze i64 0
  %start = sub nsw i64 %k, %n
  br label %loop
loop:
  %j = phi i64 [ %start, %entry ], [ %next, %loop ]
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %p = getelementptr inbounds i8, ptr %root, i64 %k
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  %next = add nsw i64 %j, -1
  br i1 %first, label %loop, label %exit
exit:
  ret i8 %x
}

define i8 @counter_has_a_third_input() {
; UNCHANGED
entry:
  %root = getelementptr i8, ptr @bytes, i64 512
  %k = freeze i64 5
  %start = add nsw i64 %k, 1
  br i1 false, label %loop, label %side
side:
  br label %loop
loop:
  %j = phi i64 [ %start, %entry ], [ %k, %side ], [ %next, %loop ]
  %p = getelementptr inbounds i8, ptr %root, i64 %k
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  %next = add nsw i64 %j, 1
  br i1 false, label %loop, label %exit
exit:
  ret i8 %x
}

define i8 @array_moves() {
entry:
  %k = freeze i64 5
  %j = add nsw i64 %k, 1
  br label %loop
loop:
  %root = phi ptr [ @bytes, %entry ], [ %next, %loop ]
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %p = getelementptr inbounds i8, ptr %root, i64 %k
  %q = getelementptr inbounds i8, ptr %root, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  %next = getelementptr i8, ptr %root, i64 1
  br i1 %first, label %loop, label %exit
exit:
  ret i8 %x
}

define i8 @first_index_moves() {
entry:
  br label %loop
loop:
  %k = phi i64 [ 5, %entry ], [ %j, %loop ]
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %j = add nsw i64 %k, 1
  %p = getelementptr inbounds i8, ptr @bytes, i64 %k
  %q = getelementptr inbounds i8, ptr @bytes, i64 %j
  store i8 1, ptr %p
  store i8 2, ptr %q
  %x = load i8, ptr %p
  br i1 %first, label %loop, label %exit
exit:
  ret i8 %x
}
