; In each loop the indexed store hits the load, though a careless bound on the index would say that it cannot.
; RUN: --passes licm --verify
; UNCHANGED
target datalayout = "e-i64:64-n8:16:32:64"

@bytes = global [1024 x i8] zeroinitializer

define i8 @below_a_bounded_operand() {
entry:
  %zero = and i64 5, 0
  %index = sub i64 %zero, 1
  %at = getelementptr inbounds i8, ptr getelementptr (i8, ptr @bytes, i64 512), i64 %index
  br label %loop
loop:
  store volatile i8 77, ptr %at
  %v = load i8, ptr getelementptr (i8, ptr @bytes, i64 511)
  br i1 false, label %loop, label %exit
exit:
  ret i8 %v
}

define i8 @negative_mask() {
entry:
  %minus = sub i64 0, 1
  %index = and i64 %minus, -1
  %at = getelementptr inbounds i8, ptr getelementptr (i8, ptr @bytes, i64 512), i64 %index
  br label %loop
loop:
  store volatile i8 77, ptr %at
  %v = load i8, ptr getelementptr (i8, ptr @bytes, i64 511)
  br i1 false, label %loop, label %exit
exit:
  ret i8 %v
}

define i8 @sign_extension() {
entry:
  %zero = and i8 5, 0
  %minus = xor i8 %zero, -1
  %index = sext i8 %minus to i64
  %at = getelementptr inbounds i8, ptr getelementptr (i8, ptr @bytes, i64 512), i64 %index
  br label %loop
loop:
  store volatile i8 77, ptr %at
  %v = load i8, ptr getelementptr (i8, ptr @bytes, i64 511)
  br i1 false, label %loop, label %exit
exit:
  ret i8 %v
}

define i8 @zero_extension() {
entry:
  %zero = and i32 5, 0
  %narrow = xor i32 %zero, 300
  %index = zext i32 %narrow to i64
  %at = getelementptr inbounds i8, ptr getelementptr (i8, ptr @bytes, i64 512), i64 %index
  br label %loop
loop:
  store volatile i8 77, ptr %at
  %v = load i8, ptr getelementptr (i8, ptr @bytes, i64 812)
  br i1 false, label %loop, label %exit
exit:
  ret i8 %v
}

define i8 @huge_divisor() {
entry:
  %number = add i64 299, 1
  %index = urem i64 %number, -1
  %at = getelementptr inbounds i8, ptr getelementptr (i8, ptr @bytes, i64 512), i64 %index
  br label %loop
loop:
  store volatile i8 77, ptr %at
  %v = load i8, ptr getelementptr (i8, ptr @bytes, i64 812)
  br i1 false, label %loop, label %exit
exit:
  ret i8 %v
}

define i8 @product_wraps() {
entry:
  %minus = sub i64 0, 1
  %index = and i64 %minus, 4611686018427387903
  %at = getelementptr i32, ptr getelementptr (i8, ptr @bytes, i64 512), i64 %index
  br label %loop
loop:
  store volatile i8 77, ptr %at
  %v = load i8, ptr getelementptr (i8, ptr @bytes, i64 508)
  br i1 false, label %loop, label %exit
exit:
  ret i8 %v
}

define i8 @counts_down() {
entry:
  %minus = sub i64 0, 2
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr getelementptr (i8, ptr @bytes, i64 512), i64 %i
  store i8 77, ptr %at
  %v = load i8, ptr getelementptr (i8, ptr @bytes, i64 511)
  %next = sub nsw i64 %i, 1
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %v
}

define i8 @adds_a_negative_constant() {
entry:
  %minus = sub i64 0, 2
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr getelementptr (i8, ptr @bytes, i64 512), i64 %i
  store i8 77, ptr %at
  %v = load i8, ptr getelementptr (i8, ptr @bytes, i64 511)
  %next = add nsw i64 %i, -1
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %v
}

define i8 @adds_a_variable() {
entry:
  %minus = sub i64 0, 2
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr getelementptr (i8, ptr @bytes, i64 512), i64 %i
  store i8 77, ptr %at
  %v = load i8, ptr getelementptr (i8, ptr @bytes, i64 510)
  %next = add nsw i64 %i, %minus
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %v
}

define i8 @counter_wraps() {
entry:
  %minus = sub i8 0, 2
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %i = phi i8 [ 127, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr getelementptr (i8, ptr @bytes, i64 512), i8 %i
  store i8 77, ptr %at
  %v = load i8, ptr getelementptr (i8, ptr @bytes, i64 384)
  %next = add i8 %i, 1
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %v
}

define i8 @sum_of_others() {
entry:
  %minus = sub i64 0, 2
  %next = add nsw i64 %minus, 1
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr getelementptr (i8, ptr @bytes, i64 512), i64 %i
  store i8 77, ptr %at
  %v = load i8, ptr getelementptr (i8, ptr @bytes, i64 511)
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %v
}
