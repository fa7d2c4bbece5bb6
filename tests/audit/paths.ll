; Locations that several accesses share, or that need a flag. In each, a bolder promotion would go wrong.
; RUN: --passes licm --verify
; RUN: --passes licm --all-rules --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare void @may_throw() memory(none)
declare void @anything()
declare ptr @allocate()
declare i32 @personality(...)
declare i32 @__CxxFrameHandler3(...)
@g = global i32 0
@h = global i32 0

; The first address is poison, and is never used.
define void @spelled_in_two_ways(i1 noundef %c) {
entry:
  %back = add i64 0, -100
  %outside = getelementptr i8, ptr @g, i64 100
  %strict = getelementptr inbounds i8, ptr %outside, i64 %back
  %lax = getelementptr i8, ptr %outside, i64 %back
  br label %loop
loop:
  store i32 3, ptr @h
  br i1 %c, label %first, label %second
first:
  store i32 1, ptr %strict
  br label %latch
second:
  store i32 2, ptr %lax
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @spelled_in_two_ways_and_skipped(i1 noundef %c, i1 noundef %d) {
entry:
  %back = add i64 0, -100
  %outside = getelementptr i8, ptr @g, i64 100
  %strict = getelementptr inbounds i8, ptr %outside, i64 %back
  %lax = getelementptr i8, ptr %outside, i64 %back
  br label %loop
loop:
  %old = load i32, ptr %lax
  br i1 %c, label %store, label %latch
store:
  store i32 1, ptr %strict
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define i32 @throws_before_either_access(ptr dead_on_unwind %p, i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %first, label %second
first:
  call void @may_throw()
  %old = load i32, ptr %p
  store i32 1, ptr %p
  br label %latch
second:
  store i32 2, ptr %p
  br label %latch
latch:
  %seen = phi i32 [ %old, %first ], [ 0, %second ]
  br i1 false, label %loop, label %exit
exit:
  ret i32 %seen
}

define void @throws_before_either_store(i1 noundef %c) {
  ; ABSENT: load
entry:
  %local = alloca i32
  %p = getelementptr i8, ptr %local, i64 100
  br label %loop
loop:
  call void @may_throw() noreturn
  br i1 %c, label %first, label %second
first:
  store i32 1, ptr %p
  br label %latch
second:
  store i32 2, ptr %p
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @pointer_is_unused_unless_asked(ptr %p, i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %update, label %latch
update:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @writer_is_an_invoke() personality ptr @personality {
  ; UNCHANGED
entry:
  br label %loop
loop:
  store i32 1, ptr @g
  invoke void @anything() willreturn memory(write) to label %latch unwind label %handler
latch:
  br i1 false, label %loop, label %exit
handler:
  %exception = landingpad { ptr, i32 } cleanup
  ret void
exit:
  ret void
}

define void @writer_unwinds_to_a_funclet() personality ptr @__CxxFrameHandler3 {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %old = load i32, ptr @g
  store i32 %old, ptr @g
  invoke void @anything() willreturn memory(write) to label %latch unwind label %handler
latch:
  br i1 false, label %loop, label %exit
handler:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
exit:
  ret void
}

define i32 @two_names_for_one_location(i1 noundef %c) {
entry:
  %same = select i1 %c, ptr @g, ptr @h
  br label %loop
loop:
  br i1 %c, label %both, label %latch
both:
  store i32 1, ptr @g
  store i32 2, ptr %same
  %v = load i32, ptr @g
  br label %latch
latch:
  %seen = phi i32 [ 0, %loop ], [ %v, %both ]
  br i1 false, label %loop, label %exit
exit:
  ret i32 %seen
}

define void @rare_writer_unwinds_to_a_funclet(i1 noundef %c) personality ptr @__CxxFrameHandler3 {
  ; UNCHANGED
entry:
  br label %loop
loop:
  store i32 1, ptr @g
  br i1 %c, label %seldom, label %latch
seldom:
  invoke void @anything() to label %latch unwind label %handler
latch:
  br i1 false, label %loop, label %exit
handler:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
exit:
  ret void
}

define void @one_store_that_may_not_run(ptr %p, i1 noundef %c) {
entry:
  br label %loop
loop:
  store i32 3, ptr @h
  br i1 false, label %loop, label %next
next:
  br i1 %c, label %body, label %exit
body:
  store i32 1, ptr %p
  br i1 false, label %next, label %exit
exit:
  ret void
}

define i32 @fresh_memory_that_may_not_be_written(i1 noundef %c) {
entry:
  %fresh = call noalias ptr @allocate()
  br label %loop
loop:
  br i1 %c, label %body, label %exit
body:
  store i32 1, ptr %fresh
  br i1 false, label %loop, label %exit
exit:
  ret i32 0
}

define i32 @loop_may_end_before_either_store(i1 noundef %c, i1 noundef %d) {
entry:
  %local = alloca i32
  store i32 7, ptr %local
  br label %loop
loop:
  br i1 %d, label %body, label %exit
body:
  br i1 %c, label %first, label %second
first:
  store i32 1, ptr %local
  br label %latch
second:
  store i32 2, ptr %local
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  %v = load i32, ptr %local
  ret i32 %v
}

define i32 @loop_may_end_before_its_store(i1 noundef %c) {
entry:
  %local = alloca i32
  %other = alloca i32
  store i32 7, ptr %local
  br label %loop
loop:
  br i1 %c, label %body, label %exit
body:
  store i32 1, ptr %local
  store i32 2, ptr %other
  store i32 3, ptr @g
  br i1 false, label %loop, label %exit
exit:
  %v = load i32, ptr %local
  ret i32 %v
}

define void @writable_but_shared(ptr writable align 4 dereferenceable(4) %p, i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %body, label %exit
body:
  store i32 1, ptr %p
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define i16 @struct_with_spare_bits(i1 noundef %c) {
entry:
  %local = alloca i16
  store i16 -1, ptr %local
  br label %loop
loop:
  br i1 %c, label %body, label %exit
body:
  store { i1, i1 } zeroinitializer, ptr %local
  br i1 false, label %loop, label %exit
exit:
  %v = load i16, ptr %local
  ret i16 %v
}

define void @tag_of_a_store_that_does_not_run(i1 noundef %c) {
entry:
  %local = alloca i32
  store float 1.0, ptr %local, !tbaa !3
  br label %loop
loop:
  br i1 %c, label %body, label %exit
body:
  store i32 1, ptr %local, !tbaa !4
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @argument_is_seen_after_a_throw(ptr noalias %p) {
entry:
  br label %loop
loop:
  store i32 1, ptr %p
  call void @may_throw()
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @reader_is_an_invoke() personality ptr @personality {
  ; UNCHANGED
entry:
  br label %loop
loop:
  store i32 1, ptr @g
  invoke void @anything() willreturn memory(read) to label %latch unwind label %handler
latch:
  br i1 false, label %loop, label %exit
handler:
  %exception = landingpad { ptr, i32 } cleanup
  ret void
exit:
  ret void
}

define void @invoke_may_not_return() personality ptr @personality {
  ; UNCHANGED
entry:
  br label %loop
loop:
  store i32 1, ptr @g
  invoke void @may_throw() to label %latch unwind label %handler
latch:
  br i1 false, label %loop, label %exit
handler:
  %exception = landingpad { ptr, i32 } cleanup
  ret void
exit:
  ret void
}

!0 = !{!"root"}
!1 = !{!"float", !0, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
