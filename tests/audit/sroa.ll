; Each function tempts SROA into a rewrite that would go wrong.
; RUN: --passes sroa --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare i32 @__CxxFrameHandler3(...)
declare i32 @personality(...)
@g = global i64 0

define void @set() {
  store i32 77, ptr @g
  ret void
}

define i32 @before_a_global() {
  ; PRESENT: br i1
entry:
  %local = alloca i32
  store i32 1, ptr %local
  %odd = icmp eq i32 0, 1
  %p = select i1 %odd, ptr getelementptr (i8, ptr @g, i64 -4), ptr %local
  %v = load i32, ptr %p
  ret i32 %v
}

; The first step leaves the object.
define i32 @poison_in_the_other_arm() {
  ; PRESENT: br i1
entry:
  %local = alloca i32
  %other = alloca i32
  store i32 1, ptr %local
  store ptr %other, ptr @g
  %far = getelementptr inbounds i8, ptr %other, i64 100
  %back = getelementptr inbounds i8, ptr %far, i64 -100
  %on = getelementptr i8, ptr %back, i64 0
  %odd = icmp eq i32 0, 1
  %p = select i1 %odd, ptr %on, ptr %local
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @scalable_load() {
  ; UNCHANGED
entry:
  %local = alloca [64 x i8], align 16
  %second = getelementptr i8, ptr %local, i64 4
  store i32 77, ptr %second
  %all = load <vscale x 4 x i32>, ptr %local
  %v = extractelement <vscale x 4 x i32> %all, i32 1
  ret i32 %v
}

define void @scalable_struct() {
  ; UNCHANGED
entry:
  %local = alloca [64 x i8], align 16
  store i32 1, ptr %local
  %all = load { <vscale x 4 x i32>, <vscale x 4 x i32> }, ptr %local
  ret void
}

define i32 @selects_itself(i1 %c, ptr %p) {
  ; PRESENT: ret i32 0
entry:
  %local = alloca i32
  ret i32 0
dead:
  %either = select i1 %c, ptr %local, ptr %p
  %own = select i1 true, ptr %own, ptr %either
  %v = load volatile i32, ptr %own
  ret i32 %v
}

define float @copy_of_volatile_load() {
  ; COUNT: 1 = load
entry:
  %local = alloca [2 x float], align 8
  %both = load volatile i64, ptr @g
  store i64 %both, ptr %local
  %second = getelementptr i8, ptr %local, i64 4
  %v = load float, ptr %second
  ret float %v
}

define i32 @pointer_walks() {
  ; UNCHANGED
entry:
  %local = alloca [4 x i32]
  store i128 -1, ptr %local, align 4
  br label %loop
loop:
  %p = phi ptr [ %local, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %next
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @volatile_load_of_phi(i1 %c) {
  ; COUNT: 1 = load
entry:
  %local = alloca i32
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %p = phi ptr [ @g, %entry ], [ %local, %other ]
  %v = load volatile i32, ptr %p
  ret i32 %v
}

define i32 @edge_is_a_call(i1 %c) personality ptr @personality {
  ; PRESENT: phi ptr
entry:
  %local = alloca i32
  store i32 1, ptr %local
  br i1 %c, label %join, label %other
other:
  invoke void @set() to label %join unwind label %pad
pad:
  %caught = landingpad i32 cleanup
  ret i32 0
join:
  %p = phi ptr [ %local, %entry ], [ @g, %other ]
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @base_comes_after_the_phi(i1 %c) {
  ; ABSENT: phi ptr
entry:
  %local = alloca [4 x i32]
  store i128 -1, ptr %local, align 4
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %i = phi i64 [ 0, %entry ], [ 1, %other ]
  %base = getelementptr i8, ptr %local, i64 4
  %p = getelementptr i32, ptr %base, i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @poison_by_one_index() {
  ; PRESENT: br i1
entry:
  %local = alloca i32
  store i32 1, ptr %local
  %back = getelementptr inbounds [2 x i32], ptr @g, i64 100, i64 -200
  %odd = icmp eq i32 0, 1
  %p = select i1 %odd, ptr %back, ptr %local
  %v = load i32, ptr %p
  ret i32 %v
}

define i8 @padding_becomes_undef() {
  ; ABSENT: ret i8 poison
entry:
  %local = alloca i32
  store i32 poison, ptr %local
  store { i8, i16 } zeroinitializer, ptr %local
  %padding = getelementptr i8, ptr %local, i64 1
  %v = load i8, ptr %padding
  ret i8 %v
}

define i32 @phi_of_itself(ptr %p, i1 %c) {
  ; PRESENT: ret i32
entry:
  %local = alloca i32
  %either = select i1 %c, ptr %local, ptr %p
  %v = load volatile i32, ptr %either
  ret i32 %v
dead:
  %own = phi ptr [ %own, %dead ]
  %w = load i32, ptr %own
  br label %dead
}

define void @unused_merges_of_one_slice(i1 %c) {
  ; ABSENT: select
entry:
  %local = alloca i32
  store ptr %local, ptr @g
  %same = select i1 %c, ptr %local, ptr %local
  ret void
}

define void @index_from_a_catchswitch() personality ptr @__CxxFrameHandler3 {
  ; PRESENT: phi i64
entry:
  %local = alloca [2 x i32]
  invoke void @set() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %caught = catchpad within %switch []
  unreachable
cleanup:
  %i = phi i64 [ 1, %dispatch ]
  %pad = cleanuppad within none []
  %p = getelementptr i32, ptr %local, i64 %i
  store volatile i32 1, ptr %p
  unreachable
done:
  ret void
}

define i32 @beyond_the_other_slot() {
  ; PRESENT: br i1
entry:
  %local = alloca i32
  %other = alloca i32
  store i32 1, ptr %local
  store ptr %other, ptr @g
  %end = getelementptr i32, ptr %other, i64 1
  %odd = icmp eq i32 0, 1
  %p = select i1 %odd, ptr %end, ptr %local
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @atomic_load_of_select(i1 %c) {
  ; PRESENT: br i1
entry:
  %local = alloca i32
  store i32 1, ptr %local
  %p = select i1 %c, ptr @g, ptr %local
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}

define i32 @argument_may_be_poison(i1 %c, i32 %n) {
  ; PRESENT: phi i32
entry:
  %local = alloca i32
  br i1 %c, label %write, label %join
write:
  store i32 %n, ptr %local
  br label %join
join:
  %v = load i32, ptr %local
  %low = and i32 %v, 0
  ret i32 %low
}

define i32 @entry_value_is_poison(i1 %c) {
  ; PRESENT: phi i32
entry:
  %local = alloca i32
  %bad = shl i32 1, 40
  br i1 %c, label %write, label %join
write:
  store i32 %bad, ptr %local
  br label %join
join:
  %v = load i32, ptr %local
  ret i32 %v
}

define i1 @later_alloca_is_not_at_hand(i1 %c) {
  ; PRESENT: phi ptr
entry:
  %local = alloca ptr
  br i1 %c, label %write, label %join
write:
  %late = alloca i32
  store ptr %late, ptr %local
  br label %join
join:
  %v = load ptr, ptr %local
  %null = icmp eq ptr %v, null
  ret i1 %null
}

define i32 @written_two_steps_on() {
  ; UNCHANGED
entry:
  %local = alloca [2 x i32]
  store i32 1, ptr %local
  %one = add i64 0, 1
  %second = getelementptr i32, ptr %local, i64 %one
  %first = getelementptr i32, ptr %second, i64 -1
  store i32 77, ptr %first
  %v = load i32, ptr %local
  ret i32 %v
}
