; A load goes when every way to it has the value at hand.
; RUN: --passes rle

declare void @unknown()
declare void @reads(ptr) memory(read) nounwind willreturn

define i32 @store_to_load(ptr %p, ptr noalias %q, i32 %v) {
; ABSENT: = load
; PRESENT: ret i32 %v
  store i32 %v, ptr %p
  store i32 0, ptr %q
  call void @reads(ptr %p)
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @both_arms_supply(ptr %p, i1 %c) {
; COUNT: 1 = load
; COUNT: 1 phi i32
; ABSENT: alloca
entry:
  br i1 %c, label %stores, label %loads
stores:
  store i32 7, ptr %p
  br label %join
loads:
  %old = load i32, ptr %p
  br label %join
join:
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @one_arm_lacks_it(ptr %p, i1 %c) {
; UNCHANGED
entry:
  br i1 %c, label %stores, label %join
stores:
  store i32 7, ptr %p
  br label %join
join:
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @round_a_loop(ptr %p, i8 %n) {
; ABSENT: = load
entry:
  store i32 0, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @address_moves_each_trip(ptr %a) {
; COUNT: 1 = load
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  %old = load i32, ptr %p
  store i32 1, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %old
}

define i32 @may_alias(ptr %p, ptr %q) {
; UNCHANGED
  store i32 1, ptr %p
  store i32 2, ptr %q
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @partly_overwritten(ptr %p) {
; UNCHANGED
  store i32 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 3
  store i8 2, ptr %q
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @call_between(ptr %p) {
; UNCHANGED
  store i32 1, ptr %p
  call void @unknown()
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @acquire_between(ptr %p, ptr noalias %flag) {
; UNCHANGED
  %x = load i32, ptr %p
  %seen = load atomic i32, ptr %flag acquire, align 4
  %y = load i32, ptr %p
  %sum = add i32 %x, %y
  ret i32 %sum
}

define i32 @volatile_stays(ptr %p) {
; UNCHANGED
  store i32 1, ptr %p
  %x = load volatile i32, ptr %p
  ret i32 %x
}

define i32 @source_loses_range(ptr %p) {
; COUNT: 1 = load
; ABSENT: !range
  %x = load i32, ptr %p, !range !0
  %y = load i32, ptr %p
  ret i32 %y
}

define i32 @address_computed_twice(ptr %a, i32 %i) {
; ABSENT: = load
; COUNT: 1 getelementptr
; ABSENT: inbounds
  %wide = sext i32 %i to i64
  %p = getelementptr inbounds i32, ptr %a, i64 %wide
  store i32 5, ptr %p
  %again = sext i32 %i to i64
  %q = getelementptr i32, ptr %a, i64 %again
  %x = load i32, ptr %q
  ret i32 %x
}

define void @unused(ptr %p) {
; COUNT: 1 = load
  %plain = load i32, ptr %p
  %watched = load volatile i8, ptr %p
  ret void
}

!0 = !{i32 0, i32 2}
