; Accesses at a known distance on one trip of a cycle, which meet on another.
; RUN: --passes dse,rle --all-rules
target datalayout = "e-i64:64-n8:16:32:64"

@words = global [16 x i32] zeroinitializer

define i32 @base_moves() {
; UNCHANGED
entry:
  br label %loop
loop:
  %p = phi ptr [ @words, %entry ], [ %next, %loop ]
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %next = getelementptr i8, ptr %p, i64 4
  %x = load i32, ptr %p
  store i32 1, ptr %next
  br i1 %first, label %loop, label %exit
exit:
  ret i32 %x
}

define i32 @root_moves_under_a_fixed_index() {
; UNCHANGED
entry:
  %i = freeze i64 1
  br label %loop
loop:
  %root = phi ptr [ @words, %entry ], [ %step, %loop ]
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %step = getelementptr i8, ptr %root, i64 4
  %p = getelementptr i32, ptr %root, i64 %i
  %next = getelementptr i8, ptr %p, i64 4
  %x = load i32, ptr %p
  store i32 1, ptr %next
  br i1 %first, label %loop, label %exit
exit:
  ret i32 %x
}

define i32 @root_moves_under_a_bounded_index() {
; UNCHANGED
entry:
  %zero = freeze i64 0
  %i = and i64 %zero, 1
  br label %loop
loop:
  %root = phi ptr [ @words, %entry ], [ %next, %loop ]
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %p = getelementptr inbounds i32, ptr %root, i64 %i
  %next = getelementptr i8, ptr %root, i64 8
  %x = load i32, ptr %p
  store i32 1, ptr %next
  br i1 %first, label %loop, label %exit
exit:
  ret i32 %x
}

define i32 @base_moves_in_a_cycle_with_two_entries(i1 noundef %c) {
; UNCHANGED
entry:
  br i1 %c, label %one, label %other
one:
  %p = phi ptr [ @words, %entry ], [ %q, %other ]
  %trip = phi i32 [ 0, %entry ], [ %count, %other ]
  %next = getelementptr i8, ptr %p, i64 4
  %x = load i32, ptr %p
  store i32 1, ptr %next
  %more = add i32 %trip, 1
  %again = icmp ult i32 %more, 2
  br i1 %again, label %other, label %exit
other:
  %q = phi ptr [ @words, %entry ], [ %next, %one ]
  %count = phi i32 [ 0, %entry ], [ %more, %one ]
  br label %one
exit:
  ret i32 %x
}

; The first address with this index is the anchor of both, though it is not at offset zero.
define i32 @anchor_has_a_constant_of_its_own() {
; UNCHANGED
  %i = freeze i64 1
  %second = getelementptr [2 x i32], ptr @words, i64 %i, i64 1
  %first = getelementptr [2 x i32], ptr @words, i64 %i, i64 0
  store i32 1, ptr %second
  %x = load i32, ptr %first
  ret i32 %x
}
