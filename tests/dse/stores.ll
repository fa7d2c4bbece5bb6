; A store goes when its bytes are overwritten, or die, before anything can read them.
; RUN: --passes dse

declare void @unknown()
declare void @may_unwind() memory(none)
declare void @takes(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define void @overwritten_on_both_arms(ptr %p, i1 %c) {
; ABSENT: store i32 1
; PRESENT: store i32 2
entry:
  store i32 1, ptr %p
  br i1 %c, label %stores, label %fills
stores:
  store i32 2, ptr %p
  ret void
fills:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  ret void
}

define void @overwritten_on_one_arm(ptr %p, i1 %c) {
; UNCHANGED
entry:
  store i32 1, ptr %p
  br i1 %c, label %stores, label %done
stores:
  store i32 2, ptr %p
  br label %done
done:
  ret void
}

define void @partly_overwritten(ptr %p) {
; UNCHANGED
  store i32 1, ptr %p
  store i16 2, ptr %p
  ret void
}

define i32 @read_through_another_pointer(ptr %p, ptr %q) {
; UNCHANGED
  store i32 1, ptr %p
  %x = load i32, ptr %q
  store i32 2, ptr %p
  ret i32 %x
}

define void @seen_when_unwinding(ptr %p) {
; UNCHANGED
  store i32 1, ptr %p
  call void @may_unwind()
  store i32 2, ptr %p
  ret void
}

define void @moved_before_overwritten(ptr %p) {
; UNCHANGED
  %q = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %q
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

define void @frame_dies() {
; ABSENT: store i32 2
; PRESENT: store i32 1
  %a = alloca i32
  store i32 1, ptr %a
  call void @takes(ptr %a)
  store i32 2, ptr %a
  ret void
}

define void @lifetime_ends() {
; ABSENT: store
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @takes(ptr %a)
  store i32 2, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @unknown()
  ret void
}

define void @next_trip_writes_elsewhere(ptr %a) {
; UNCHANGED
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %p = getelementptr i32, ptr %a, i64 %i
  %more = icmp ult i64 %i, 3
  br i1 %more, label %body, label %done
body:
  store i32 1, ptr %p
  %next = add i64 %i, 1
  br label %loop
done:
  store i32 2, ptr %p
  ret void
}

define void @volatile_stays(ptr %p) {
; UNCHANGED
  store volatile i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}
