; Each function goes wrong if a late alloca moves without one of the conditions for that.
; RUN: --passes sroa --all-rules

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define i8 @only_an_end_marker(i7 %i) {
; UNCHANGED
entry:
  %wide = zext i7 %i to i64
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %slot = alloca [200 x i8]
  %p = getelementptr i8, ptr %slot, i64 %wide
  %value = zext i7 %i to i8
  store i8 %value, ptr %p
  %x = load i8, ptr %p
  call void @llvm.lifetime.end.p0(ptr %slot)
  br i1 %again, label %loop, label %done
done:
  ret i8 %x
}

define i8 @dead_until_its_marker(i7 %i) {
; ABSENT: undef
entry:
  %wide = zext i7 %i to i64
  br label %late
late:
  %slot = alloca [25 x i64]
  call void @llvm.lifetime.start.p0(ptr %slot)
  %p = getelementptr i8, ptr %slot, i64 %wide
  %value = zext i7 %i to i8
  store i8 %value, ptr %p
  %x = load i8, ptr %p
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i8 %x
}

define i32 @second_element_is_fresh() {
; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %a = alloca i32, i32 2
  %second = getelementptr i8, ptr %a, i64 4
  %x = load i32, ptr %second
  store i32 poison, ptr %second
  br i1 %first, label %loop, label %exit
exit:
  ret i32 %x
}

define i32 @offset_outlasts_its_run() {
; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %earlier = phi ptr [ null, %entry ], [ %field, %loop ]
  %a = alloca [2 x i32]
  %field = getelementptr i8, ptr %a, i64 4
  %number = zext i1 %first to i32
  store i32 %number, ptr %field
  br i1 %first, label %loop, label %exit
exit:
  %x = load i32, ptr %earlier
  ret i32 %x
}

define i32 @marker_is_of_another_alloca() {
entry:
  %other = alloca i32
  call void @llvm.lifetime.start.p0(ptr %other)
  store volatile i32 1, ptr %other
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %a = alloca i32
  %field = getelementptr i8, ptr %a, i64 0
  %x = load i16, ptr %field
  store i32 poison, ptr %a
  br i1 %first, label %loop, label %exit
exit:
  %wide = zext i16 %x to i32
  ret i32 %wide
}

define i32 @address_is_stored_for_the_next_run() {
; UNCHANGED
entry:
  %slot = alloca ptr
  store volatile ptr null, ptr %slot
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %earlier = load volatile ptr, ptr %slot
  %a = alloca i32
  %number = zext i1 %first to i32
  store i32 %number, ptr %a
  store ptr %a, ptr %slot
  br i1 %first, label %loop, label %exit
exit:
  %x = load i32, ptr %earlier
  ret i32 %x
}
