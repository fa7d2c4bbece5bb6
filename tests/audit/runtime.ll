; What a device, the runtime behind a bundle or a second return may do to an object that looks private.
; RUN: --passes sroa,licm --all-rules
target datalayout = "e-i64:64-n8:16:32:64"

@g = global i32 0
@buffer = global [64 x i8] zeroinitializer
@bytes = private constant [128 x i8] zeroinitializer

declare noalias nonnull ptr @allocate()
declare void @anything()
declare void @nothing() nounwind willreturn memory(none)
declare void @keeps_nothing(ptr captures(none))
declare void @jumps_away(i32, i32, i32, i32) nounwind
declare i32 @setjmp(ptr) returns_twice
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i32 @device_is_given_the_own_address() {
; UNCHANGED
  %object = call ptr @allocate()
  %field = getelementptr i8, ptr %object, i64 8
  store volatile ptr %object, ptr %object
  store i32 1, ptr %field
  call void @anything()
  call void @anything()
  %x = load i32, ptr %field
  ret i32 %x
}

define i32 @volatile_copy_onto_itself() {
; PRESENT: memcpy
  %a = alloca i32
  store i32 1, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %a, i64 4, i1 true)
  %x = load i32, ptr %a
  ret i32 %x
}

define i8 @table_is_filled_by_a_volatile_copy(i7 %i) {
; UNCHANGED
  %t = alloca [128 x i8], align 1
  %wide = zext i7 %i to i64
  %p = getelementptr i8, ptr %t, i64 %wide
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr @bytes, i64 128, i1 true)
  %x = load i8, ptr %p
  ret i8 %x
}

define i32 @unknown_bundle_may_write() {
; UNCHANGED
  store i32 1, ptr @g
  call void @nothing() [ "runtime"() ]
  %x = load i32, ptr @g
  ret i32 %x
}

define i32 @operand_of_a_bundle_is_no_argument() {
; UNCHANGED
  %a = alloca i32
  call void @keeps_nothing(ptr @g) [ "runtime"(ptr %a) ]
  store i32 1, ptr %a
  call void @anything()
  %x = load i32, ptr %a
  ret i32 %x
}

define i32 @operand_of_a_bundle_is_not_filled() {
; UNCHANGED
  %a = alloca i32
  store i32 1, ptr %a
  call void @llvm.memset.p0.i64(ptr @g, i8 2, i64 4, i1 false) [ "runtime"(ptr %a) ]
  %x = load i32, ptr %a
  ret i32 %x
}

define i32 @operand_of_a_bundle_is_not_filled_to_its_end(i1 noundef %c) {
; UNCHANGED
  %a = alloca [2 x i32]
  %second = getelementptr i8, ptr %a, i64 4
  %length = select i1 %c, i64 8, i64 16
  store i32 1, ptr %a
  call void @llvm.memset.p0.i64(ptr @buffer, i8 2, i64 %length, i1 false) [ "runtime"(ptr %second) ]
  %x = load i32, ptr %a
  ret i32 %x
}

define void @fourth_argument_is_no_flag(ptr noalias dead_on_unwind %result, i32 noundef %n) {
; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  store i32 %n, ptr %result
  call void @jumps_away(i32 1, i32 1, i32 1, i32 1)
  br i1 %first, label %loop, label %exit
exit:
  ret void
}

define i32 @second_return_sees_an_earlier_object() {
; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %mark ]
  %a = alloca i32
  %number = zext i1 %first to i32
  store volatile i32 %number, ptr @g
  store i32 %number, ptr %a
  br i1 %first, label %mark, label %exit
mark:
  %way = call i32 @setjmp(ptr @buffer)
  %is_first = icmp eq i32 %way, 0
  br i1 %is_first, label %loop, label %again
again:
  call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr %a, i64 4, i1 false)
  ret i32 1
exit:
  call void @anything()
  ret i32 0
}
