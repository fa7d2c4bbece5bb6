; Promotions and hoists whose plans go wrong if a part of them is missing.
; RUN: --passes licm --all-rules
target datalayout = "e-i64:64-n8:16:32:64"

@g = global i32 0
@bytes = global [16 x i8] zeroinitializer, align 8

declare void @anything()
declare void @may_throw() memory(none)
declare i32 @pure(i32) speculatable nounwind willreturn memory(none)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @one_location_is_only_overwritten(ptr noalias %p) {
entry:
  %a = alloca i32
  br label %loop
loop:
  store i32 1, ptr %a
  %fresh = freeze i1 false
  br label %inner
inner:
  br i1 %fresh, label %inner, label %latch
latch:
  store i32 2, ptr %p
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @one_location_is_stored_in_both_arms(ptr noalias %p, i1 noundef %c) {
entry:
  br label %loop
loop:
  store i32 1, ptr @g
  br i1 %c, label %left, label %right
left:
  store i32 2, ptr %p
  br label %latch
right:
  store i32 3, ptr %p
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

; Only runs in which the call does not come back are defined, and they never make the aligned store.
define void @last_store_claims_more_alignment() {
entry:
  %p = getelementptr i8, ptr @bytes, i64 1
  %yes = freeze i1 true
  br label %loop
loop:
  br i1 %yes, label %rare, label %latch
rare:
  store i32 1, ptr %p, align 1
  call void @anything()
  br label %latch
latch:
  store i32 2, ptr %p, align 4
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define i32 @two_loops_need_a_flag(i1 noundef %c, ptr %p) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %rare, label %inner.latch
rare:
  %x = load i32, ptr @g
  store i32 1, ptr @g
  call void @anything()
  br label %inner.latch
inner.latch:
  br i1 false, label %inner, label %latch
latch:
  br i1 false, label %outer, label %exit
exit:
  ret i32 0
}

define void @two_loops_need_a_flag_and_no_load(i1 noundef %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %rare, label %inner.latch
rare:
  store i32 1, ptr @g
  call void @anything()
  br label %inner.latch
inner.latch:
  br i1 false, label %inner, label %latch
latch:
  br i1 false, label %outer, label %exit
exit:
  ret void
}

define void @call_promises_a_defined_argument() {
entry:
  br label %loop
loop:
  br i1 false, label %then, label %latch
then:
  %x = call noundef i32 @pure(i32 noundef poison)
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @increments() {
; UNCHANGED
  %old = load i32, ptr @g
  %new = add i32 %old, 1
  store i32 %new, ptr @g
  ret void
}

define i32 @inner_loop_calls_the_writer() {
; UNCHANGED
entry:
  br label %outer
outer:
  br label %inner
inner:
  call void @increments()
  br i1 false, label %inner, label %latch
latch:
  %x = load i32, ptr @g
  br i1 false, label %outer, label %exit
exit:
  ret i32 %x
}

define void @another_lifetime_starts() {
entry:
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  br label %loop
loop:
  br i1 false, label %then, label %latch
then:
  store i32 1, ptr %a
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @empty_fill_follows_the_end() {
entry:
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 0, i1 false)
  br label %loop
loop:
  br i1 false, label %then, label %latch
then:
  store i32 1, ptr %a
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}
