; Phis and selects of addresses are folded, or their users are pushed into the arms.
; RUN: --passes sroa --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @take(ptr)
declare void @may_exit() memory(none)
@global = global i32 7, align 4

define i32 @one_slice_round_a_cycle(i1 %c, i1 %again, i32 %x) {
; ABSENT: alloca|phi ptr
; PRESENT: ret i32 %x
entry:
  %pair = alloca { i32, i32 }
  %by_field = getelementptr { i32, i32 }, ptr %pair, i64 0, i32 1
  %by_bytes = getelementptr i8, ptr %pair, i64 4
  store i32 %x, ptr %by_field
  %chosen = select i1 %c, ptr %by_field, ptr %by_bytes
  br label %loop
loop:
  %p = phi ptr [ %chosen, %entry ], [ %back, %loop ]
  %ahead = getelementptr i8, ptr %p, i64 8
  %back = getelementptr i8, ptr %ahead, i64 -8
  br i1 %again, label %loop, label %exit
exit:
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @pointer_that_moves(i32 %x) {
; PRESENT: alloca \[3 x i32\]
entry:
  %row = alloca [3 x i32]
  br label %loop
loop:
  %p = phi ptr [ %row, %entry ], [ %next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store i32 %i, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  %j = add i32 %i, 1
  %again = icmp ult i32 %j, 3
  br i1 %again, label %loop, label %exit
exit:
  %v = load i32, ptr %row
  ret i32 %v
}

define i32 @both_arms_are_loaded(i1 %c, i32 %x) {
; ABSENT: alloca|br |noundef
; PRESENT: select i1 %c, i32 %x, i32 %
  %slot = alloca i32
  store i32 %x, ptr %slot
  %p = select i1 %c, ptr %slot, ptr @global
  %v = load i32, ptr %p, !noundef !{}
  ret i32 %v
}

define i32 @unknown_arm_needs_a_branch(i1 %c, ptr %other, i32 %x) {
; ABSENT: alloca|br i1 %c
; PRESENT: freeze i1 %c
  %slot = alloca i32
  store i32 %x, ptr %slot
  %p = select i1 %c, ptr %slot, ptr %other
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @underaligned_arm_needs_a_branch(i1 %c, ptr dereferenceable(4) %other, i32 %x) {
; PRESENT: br i1
  %slot = alloca i32
  store i32 %x, ptr %slot
  %p = select i1 %c, ptr %slot, ptr %other
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

define i32 @store_and_copy_through_a_select(i1 %c, ptr %from, i16 %x) {
; ABSENT: alloca
; COUNT: 1 freeze i1 %
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 4, i1 false)
  store i16 %x, ptr %p
  %first = load i32, ptr %a
  %second = load i32, ptr %b
  %r = sub i32 %first, %second
  ret i32 %r
}

define i32 @select_on_undef(ptr %other) {
; ABSENT: br i1 undef|ptr (undef|poison)
  %slot = alloca i32
  store i32 1, ptr %slot
  %p = select i1 undef, ptr %other, ptr %slot
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @select_on_a_literal(ptr %other, i32 %x) {
; PRESENT: ret i32 %x
  %slot = alloca i32
  store i32 %x, ptr %slot
  %p = select i1 false, ptr %other, ptr %slot
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @offset_is_unfolded(i1 %c, i1 %d, i32 %x, i32 %y) {
; ABSENT: alloca
  %a = alloca [2 x i32]
  %b = alloca [2 x i32]
  call void @llvm.memset.p0.i64(ptr %a, i8 1, i64 8, i1 false)
  call void @llvm.memset.p0.i64(ptr %b, i8 2, i64 8, i1 false)
  %index = zext i1 %d to i64
  %at = getelementptr i32, ptr %a, i64 %index
  store i32 %x, ptr %at
  %p = select i1 %c, ptr %a, ptr %b
  %second = getelementptr i32, ptr %p, i64 1
  %v = load i32, ptr %second
  ret i32 %v
}

define i32 @load_moves_to_the_predecessors(i1 %c, ptr %other, i32 %x) {
; ABSENT: alloca
; PRESENT: phi i32 \[ %x, %entry \]
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %c, label %join, label %elsewhere
elsewhere:
  br label %join
join:
  %p = phi ptr [ %slot, %entry ], [ %other, %elsewhere ]
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @load_stays_below_a_write(i1 %c, ptr %other, i32 %x) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %c, label %join, label %elsewhere
elsewhere:
  br label %join
join:
  %p = phi ptr [ %slot, %entry ], [ %other, %elsewhere ]
  store i32 5, ptr %other
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @load_stays_below_a_side_exit(i1 %c, ptr %other, i32 %x) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %c, label %join, label %elsewhere
elsewhere:
  br label %join
join:
  %p = phi ptr [ %slot, %entry ], [ %other, %elsewhere ]
  call void @may_exit()
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @load_stays_off_a_critical_edge(i1 %c, i1 %d, ptr %other, i32 %x) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %c, label %join, label %elsewhere
elsewhere:
  br i1 %d, label %join, label %away
join:
  %p = phi ptr [ %slot, %entry ], [ %other, %elsewhere ]
  %v = load i32, ptr %p
  ret i32 %v
away:
  ret i32 0
}

define i32 @merged_access_loses_alignment(i1 %c, ptr %other, i16 %x) {
; PRESENT: load volatile i32, ptr %p, align 2
  %slot = alloca [8 x i8], align 8
  %at2 = getelementptr i8, ptr %slot, i64 2
  %at4 = getelementptr i8, ptr %slot, i64 4
  store i48 1, ptr %at2, align 2
  store volatile i32 2, ptr %at2, align 2
  %p = select i1 %c, ptr %at4, ptr %other
  %v = load volatile i32, ptr %p, align 4
  ret i32 %v
}

define i32 @merged_address_escapes(i1 %c, ptr %other, i32 %x) {
; UNCHANGED
  %slot = alloca i32
  store i32 %x, ptr %slot
  %p = select i1 %c, ptr %slot, ptr %other
  call void @take(ptr %p)
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @input_is_an_invoke(i1 %c) personality ptr @take {
entry:
  %slot = alloca [2 x i32]
  store i64 1, ptr %slot
  br i1 %c, label %join, label %ask
ask:
  %given = invoke ptr @give() to label %join unwind label %pad
join:
  %p = phi ptr [ %slot, %entry ], [ %given, %ask ]
  %second = getelementptr i32, ptr %p, i64 1
  %v = load i32, ptr %second
  ret i32 %v
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  ret i32 0
}

declare ptr @give()

; IN: @load_stays_below_a_write %elsewhere
; ABSENT: load
; IN: @load_stays_below_a_side_exit %elsewhere
; ABSENT: load
; IN: @load_stays_off_a_critical_edge %elsewhere
; ABSENT: load
