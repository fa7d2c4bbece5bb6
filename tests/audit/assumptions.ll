; Assumptions of separate storage that do not speak of these runs, or of these objects.
; RUN: --passes licm
target datalayout = "e-i64:64-n8:16:32:64"

@one = global i32 0
@two = global i32 0
@three = global i32 0

declare void @llvm.assume(i1)
declare void @throws() noreturn memory(none)
declare void @nothing() nounwind willreturn memory(none)

define void @assumption_is_never_reached() {
; UNCHANGED
entry:
  %q = freeze ptr @one
  br label %loop
loop:
  store i32 1, ptr %q
  %x = load i32, ptr @one
  store i32 %x, ptr @two
  call void @throws()
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr @one, ptr %q) ]
  br label %loop
}

define i32 @bundle_is_on_another_call() {
; UNCHANGED
entry:
  %q = freeze ptr @one
  call void @nothing() [ "separate_storage"(ptr @one, ptr %q) ]
  br label %loop
loop:
  store i32 1, ptr %q
  %x = load i32, ptr @one
  br i1 false, label %loop, label %exit
exit:
  ret i32 %x
}

define i32 @assumption_is_of_another_merge(i1 noundef %c) {
; UNCHANGED
entry:
  %apart = select i1 %c, ptr @two, ptr @three
  %q = select i1 %c, ptr @one, ptr @two
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr @one, ptr %apart) ]
  br label %loop
loop:
  store i32 1, ptr %q
  %x = load i32, ptr @one
  br i1 false, label %loop, label %exit
exit:
  ret i32 %x
}

define i32 @assumption_is_of_the_first_trip() {
; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  %choice = select i1 %first, ptr @two, ptr @one
  %q = freeze ptr %choice
  store i32 1, ptr %q
  %x = load i32, ptr @one
  br i1 %first, label %latch, label %exit
latch:
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr @one, ptr %q) ]
  br label %loop
exit:
  ret i32 %x
}

; The assumption has its pointers traced, and the store in the loop must be too.
define i32 @assumed_pointer_is_written_in_the_loop() {
; UNCHANGED
entry:
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr @one, ptr @two) ]
  br label %loop
loop:
  store volatile i32 1, ptr @one
  %x = load i32, ptr @one
  br i1 false, label %loop, label %exit
exit:
  ret i32 %x
}
