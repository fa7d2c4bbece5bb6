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
