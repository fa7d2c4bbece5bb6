; Calls of functions that the module defines, and that have no attributes.
target datalayout = "e-i64:64"

@total = global i32 0
@calls = global i32 0

declare void @unknown()

define internal i32 @square(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %same = load i32, ptr %slot
  %result = mul i32 %same, %same
  ret i32 %result
}

define void @count() {
  %old = load i32, ptr @calls
  %new = add i32 %old, 1
  store i32 %new, ptr @calls
  ret void
}

define void @past_pure_and_named(i32 %n) {
; IN: @past_pure_and_named %loop
; ABSENT: @total
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @count()
  %step = call i32 @square(i32 %i)
  %old = load i32, ptr @total
  %new = add i32 %old, %step
  store i32 %new, ptr @total
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @same_global(i32 %n) {
; UNCHANGED
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @count()
  %old = load i32, ptr @calls
  %new = add i32 %old, %i
  store i32 %new, ptr @calls
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @even(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %bottom, label %deeper
bottom:
  ret i32 1
deeper:
  %fewer = sub i32 %n, 1
  %result = call i32 @odd(i32 %fewer)
  ret i32 %result
}

define i32 @odd(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %bottom, label %deeper
bottom:
  call void @count()
  ret i32 0
deeper:
  %fewer = sub i32 %n, 1
  %result = call i32 @even(i32 %fewer)
  ret i32 %result
}

; The cycle is not known to end, but it has no other way out. It writes @calls, two calls down.
define void @through_recursion(i32 %n) {
; IN: @through_recursion %loop
; ABSENT: @total
; PRESENT: load i32, ptr @calls
; PRESENT: store i32 %tally, ptr @calls
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %step = call i32 @even(i32 %i)
  %old = load i32, ptr @total
  %new = add i32 %old, %step
  store i32 %new, ptr @total
  %seen = load i32, ptr @calls
  %tally = mul i32 %seen, 3
  store i32 %tally, ptr @calls
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @outer() {
  call void @inner()
  ret void
}

define void @inner() {
  call void @count()
  call void @unknown()
  ret void
}

define void @unknown_two_calls_down(i32 %n) {
; UNCHANGED
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @outer()
  store i32 %i, ptr @total
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @clear(ptr %at) {
  store i32 0, ptr %at
  ret void
}

; The callee writes the local but does not keep it, so the unknown call cannot reach it.
define i32 @not_captured(i32 %n) {
; IN: @not_captured %loop
; ABSENT: ptr %sum
entry:
  %sum = alloca i32
  call void @clear(ptr %sum)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @unknown()
  %old = load i32, ptr %sum
  %new = add i32 %old, %i
  store i32 %new, ptr %sum
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @clear(ptr %sum)
  ret i32 %new
}

define i32 @show(ptr %from) {
  call void @unknown()
  %value = load i32, ptr %from
  ret i32 %value
}

define i32 @forwarded_past_reader(i32 %x) {
; PRESENT: ret i32 %x
  %slot = alloca i32
  store i32 %x, ptr %slot
  %ignored = call i32 @show(ptr %slot)
  %again = load i32, ptr %slot
  ret i32 %again
}

declare void @works_elsewhere()

define internal ptr @gives_it_back(ptr %address) {
  ret ptr %address
}

define i32 @address_is_only_given_back() {
; IN: @address_is_only_given_back %loop
; ABSENT: load|store
entry:
  %local = alloca i32
  %same = call ptr @gives_it_back(ptr %local)
  store i32 1, ptr %same
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %local
  %new = add i32 %old, 3
  store i32 %new, ptr %local
  call void @works_elsewhere()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  %last = load i32, ptr %same
  ret i32 %last
}
