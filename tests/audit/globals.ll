; Internal globals that something else does reach, though their own loads and stores do not show it.
; RUN: --passes rle --all-rules
target datalayout = "e-i64:64-n8:16:32:64"

@stored = internal global i32 0
@offset = internal global [2 x i32] zeroinitializer
@named = internal global i32 0
@name = constant ptr @named
@public = global i32 0
@deep = internal global i32 0
@called_back = internal global i32 0
@shared = internal global i32 0
@spared = internal global i32 0

declare void @anything()

define i32 @address_is_stored() {
; UNCHANGED
  %slot = alloca <1 x ptr>
  store ptr @stored, ptr %slot
  %lanes = load <1 x ptr>, ptr %slot
  %p = extractelement <1 x ptr> %lanes, i32 0
  store i32 1, ptr @stored
  store i32 2, ptr %p
  %x = load i32, ptr @stored
  ret i32 %x
}

define i32 @address_of_a_field_is_taken() {
; UNCHANGED
  %field = getelementptr i8, ptr @offset, i64 4
  %p = freeze ptr %field
  store i32 1, ptr %field
  store i32 2, ptr %p
  %x = load i32, ptr %field
  ret i32 %x
}

define i32 @initialiser_names_it() {
; UNCHANGED
  %p = load ptr, ptr @name
  store i32 1, ptr @named
  store i32 2, ptr %p
  %x = load i32, ptr @named
  ret i32 %x
}

define i32 @other_modules_can_name_it(ptr %p) {
; UNCHANGED
  store i32 1, ptr @public
  store i32 2, ptr %p
  %x = load i32, ptr @public
  ret i32 %x
}

define void @writes_deep() {
; UNCHANGED
  store i32 2, ptr @deep
  ret void
}

define void @calls_the_writer() {
; UNCHANGED
  call void @writes_deep()
  ret void
}

define i32 @written_two_calls_down() {
; UNCHANGED
  store i32 1, ptr @deep
  store i32 1, ptr @spared
  call void @calls_the_writer()
  %x = load i32, ptr @deep
  ret i32 %x
}

define void @calls_unknown_code() {
; UNCHANGED
  call void @anything()
  ret void
}

define void @calls_the_caller() {
; UNCHANGED
  call void @calls_unknown_code()
  ret void
}

define i32 @unknown_code_calls_back() {
; UNCHANGED
  store i32 1, ptr @called_back
  call void @calls_the_caller()
  %x = load i32, ptr @called_back
  ret i32 %x
}

define void @synchronises() {
; UNCHANGED
  fence seq_cst
  ret void
}

define i32 @another_thread_writes_it() {
; UNCHANGED
  store i32 1, ptr @shared
  call void @synchronises()
  %x = load i32, ptr @shared
  ret i32 %x
}
