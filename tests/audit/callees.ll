; In each loop the callee can reach the location, or can leave with it in sight, so the store stays.
; RUN: --verify
target datalayout = "e-i64:64"

@g = global i32 0
@constant = constant i32 5
@seen = global i32 0
@pointer = global ptr @g
@alias = alias i32, ptr @g

declare i32 @reads_all() nounwind willreturn memory(read, errnomem: none)
declare void @writes_all() nounwind willreturn memory(write, errnomem: none)
declare i32 @logs() nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @may_throw(i32) willreturn memory(none)
declare void @may_hang() nounwind memory(none)

define void @write_loaded() {
  %at = load ptr, ptr @pointer
  store i32 100, ptr %at
  ret void
}

define void @written_through_loaded_pointer() {
; IN: @written_through_loaded_pointer %loop
; PRESENT: store i32 %new
entry:
  store ptr @g, ptr @pointer
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @write_loaded()
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @write_alias() {
  store i32 100, ptr @alias
  ret void
}

define void @written_through_alias() {
; IN: @written_through_alias %loop
; PRESENT: store i32 %new
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @write_alias()
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @write_global() {
  store i32 100, ptr @g
  ret void
}

define void @write_global_deeper() {
  call void @write_global()
  ret void
}

define void @written_two_calls_down() {
; IN: @written_two_calls_down %loop
; PRESENT: store i32 %new
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @write_global_deeper()
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @argument_may_be_the_global() {
; IN: @argument_may_be_the_global %loop
; PRESENT: store i32 %new
entry:
  store ptr @g, ptr @pointer
  %at = load volatile ptr, ptr @pointer
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @write_global()
  %old = load i32, ptr %at
  %new = add i32 %old, 3
  store i32 %new, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @read_loaded() {
  %at = load ptr, ptr @pointer
  %value = load i32, ptr %at
  store i32 %value, ptr @seen
  ret void
}

define void @read_through_loaded_pointer() {
; IN: @read_through_loaded_pointer %loop
; PRESENT: store i32 %new
entry:
  store ptr @g, ptr @pointer
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @read_loaded()
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @read_by_callee() {
  %value = call i32 @reads_all()
  store i32 %value, ptr @seen
  ret void
}

define void @read_by_declared_callee() {
; IN: @read_by_declared_callee %loop
; PRESENT: store i32 %new
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @read_by_callee()
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The copy of the argument dies with the call, as is promised, but it is read through first.
define void @read_copy_of_argument(ptr captures(none) %from, i32 %index) {
  %copies = alloca [400 x ptr]
  %slot = getelementptr ptr, ptr %copies, i32 %index
  store ptr %from, ptr %slot
  %copy = load ptr, ptr %slot
  %value = load i32, ptr %copy
  store i32 %value, ptr @seen
  ret void
}

define void @read_through_copy_of_argument() {
; IN: @read_through_copy_of_argument %loop
; PRESENT: store i32 %new
entry:
  %local = alloca i32
  store i32 1, ptr %local
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @read_copy_of_argument(ptr %local, i32 %i)
  %old = load i32, ptr %local
  %new = add i32 %old, 3
  store i32 %new, ptr %local
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @ignore_copy(ptr byval(i32) %copy) {
  ret void
}

define void @publish_copy(ptr byval(i32) %copy) {
  %value = load i32, ptr %copy
  store i32 %value, ptr @seen
  ret void
}

define void @copied_for_callee() {
; IN: @copied_for_callee %loop
; PRESENT: store i32 %new
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @publish_copy(ptr byval(i32) @g)
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @copied_for_nothing() {
; IN: @copied_for_nothing %loop
; PRESENT: store i32 %new
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @ignore_copy(ptr byval(i32) @g)
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @throw_deeper(i32 %number) {
  call void @may_throw(i32 %number)
  ret void
}

define void @callee_unwinds() {
; IN: @callee_unwinds %loop
; PRESENT: store i32 %new
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @throw_deeper(i32 %i)
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @release() {
  fence release
  ret void
}

define void @callee_synchronises() {
; IN: @callee_synchronises %loop
; PRESENT: store i32 %new
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @release()
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define ptr @identity(ptr %same) {
  ret ptr %same
}

define void @address_comes_back() {
; IN: @address_comes_back %loop
; PRESENT: store i32 %new
entry:
  %local = alloca i32
  %same = call ptr @identity(ptr %local)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 100, ptr %same
  %old = load i32, ptr %local
  %new = add i32 %old, 3
  store i32 %new, ptr %local
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  %last = load i32, ptr %same
  store i32 %last, ptr @seen
  ret void
}

define void @keep(ptr %address) {
  %inside = getelementptr i8, ptr %address, i64 0
  store ptr %inside, ptr @pointer
  ret void
}

define void @keep_deeper(ptr %unused, ptr %address) {
  call void @keep(ptr %address)
  ret void
}

define void @address_is_kept() {
; IN: @address_is_kept %loop
; PRESENT: store i32 %new
entry:
  %local = alloca i32
  store i32 1, ptr %local
  call void @keep_deeper(ptr %local, ptr %local)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @read_loaded()
  %old = load i32, ptr %local
  %new = add i32 %old, 3
  store i32 %new, ptr %local
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The first function of the cycle is tested while the second is still assumed to write nothing.
define void @first_of_cycle(i32 %levels) {
entry:
  %done = icmp eq i32 %levels, 0
  br i1 %done, label %bottom, label %deeper
bottom:
  call void @write_global()
  ret void
deeper:
  call void @second_of_cycle(i32 0)
  ret void
}

define void @second_of_cycle(i32 %levels) {
  call void @first_of_cycle(i32 %levels)
  ret void
}

define void @enters_cycle_at_first() {
; IN: @enters_cycle_at_first %loop
; PRESENT: store i32 %new
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @first_of_cycle(i32 %i)
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @enters_cycle_at_second() {
; IN: @enters_cycle_at_second %loop
; PRESENT: store i32 %new
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @second_of_cycle(i32 %i)
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; These never come back, so the load after each is not sure to run.
define void @spin() {
entry:
  br label %again
again:
  br label %again
}

define void @recur() {
  call void @recur()
  ret void
}

define void @hang_deeper() {
  call void @may_hang()
  ret void
}

define void @after_endless_loop() {
; IN: @after_endless_loop %loop
; PRESENT: load i32, ptr null
entry:
  br label %loop
loop:
  call void @spin()
  %never = load i32, ptr null
  %more = icmp eq i32 %never, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @after_endless_recursion() {
; IN: @after_endless_recursion %loop
; PRESENT: load i32, ptr null
entry:
  br label %loop
loop:
  call void @recur()
  %never = load i32, ptr null
  %more = icmp eq i32 %never, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @after_declared_hang() {
; IN: @after_declared_hang %loop
; PRESENT: load i32, ptr null
entry:
  br label %loop
loop:
  call void @hang_deeper()
  %never = load i32, ptr null
  %more = icmp eq i32 %never, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @write_by_callee() {
  call void @writes_all()
  ret void
}

define void @written_by_declared_callee() {
; IN: @written_by_declared_callee %loop
; PRESENT: store i32 %new
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @write_by_callee()
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @write_argument(ptr %at) {
  %byte = getelementptr i8, ptr %at, i64 1
  store i8 1, ptr %byte
  ret void
}

define void @pass_argument(ptr %at) {
  call void @write_argument(ptr %at)
  ret void
}

define void @written_through_argument() {
; IN: @written_through_argument %loop
; PRESENT: store i32 %new
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @pass_argument(ptr @g)
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; These leave the location alone, but each call is an event, so it stays in its loop.
define i32 @log_deeper() {
  %result = call i32 @logs()
  ret i32 %result
}

define i32 @poll() {
  %result = load volatile i32, ptr @constant
  ret i32 %result
}

define void @logs_each_time() {
; IN: @logs_each_time %loop
; PRESENT: = call
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %result = call i32 @log_deeper()
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @polls_each_time() {
; IN: @polls_each_time %loop
; PRESENT: = call
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %result = call i32 @poll()
  %old = load i32, ptr @g
  %new = add i32 %old, 3
  store i32 %new, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define ptr @identity_twice(ptr %address) {
  %same = call ptr @identity(ptr %address)
  ret ptr %same
}

define void @address_comes_back_from_two_calls_down() {
; IN: @address_comes_back_from_two_calls_down %loop
; PRESENT: store i32 %new
entry:
  %local = alloca i32
  %same = call ptr @identity_twice(ptr %local)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 100, ptr %same
  %old = load i32, ptr %local
  %new = add i32 %old, 3
  store i32 %new, ptr %local
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  %last = load i32, ptr %same
  store i32 %last, ptr @seen
  ret void
}
