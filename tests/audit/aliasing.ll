; In each loop something else touches the location, though that is easy to miss.
; RUN: --passes licm --verify
; UNCHANGED
target datalayout = "e-i64:64-n8:16:32:64"

declare void @keep(ptr)
declare void @pure() memory(none) nounwind willreturn
@g = global i32 0
@h = global i32 0
@bytes = global [64 x i8] zeroinitializer, align 16
@escaped = global ptr null

define void @set_second(ptr %first, ptr captures(none) %second) memory(argmem: readwrite) nounwind willreturn {
  store i32 77, ptr %second
  ret void
}

define ptr @same(ptr %p) memory(none) nounwind willreturn {
  ret ptr %p
}

define void @set_escaped() nounwind willreturn {
  %p = load ptr, ptr @escaped
  store i32 77, ptr %p
  ret void
}

define i32 @second_argument() {
entry:
  br label %loop
loop:
  call void @set_second(ptr @h, ptr @g)
  %v = load i32, ptr @g
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}

define void @read_by_a_bundle() {
entry:
  br label %loop
loop:
  store i32 77, ptr @g
  call void @pure() [ "deopt"() ]
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define i32 @scalable_store() {
entry:
  br label %loop
loop:
  store volatile <vscale x 4 x i32> zeroinitializer, ptr @bytes
  %v = load i32, ptr getelementptr (i8, ptr @bytes, i64 4)
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}

define i8 @two_variable_indices() {
entry:
  %zero = and i64 5, 0
  %one = add i64 %zero, 1
  %at = getelementptr inbounds [4 x i8], ptr @bytes, i64 %zero, i64 %one
  br label %loop
loop:
  store i8 77, ptr %at
  %v = load i8, ptr getelementptr (i8, ptr @bytes, i64 1)
  br i1 false, label %loop, label %exit
exit:
  ret i8 %v
}

define i32 @after_an_acquire() {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %flag = load atomic i32, ptr @h acquire, align 4
  %v = load i32, ptr @g
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @volatile_and_unordered() {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %v = load atomic volatile i32, ptr @g unordered, align 4
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @given_back_by_a_call() {
entry:
  %local = alloca i32
  store i32 1, ptr %local
  %alias = call ptr @same(ptr %local)
  store ptr %alias, ptr @escaped
  br label %loop
loop:
  call void @set_escaped()
  %v = load i32, ptr %local
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @captured_by_the_last_round() {
entry:
  %local = alloca i32
  store ptr @g, ptr @escaped
  br label %outer
outer:
  %again = phi i1 [ true, %entry ], [ false, %latch ]
  store i32 1, ptr %local
  br label %loop
loop:
  call void @set_escaped()
  %v = load i32, ptr %local
  br i1 false, label %loop, label %after
after:
  store ptr %local, ptr @escaped
  br label %latch
latch:
  br i1 %again, label %outer, label %exit
exit:
  ret i32 %v
}
