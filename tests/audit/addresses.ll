; Steps of zero from other objects, which are no addresses in the alloca. A wrong rule that follows them still ends.
; RUN: --passes sroa --all-rules
target datalayout = "e-i64:64-n8:16:32:64"

@g = global i32 0
@cell = global ptr null

define i16 @step_from_another_object() {
  %a = alloca i64
  %other = getelementptr i8, ptr @g, i64 0
  store i32 1, ptr %a
  store i32 2, ptr %other
  %x = load i16, ptr %a
  ret i16 %x
}

define void @address_is_stored_in_another_object() {
; UNCHANGED
  %a = alloca i32
  %other = getelementptr i8, ptr @cell, i64 0
  store ptr %a, ptr %other
  %back = load ptr, ptr @cell
  store ptr null, ptr @cell
  store i32 1, ptr %a
  store i32 2, ptr %back
  ret void
}

define i1 @field_of_another_object() {
  %a = alloca ptr
  store ptr %a, ptr %a
  %other = getelementptr i8, ptr @cell, i64 0
  %x = load ptr, ptr %other
  %same = icmp eq ptr %x, %a
  ret i1 %same
}

define i32 @row_of_another_object(i1 noundef %c, ptr %out) {
  %m = alloca [2 x [2 x i32]]
  %i = zext i1 %c to i64
  %j = freeze i64 1
  %k = add i64 %i, 0
  %row = getelementptr inbounds [2 x i32], ptr %m, i64 %k
  %element = getelementptr inbounds i32, ptr %row, i64 %j
  %other = getelementptr inbounds i8, ptr %out, i64 0
  %place = getelementptr inbounds i32, ptr %other, i64 %j
  store i32 1, ptr %element
  store i32 2, ptr %place
  %x = load i32, ptr %element
  ret i32 %x
}

define i32 @steps_start_at_two_objects() {
; UNCHANGED
  %one = getelementptr i8, ptr @g, i64 0
  %other = getelementptr i8, ptr @cell, i64 0
  store i32 1, ptr %one
  store ptr null, ptr %other
  %x = load i32, ptr %one
  ret i32 %x
}
