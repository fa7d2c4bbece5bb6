; The rules leave these functions alone only for profit or speed. Changing them would do no harm.
; RUN: --passes sroa,licm --all-rules --verify
target datalayout = "e-i64:64-n8:16:32:64"

@g = global i32 0
@port = global i32 0
@buffer = global [64 x i8] zeroinitializer

declare void @anything()
declare void @show(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
declare i32 @peek(ptr) speculatable nounwind willreturn memory(argmem: read)
declare i32 @setjmp(ptr) returns_twice

define void @rare_call_returns_twice(i1 noundef %rare) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  %seen = load i32, ptr @g
  call void @show(i32 %seen)
  br i1 %rare, label %seldom, label %latch
seldom:
  %way = call i32 @setjmp(ptr @buffer)
  br label %latch
latch:
  br i1 %first, label %loop, label %end
end:
  call void @anything()
  ret void
}

define i32 @speculatable_call_reads(ptr noundef %p, i1 noundef %c) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  br i1 %c, label %read, label %latch
read:
  %seen = call i32 @peek(ptr %p)
  br label %latch
latch:
  %result = phi i32 [ %seen, %read ], [ 0, %loop ]
  br i1 %first, label %loop, label %end
end:
  ret i32 %result
}

define void @volatile_store_may_trap(ptr noalias dead_on_unwind %result, i32 %n) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  store i32 %n, ptr %result
  store volatile i32 1, ptr @port
  br i1 %first, label %loop, label %end
end:
  ret void
}

define ptr @slots_of_calling_conventions(ptr %p) {
  ; ABSENT: early
entry:
  br label %later
later:
  %arguments = alloca inalloca ptr
  %error = alloca swifterror ptr
  store ptr %p, ptr %arguments
  %passed = load ptr, ptr %arguments
  store ptr %passed, ptr %error
  %thrown = load ptr, ptr %error
  ret ptr %thrown
}

define i32 @address_is_not_traced(i1 noundef %c, i1 noundef %rare) {
  ; UNCHANGED
entry:
  br i1 %c, label %outer, label %end
outer:
  %nowhere = phi ptr [ null, %entry ], [ %next, %step ]
  br label %loop
loop:
  %first = phi i1 [ true, %outer ], [ false, %latch ]
  %seen = load i32, ptr %nowhere
  store i32 %seen, ptr %nowhere
  br i1 %rare, label %seldom, label %latch
seldom:
  call void @anything()
  br label %latch
latch:
  br i1 %first, label %loop, label %step
step:
  %next = getelementptr i8, ptr %nowhere, i64 4
  br i1 %rare, label %outer, label %end
end:
  ret i32 0
}
