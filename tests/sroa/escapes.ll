; An address that stays inside its object, or that only a rare call needs, does not keep the value in memory.
; RUN: --passes sroa --enable-rule lend_to_rare_calls --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @change(ptr captures(none))
declare void @keep(ptr)
declare void @later()
declare void @show(i32)

define i32 @points_into_itself(i32 %x) {
; PRESENT: ret i32 %x
; ABSENT: alloca
  %buffer = alloca { ptr, i32 }
  %inline = getelementptr i8, ptr %buffer, i64 8
  store ptr %inline, ptr %buffer
  %data = load ptr, ptr %buffer
  store i32 %x, ptr %data
  %v = load i32, ptr %inline
  ret i32 %v
}

define i32 @pointer_is_replaced(ptr %heap, i32 %x) {
; PRESENT: alloca
  %buffer = alloca { ptr, i32 }
  %inline = getelementptr i8, ptr %buffer, i64 8
  store i32 1, ptr %inline
  store ptr %inline, ptr %buffer
  %data = load ptr, ptr %buffer
  %back = getelementptr i8, ptr %data, i64 -8
  store ptr %heap, ptr %back
  %moved = load ptr, ptr %buffer
  store i32 %x, ptr %moved
  %v = load i32, ptr %inline
  ret i32 %v
}

define i32 @pointer_moves_on(i32 %x) {
; PRESENT: alloca
  %buffer = alloca { ptr, i32, i32 }
  %first = getelementptr i8, ptr %buffer, i64 8
  %second = getelementptr i8, ptr %buffer, i64 12
  store i64 1, ptr %first
  store ptr %first, ptr %buffer
  store ptr %second, ptr %buffer
  %data = load ptr, ptr %buffer
  store i32 %x, ptr %data
  %v = load i32, ptr %first
  ret i32 %v
}

define i32 @lent_and_taken_back(i1 %rare, i32 %x) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %rare, label %seldom, label %join
seldom:
  call void @change(ptr %slot)
  br label %join
join:
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @kept_and_used_again(i1 %rare, i32 %x) {
; UNCHANGED
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %rare, label %seldom, label %join
seldom:
  call void @keep(ptr %slot)
  br label %join
join:
  call void @later()
  %v = load i32, ptr %slot
  ret i32 %v
}

; IN: @lent_and_taken_back %entry
; ABSENT: store
; IN: @lent_and_taken_back %join
; ABSENT: load

; The head of an empty list, and the test for one.
define i32 @list_head(i32 %x) {
; ABSENT: = load
  %head = alloca { ptr, i32 }
  store ptr %head, ptr %head
  %field = getelementptr i8, ptr %head, i64 8
  store i32 %x, ptr %field
  %next = load ptr, ptr %head
  %is_empty = icmp eq ptr %next, %head
  %far = getelementptr i8, ptr %next, i64 8
  %value = load i32, ptr %far
  %result = select i1 %is_empty, i32 %value, i32 0
  ret i32 %result
}

; Only the failing path reads it, as with Rust's `assert_eq!`.
define i32 @stored_for_a_rare_report(i1 %fails, i32 %x) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %fails, label %report, label %usual
report:
  call void @keep(ptr %slot)
  unreachable
usual:
  ret i32 %x
}

; IN: @stored_for_a_rare_report %entry
; ABSENT: store

define void @never_returns(i1 %rare, i32 %x) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br label %loop
loop:
  br i1 %rare, label %seldom, label %latch
seldom:
  call void @change(ptr %slot)
  br label %latch
latch:
  %v = load i32, ptr %slot
  call void @show(i32 %v)
  br label %loop
}

; IN: @never_returns %latch
; ABSENT: load

define void @stored_beside_the_call(i1 %fails, i32 %x) {
; UNCHANGED
entry:
  %slot = alloca i32
  br i1 %fails, label %report, label %usual
report:
  store i32 %x, ptr %slot
  call void @keep(ptr %slot)
  unreachable
usual:
  ret void
}

declare i32 @personality(...)

; Both invokes share their handler, and each of their edges has to take the value back.
define i32 @lent_to_invokes(i1 noundef %rare, i32 %x) personality ptr @personality {
; COUNT: 1 lent = alloca
; ABSENT: %slot = alloca
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %rare, label %seldom, label %join
seldom:
  invoke void @change(ptr %slot) to label %again unwind label %handler
again:
  store i32 5, ptr %slot
  invoke void @later() to label %last unwind label %handler
last:
  invoke void @change(ptr %slot) to label %join unwind label %handler
handler:
  %exception = landingpad { ptr, i32 } cleanup
  br label %join
join:
  %v = load i32, ptr %slot
  ret i32 %v
}

; IN: @lent_to_invokes %entry
; ABSENT: store

; RUN: why %s --passes sroa --function lent_and_taken_back --at slot
; IN:
; PRESENT: `--enable-rule lend_to_rare_calls` would have promoted it
; RUN: why %s --passes sroa --function lent_and_taken_back --all-rules
; PRESENT: %slot stays in memory, in @lent_and_taken_back \(only around its rare calls\)
