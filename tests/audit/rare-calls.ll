; In each loop something can see the location, and promoting around it is forbidden.
; RUN: --passes licm --all-rules --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare void @anything() nounwind willreturn
declare void @may_throw() memory(none)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
@g = global i32 0
@h = global i32 0

define void @entered_indirectly(i1 noundef %c) {
; UNCHANGED
entry:
  %target = select i1 %c, ptr blockaddress(@entered_indirectly, %loop), ptr blockaddress(@entered_indirectly, %exit)
  indirectbr ptr %target, [label %loop, label %exit]
loop:
  %old = load i32, ptr @g
  %new = add i32 %old, 1
  store i32 %new, ptr @g
  br i1 %c, label %rare, label %latch
rare:
  call void @anything()
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define i8 @two_types(i1 noundef %c) {
; UNCHANGED
entry:
  br label %loop
loop:
  store i32 258, ptr @g
  %low = load i8, ptr @g
  br i1 %c, label %rare, label %latch
rare:
  call void @anything()
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret i8 %low
}

; The first address is poison, and is never used.
define void @spelled_in_two_ways(i1 noundef %c) {
; UNCHANGED
entry:
  %back = add i64 0, -100
  %outside = getelementptr i8, ptr @g, i64 100
  %strict = getelementptr inbounds i8, ptr %outside, i64 %back
  %lax = getelementptr i8, ptr %outside, i64 %back
  br label %loop
loop:
  br i1 %c, label %first, label %second
first:
  store i32 1, ptr %strict
  br label %latch
second:
  store i32 2, ptr %lax
  call void @anything()
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @left_indirectly(i1 noundef %c, i1 noundef %d) {
; UNCHANGED
entry:
  br i1 %d, label %loop, label %exit
loop:
  store i32 1, ptr @g
  br i1 %c, label %rare, label %latch
rare:
  call void @anything()
  br label %latch
latch:
  indirectbr ptr blockaddress(@left_indirectly, %exit), [label %loop, label %exit]
exit:
  ret void
}

define void @also_written_by_a_store(i1 noundef %c, i1 noundef %d) {
; UNCHANGED
entry:
  %either = select i1 %d, ptr @g, ptr @h
  br label %loop
loop:
  store i32 1, ptr @g
  store i16 2, ptr %either
  br i1 %c, label %rare, label %latch
rare:
  call void @anything()
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define i32 @also_read_by_a_load(i1 noundef %c, i1 noundef %d) {
; UNCHANGED
entry:
  %either = select i1 %d, ptr @g, ptr @h
  br label %loop
loop:
  store i32 1, ptr @g
  %seen = load i32, ptr %either
  br i1 %c, label %rare, label %latch
rare:
  call void @anything()
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret i32 %seen
}

define void @also_seen_by_unwinding(i1 noundef %c) {
; UNCHANGED
entry:
  br label %loop
loop:
  store i32 1, ptr @g
  call void @may_throw()
  br i1 %c, label %rare, label %latch
rare:
  call void @anything()
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @overwritten_unseen(i1 noundef %c) {
; UNCHANGED
entry:
  br label %loop
loop:
  store i32 1, ptr @g
  call void @llvm.memset.p0.i64(ptr @g, i8 2, i64 4, i1 false)
  br i1 %c, label %rare, label %latch
rare:
  call void @anything()
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @spelled_in_two_ways_before_a_throw() {
; UNCHANGED
entry:
  %back = add i64 0, -100
  %outside = getelementptr i8, ptr @g, i64 100
  %strict = getelementptr inbounds i8, ptr %outside, i64 %back
  %lax = getelementptr i8, ptr %outside, i64 %back
  br label %loop
loop:
  store i32 2, ptr %lax
  call void @may_throw()
  br i1 false, label %never, label %latch
never:
  store i32 1, ptr %strict
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define i32 @locations_overlap(i16 noundef %half) {
; UNCHANGED
entry:
  %word = alloca i32, align 4
  %upper = getelementptr i8, ptr %word, i64 2
  store i32 0, ptr %word, align 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %word, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %word, align 4
  store i16 %half, ptr %upper, align 2
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %old
}

define i32 @rare_locations_overlap(i1 noundef %c) {
; UNCHANGED
entry:
  %second = getelementptr i8, ptr @g, i64 1
  br label %loop
loop:
  br i1 %c, label %both, label %latch
both:
  store i32 1, ptr @g
  store i8 2, ptr %second
  %word = load i32, ptr @g
  br label %latch
latch:
  %seen = phi i32 [ 0, %loop ], [ %word, %both ]
  br i1 false, label %loop, label %exit
exit:
  ret i32 %seen
}
