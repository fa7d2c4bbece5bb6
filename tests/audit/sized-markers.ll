; Before LLVM 22 a lifetime marker has a size, and may name any pointer.
; RUN: --passes mem2reg,licm
target datalayout = "e-i64:64-n8:16:32:64"

declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)
declare void @llvm.assume(i1)

define i32 @marker_of_any_size_forgets() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(i64 -1, ptr %a)
  store i32 poison, ptr %a
  call void @llvm.lifetime.end.p0(i64 -1, ptr %a)
  call void @llvm.lifetime.start.p0(i64 -1, ptr %a)
  %x = load i32, ptr %a
  ret i32 %x
}

define i32 @marker_of_full_size_forgets() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  store i32 poison, ptr %a
  call void @llvm.lifetime.end.p0(i64 4, ptr %a)
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  %x = load i32, ptr %a
  ret i32 %x
}

define void @marker_may_start_another_alloca(i1 noundef %c) {
; UNCHANGED
entry:
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  call void @llvm.lifetime.end.p0(i64 4, ptr %a)
  %either = select i1 %c, ptr %a, ptr %b
  call void @llvm.lifetime.start.p0(i64 4, ptr %either)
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

define i32 @marker_on_a_cast_forgets() {
; PRESENT: ret i32 undef
  %a = alloca i32
  %cast = getelementptr i8, ptr %a, i64 0
  call void @llvm.lifetime.start.p0(i64 4, ptr %cast)
  store i32 poison, ptr %a
  call void @llvm.lifetime.end.p0(i64 4, ptr %cast)
  call void @llvm.lifetime.start.p0(i64 4, ptr %cast)
  %x = load i32, ptr %a
  ret i32 %x
}

; The marker is on a cast of another alloca, and the assumption starts no lifetime.
define i32 @other_hints_forget_nothing() {
  %a = alloca i32
  %b = alloca i32
  %cast = getelementptr i8, ptr %a, i64 0
  %other = getelementptr i8, ptr %b, i64 0
  store i32 1, ptr %a
  call void @llvm.lifetime.start.p0(i64 4, ptr %other)
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %cast) ]
  %x = load i32, ptr %a
  ret i32 %x
}

define i64 @marker_on_a_cast_covers_half() {
; PRESENT: ret i64 -1
  %a = alloca i64
  %cast = getelementptr i8, ptr %a, i64 0
  call void @llvm.lifetime.start.p0(i64 8, ptr %cast)
  store i64 -1, ptr %a
  call void @llvm.lifetime.start.p0(i64 4, ptr %cast)
  %x = load i64, ptr %a
  ret i64 %x
}
