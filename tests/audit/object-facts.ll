; Objects that are larger, smaller, shorter-lived or better known than they seem.
; RUN: --passes licm,dse --verify
target datalayout = "e-i64:64-n8:16:32:64"

$replaced = comdat any
@replaced = global i32 0, comdat
@g = global i32 0
@h = global i32 0
@far = addrspace(1) global i32 0
@further = addrspace(1) global i32 0

declare void @look(ptr) nounwind willreturn memory(argmem: write)

define i32 @comdat_may_be_larger(i1 noundef %c, ptr %p) {
  ; UNCHANGED
entry:
  %either = select i1 %c, ptr @replaced, ptr %p
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %seen = load i32, ptr @replaced
  store volatile i64 77, ptr %either, align 4
  br i1 %first, label %loop, label %end
end:
  ret i32 %seen
}

define i32 @both_may_be_null(i1 noundef %c) null_pointer_is_valid {
  ; UNCHANGED
entry:
  %one = select i1 %c, ptr @g, ptr null
  %other = select i1 %c, ptr @h, ptr null
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %seen = load i32, ptr %one
  store i32 77, ptr %other
  br i1 %first, label %loop, label %end
end:
  ret i32 %seen
}

define i32 @both_may_be_null_in_another_space(i1 noundef %c) {
  ; UNCHANGED
entry:
  %one = select i1 %c, ptr addrspace(1) @far, ptr addrspace(1) null
  %other = select i1 %c, ptr addrspace(1) @further, ptr addrspace(1) null
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %seen = load i32, ptr addrspace(1) %one
  store i32 77, ptr addrspace(1) %other
  br i1 %first, label %loop, label %end
end:
  ret i32 %seen
}

define void @copy_from_null_is_no_fill(ptr noalias %p) null_pointer_is_valid {
  ; UNCHANGED
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr null, i64 8, i1 false)
  store i64 0, ptr %p
  ret void
}

define void @only_the_promised_bytes_are_writable(ptr noalias writable dereferenceable(4) %p, i1 noundef %c) {
  ; PRESENT: store i32 77, ptr %before
entry:
  %before = getelementptr i8, ptr %p, i64 -4
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  %seen = load i32, ptr %before
  br i1 %c, label %write, label %latch
write:
  store i32 77, ptr %before
  br label %latch
latch:
  br i1 %first, label %loop, label %end
end:
  ret void
}

define ptr @nothing_is_readable_before_an_object() {
  ; UNCHANGED
  %before = getelementptr i8, ptr @g, i64 -4
  ret ptr %before
}

define i32 @sanitizer_watches_a_skipped_load(i1 noundef %c) sanitize_address {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  br i1 %c, label %read, label %latch
read:
  %seen = load i32, ptr @g
  br label %latch
latch:
  %result = phi i32 [ %seen, %read ], [ 0, %loop ]
  br i1 %first, label %loop, label %end
end:
  ret i32 %result
}

define void @stack_is_restored(i1 noundef %c) {
  ; UNCHANGED
entry:
  %saved = call ptr @llvm.stacksave.p0()
  br label %scope
scope:
  %scratch = alloca i32
  call void @llvm.stackrestore.p0(ptr %saved) nofree nosync
  br label %loop
loop:
  %first = phi i1 [ true, %scope ], [ false, %latch ]
  br i1 %c, label %write, label %latch
write:
  store volatile i32 77, ptr %scratch
  br label %latch
latch:
  br i1 %first, label %loop, label %end
end:
  ret void
}

define i32 @noalias_argument_is_only_read(ptr noalias readonly %p) {
  ; UNCHANGED
  %one = load i32, ptr %p
  %other = load i32, ptr @g
  %sum = add i32 %one, %other
  ret i32 %sum
}

define i32 @pointer_is_made_from_nothing() {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %nowhere = phi ptr [ null, %entry ], [ %next, %loop ]
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %seen = load i32, ptr @g
  call void @look(ptr %nowhere)
  %next = getelementptr i8, ptr %nowhere, i64 4
  br i1 %first, label %loop, label %end
end:
  ret i32 %seen
}
