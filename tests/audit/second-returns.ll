; Each way to say that a call returns twice, and what may have happened by its second return.
; RUN: --passes licm,rle --all-rules
target datalayout = "e-i64:64-n8:16:32:64"

@buffer = global [64 x i8] zeroinitializer
@words = global [64 x i32] zeroinitializer

declare void @anything()
declare i32 @checkpoint(ptr) returns_twice
declare i32 @_setjmp(ptr)
declare noalias nonnull ptr @malloc(i64) nounwind willreturn allocsize(0) memory(inaccessiblemem: readwrite)

define i32 @known_by_its_attribute() {
; UNCHANGED
  %cell = call ptr @malloc(i64 4)
  store i32 1, ptr %cell
  %way = call i32 @checkpoint(ptr @buffer)
  %x = load i32, ptr %cell
  store i32 2, ptr %cell
  call void @anything()
  ret i32 %x
}

define i32 @known_by_its_name() {
; UNCHANGED
  %cell = call ptr @malloc(i64 4)
  store i32 1, ptr %cell
  %way = call i32 @_setjmp(ptr @buffer)
  %x = load i32, ptr %cell
  store i32 2, ptr %cell
  call void @anything()
  ret i32 %x
}

define i32 @address_is_computed_again() {
; UNCHANGED
  %way = call i32 @checkpoint(ptr @buffer)
  %is_again = icmp ne i32 %way, 0
  %i = zext i1 %is_again to i64
  %p = getelementptr i32, ptr @words, i64 %i
  %next = getelementptr i8, ptr %p, i64 4
  %x = load i32, ptr %p
  store i32 2, ptr %next
  call void @anything()
  ret i32 %x
}
