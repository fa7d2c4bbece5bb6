; Ways in which an address, or the bytes behind it, get out of sight.
; RUN: --passes dse,rle --all-rules
target datalayout = "e-i64:64-n8:16:32:64"

@cell = global ptr null
@g = global i32 0

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define ptr @keeps(ptr %p) {
; UNCHANGED
  store ptr %p, ptr @cell
  ret ptr null
}

define i32 @kept_by_a_call_that_gives_a_pointer() {
; UNCHANGED
  %a = alloca i32
  %unused = call ptr @keeps(ptr %a)
  %back = load ptr, ptr @cell
  store ptr null, ptr @cell
  store i32 1, ptr %a
  store i32 2, ptr %back
  %x = load i32, ptr %a
  ret i32 %x
}

define i32 @own_address_is_copied_out() {
; UNCHANGED
  %a = alloca { ptr, i32 }
  %b = alloca ptr
  %field = getelementptr i8, ptr %a, i64 8
  store ptr %field, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  %back = load ptr, ptr %b
  store i32 1, ptr %field
  store i32 2, ptr %back
  %x = load i32, ptr %field
  ret i32 %x
}

define i32 @own_address_is_loaded_as_a_number() {
; UNCHANGED
  %a = alloca { ptr, i32 }
  %field = getelementptr i8, ptr %a, i64 8
  store ptr %field, ptr %a
  %number = load i64, ptr %a
  %back = inttoptr i64 %number to ptr
  store i32 1, ptr %field
  store i32 2, ptr %back
  %x = load i32, ptr %field
  ret i32 %x
}

define void @copies_out(ptr captures(none) %from) {
; UNCHANGED
  %p = load ptr, ptr %from
  store ptr %p, ptr @cell
  ret void
}

define i32 @own_address_is_read_by_a_callee() {
; UNCHANGED
  %a = alloca { ptr, i32 }
  %field = getelementptr i8, ptr %a, i64 8
  store ptr %field, ptr %a
  call void @copies_out(ptr %a)
  %back = load ptr, ptr @cell
  store ptr null, ptr @cell
  store i32 1, ptr %field
  store i32 2, ptr %back
  %x = load i32, ptr %field
  ret i32 %x
}

define i32 @unordered_load_reads() {
; UNCHANGED
  store i32 1, ptr @g
  %x = load atomic i32, ptr @g unordered, align 4
  store i32 2, ptr @g
  ret i32 %x
}

define i32 @written_between_two_loops() {
entry:
  br label %first
first:
  %x = load i32, ptr @g
  br i1 false, label %first, label %between
between:
  store i32 2, ptr @g
  br label %second
second:
  %y = load i32, ptr @g
  br i1 false, label %second, label %exit
exit:
  %sum = add i32 %x, %y
  ret i32 %sum
}

define void @store_is_to_one_of_two_objects(i1 noundef %c) {
; UNCHANGED
  %either = select i1 %c, ptr @g, ptr @cell
  store i32 1, ptr %either
  ret void
}

declare i32 @takes_a_copy(ptr byval(i32) readnone) nounwind willreturn memory(none)

define i32 @caller_copies_a_byval_argument() {
; UNCHANGED
  %a = alloca i32
  store i32 1, ptr %a
  %x = call i32 @takes_a_copy(ptr byval(i32) %a)
  ret i32 %x
}
