; Memory that was promised to be there, and has been freed by the time that a load could be added.
; RUN: --passes sroa,licm
target datalayout = "e-i64:64-n8:16:32:64"

@g = global i32 0

declare void @free(ptr) nounwind willreturn nosync memory(argmem: readwrite, inaccessiblemem: readwrite)
declare noalias ptr @allocate() nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare i8 @llvm.coro.suspend(token, i1)
declare ptr @llvm.stacksave()
declare void @llvm.stackrestore(ptr)

define void @freed_on_the_last_trip(ptr align 4 dereferenceable(4) %p) {
; UNCHANGED
entry:
  br label %outer
outer:
  %first = phi i1 [ true, %entry ], [ false, %outer.latch ]
  br label %loop
loop:
  br i1 false, label %then, label %latch
then:
  %x = load i32, ptr %p
  br label %latch
latch:
  br i1 false, label %loop, label %outer.latch
outer.latch:
  call void @free(ptr %p)
  br i1 %first, label %outer, label %exit
exit:
  ret void
}

define i32 @freed_later_in_the_header(ptr align 4 dereferenceable(4) %p) {
entry:
  %a = alloca i32
  %no = freeze i1 false
  store i32 1, ptr %a
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  %either = select i1 %no, ptr %p, ptr %a
  %x = load i32, ptr %either
  call void @free(ptr %p)
  br label %latch
latch:
  br i1 %first, label %loop, label %exit
exit:
  ret i32 %x
}

; `nofree` speaks only of what was there before the call.
define void @own_allocation_is_freed() nofree nosync {
; UNCHANGED
entry:
  %p = call nonnull align 4 dereferenceable(4) ptr @allocate()
  call void @free(ptr %p)
  br label %loop
loop:
  br i1 false, label %then, label %latch
then:
  %x = load i32, ptr %p
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @function_only_does_not_synchronise(ptr align 4 dereferenceable(4) %p) nosync {
; UNCHANGED
entry:
  call void @free(ptr %p)
  br label %loop
loop:
  br i1 false, label %then, label %latch
then:
  %x = load i32, ptr %p
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @function_only_does_not_free(ptr align 4 dereferenceable(4) %p) nofree {
; UNCHANGED
entry:
  fence seq_cst
  %old = atomicrmw add ptr @g, i32 1 seq_cst
  %older = atomicrmw add ptr @g, i32 1 seq_cst
  %oldest = atomicrmw add ptr @g, i32 1 seq_cst
  br label %loop
loop:
  br i1 false, label %then, label %latch
then:
  %x = load i32, ptr %p
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @caller_frees_at_a_suspension(ptr align 4 dereferenceable(4) %p) nofree nosync presplitcoroutine {
; UNCHANGED
entry:
  %one = call i8 @llvm.coro.suspend(token none, i1 false)
  %two = call i8 @llvm.coro.suspend(token none, i1 false)
  %three = call i8 @llvm.coro.suspend(token none, i1 false)
  br label %loop
loop:
  br i1 false, label %then, label %latch
then:
  %x = load i32, ptr %p
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @releases(ptr %p) memory(argmem: readwrite, inaccessiblemem: readwrite) {
; UNCHANGED
  call void @free(ptr %p)
  ret void
}

; The body shows that the callee returns, and not that it frees nothing.
define void @callee_that_returns_may_free(ptr align 4 dereferenceable(4) %p, ptr noalias %other, ptr %q) {
entry:
  call void @releases(ptr %p)
  br label %loop
loop:
  call void @releases(ptr %other)
  %y = load i32, ptr %q
  br i1 false, label %then, label %latch
then:
  %x = load i32, ptr %p
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @stack_is_restored_in_the_loop() {
; UNCHANGED
entry:
  %stack = call ptr @llvm.stacksave()
  br label %block
block:
  %p = alloca i32
  br label %loop
loop:
  store i32 1, ptr %p
  call void @llvm.stackrestore(ptr %stack)
  br i1 false, label %loop, label %exit
exit:
  ret void
}
