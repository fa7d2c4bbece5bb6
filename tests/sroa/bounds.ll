; Each index is known to be from 0 to 15 in another way, so the bytes on both sides of its array are promoted.
; RUN: --passes sroa --verify
target datalayout = "e-i64:64"

declare i32 @llvm.umin.i32(i32, i32)

define i8 @shifted(i32 noundef %n, i1 noundef %c) {
; PRESENT: sub i8 5, 7
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = lshr i32 %n, 28
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @clamped(i32 noundef %n, i1 noundef %c) {
; PRESENT: sub i8 5, 7
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = call i32 @llvm.umin.i32(i32 %n, i32 15)
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @computed(i32 noundef %n, i1 noundef %c) {
; PRESENT: sub i8 5, 7
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %row = and i32 %n, 3
  %column = urem i32 %n, 4
  %start = shl i32 %row, 2
  %sum = add i32 %start, %column
  %i = zext i32 %sum to i64
  %element = getelementptr inbounds i8, ptr %array, i64 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @chosen(i32 noundef %n, i1 noundef %c) {
; PRESENT: sub i8 5, 7
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %low = and i32 %n, 7
  %even = mul i32 %low, 2
  %i = select i1 %c, i32 %even, i32 15
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @tested_on_one_edge(i32 noundef %n, i1 noundef %c) {
; PRESENT: sub i8 5, 7
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %fits = icmp ule i32 %n, 15
  br i1 %fits, label %small, label %join
small:
  br label %join
join:
  %i = phi i32 [ %n, %small ], [ 15, %entry ]
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @too_large_leaves(i32 noundef %n, i1 noundef %c) {
; PRESENT: sub i8 5, 7
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = add i32 %n, 0
  %test = icmp ugt i32 %i, 15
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

define i8 @tested_on_each_side(i32 noundef %n, i1 noundef %c) {
; PRESENT: sub i8 5, 7
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = add i32 %n, 0
  %natural = icmp sgt i32 %i, -1
  %small = icmp sle i32 %i, 15
  %test = and i1 %natural, %small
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

define i8 @last_of_short_circuit(i32 noundef %n, i1 noundef %c) {
; PRESENT: sub i8 5, 7
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  %i = add i32 %n, 0
  br i1 %c, label %right, label %join
right:
  %small = icmp ult i32 %i, 16
  br label %join
join:
  %test = phi i1 [ false, %entry ], [ %small, %right ]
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

define i8 @counts_until_equal(i32 noundef %n, i1 noundef %c) {
; PRESENT: sub i8 5, 7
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
  %next = add nsw i32 %i, 1
  %more = icmp eq i32 %next, 16
  br i1 %more, label %exit, label %loop
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}

define i8 @counts_down(i32 noundef %n, i1 noundef %c) {
; PRESENT: sub i8 5, 7
entry:
  %before = alloca [200 x i8]
  %array = getelementptr i8, ptr %before, i64 1
  %after = getelementptr i8, ptr %before, i64 17
  store i8 5, ptr %before
  store i8 7, ptr %after
  br label %loop
loop:
  %i = phi i32 [ 15, %entry ], [ %next, %body ]
  %more = icmp sge i32 %i, 0
  br i1 %more, label %body, label %exit
body:
  %element = getelementptr inbounds i8, ptr %array, i32 %i
  store i8 1, ptr %element
  %next = add nsw i32 %i, -1
  br label %loop
exit:
  %a = load i8, ptr %before
  %z = load i8, ptr %after
  %both = sub i8 %a, %z
  ret i8 %both
}
