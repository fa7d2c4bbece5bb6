; A rare call frees the object, and nothing shows that it is still there, so its bytes cannot be loaded again.
; RUN: --passes licm --all-rules
target datalayout = "e-i64:64-n8:16:32:64"

@g = global i32 0

declare void @free(ptr) nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite)
declare void @may_throw() memory(none)
declare void @anything()
declare i32 @personality(...)

define i32 @another_object_is_used_next(ptr align 4 dereferenceable(8) %p, i1 noundef %c) {
; UNCHANGED
entry:
  %field = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %x = load i32, ptr %p
  br i1 %c, label %rare, label %latch
rare:
  call void @free(ptr %p)
  br label %next
next:
  %y = load i32, ptr @g
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret i32 %x
}

define i32 @no_byte_is_used_next(ptr align 4 dereferenceable(8) %p, i1 noundef %c) {
; UNCHANGED
entry:
  %field = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %x = load i32, ptr %p
  br i1 %c, label %rare, label %latch
rare:
  call void @free(ptr %p)
  br label %next
next:
  %y = load {}, ptr %field
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret i32 %x
}

define i32 @use_may_be_skipped(ptr align 4 dereferenceable(8) %p, i1 noundef %c) {
; UNCHANGED
entry:
  %field = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %x = load i32, ptr %p
  br i1 %c, label %rare, label %latch
rare:
  call void @free(ptr %p)
  br i1 false, label %next, label %latch
next:
  %y = load i32, ptr %field
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret i32 %x
}

define i32 @call_may_throw_before_the_branch(ptr align 4 dereferenceable(8) %p, i1 noundef %c) {
; UNCHANGED
entry:
  %field = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %x = load i32, ptr %p
  br i1 %c, label %rare, label %latch
rare:
  call void @free(ptr %p)
  call void @may_throw()
  br label %next
next:
  %y = load i32, ptr %field
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret i32 %x
}

define i32 @call_may_throw_after_the_branch(ptr align 4 dereferenceable(8) %p, i1 noundef %c) {
; UNCHANGED
entry:
  %field = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %x = load i32, ptr %p
  br i1 %c, label %rare, label %latch
rare:
  call void @free(ptr %p)
  br label %next
next:
  call void @may_throw()
  %y = load i32, ptr %field
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret i32 %x
}

define i32 @writer_is_an_invoke(i1 noundef %c) personality ptr @personality {
; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  %x = load i32, ptr @g
  br i1 %c, label %rare, label %latch
rare:
  invoke void @anything() to label %latch unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  br label %latch
latch:
  br i1 %first, label %loop, label %exit
exit:
  ret i32 %x
}
