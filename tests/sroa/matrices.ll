; Several variable indices become one, when that may promote a small array or the fields beside a large one.
; RUN: --passes sroa --verify
target datalayout = "e-i64:64"

define i16 @two_steps(i64 noundef %n, i32 noundef %m) {
; ABSENT: alloca
  %matrix = alloca [2 x [3 x i16]]
  store i96 1234567890123456789012345678, ptr %matrix
  %i = and i64 %n, 1
  %j = and i32 %m, 1
  %row = getelementptr inbounds [3 x i16], ptr %matrix, i64 %i
  %element = getelementptr inbounds i16, ptr %row, i32 %j
  %value = load i16, ptr %element, align 1
  ret i16 %value
}

define i16 @one_step(i64 noundef %n, i32 noundef %m) {
; ABSENT: alloca
  %matrix = alloca [2 x [3 x i16]]
  store i96 1234567890123456789012345678, ptr %matrix
  %i = and i64 %n, 1
  %j = and i32 %m, 1
  %element = getelementptr inbounds [3 x i16], ptr %matrix, i64 %i, i32 %j
  %value = load i16, ptr %element, align 1
  ret i16 %value
}

define i16 @field_between(i64 noundef %n, i32 noundef %m) {
; ABSENT: alloca
  %matrix = alloca [2 x [3 x i16]]
  store i96 1234567890123456789012345678, ptr %matrix
  %i = and i64 %n, 1
  %j = and i32 %m, 1
  %row = getelementptr inbounds [3 x i16], ptr %matrix, i64 %i
  %tail = getelementptr inbounds i8, ptr %row, i64 2
  %element = getelementptr inbounds i16, ptr %tail, i32 %j
  %value = load i16, ptr %element, align 1
  ret i16 %value
}

define i16 @odd_field_between(i64 noundef %n, i32 noundef %m) {
; UNCHANGED
  %matrix = alloca [2 x [3 x i16]]
  store i96 1234567890123456789012345678, ptr %matrix
  %i = and i64 %n, 1
  %j = and i32 %m, 1
  %row = getelementptr inbounds [3 x i16], ptr %matrix, i64 %i
  %tail = getelementptr inbounds i8, ptr %row, i64 1
  %element = getelementptr inbounds i16, ptr %tail, i32 %j
  %value = load i16, ptr %element, align 1
  ret i16 %value
}

define i16 @odd_rows(i64 noundef %n, i32 noundef %m) {
; UNCHANGED
  %matrix = alloca [2 x [3 x i16]]
  store i96 1234567890123456789012345678, ptr %matrix
  %i = and i64 %n, 1
  %j = and i32 %m, 1
  %row = getelementptr inbounds [5 x i8], ptr %matrix, i64 %i
  %element = getelementptr inbounds i16, ptr %row, i32 %j
  %value = load i16, ptr %element, align 1
  ret i16 %value
}

define i16 @large(i64 noundef %n, i32 noundef %m) {
; UNCHANGED
  %matrix = alloca [20 x [3 x i16]]
  store i96 1234567890123456789012345678, ptr %matrix
  %i = and i64 %n, 1
  %j = and i32 %m, 1
  %row = getelementptr inbounds [3 x i16], ptr %matrix, i64 %i
  %element = getelementptr inbounds i16, ptr %row, i32 %j
  %value = load i16, ptr %element, align 1
  ret i16 %value
}

; In these a step without `inbounds` leaves the object, and a later one comes back.
define i16 @row_leaves_the_object(i64 noundef %n, i32 noundef %m) {
; ABSENT: \.flat
  %matrix = alloca [2 x [3 x i16]]
  store i96 1234567890123456789012345678, ptr %matrix
  %i = and i64 %n, 1
  %j = and i32 %m, 1
  %row = getelementptr [64 x i16], ptr %matrix, i64 %i
  %zero = and i32 %m, 0
  %far = getelementptr inbounds i16, ptr %row, i32 %zero
  %back = mul i64 %i, -64
  %element = getelementptr i16, ptr %far, i64 %back
  %value = load i16, ptr %element, align 1
  ret i16 %value
}

define i16 @field_leaves_the_object(i64 noundef %n, i32 noundef %m) {
; ABSENT: \.flat
  %matrix = alloca [2 x [3 x i16]]
  store i96 1234567890123456789012345678, ptr %matrix
  %i = and i64 %n, 1
  %j = and i32 %m, 1
  %row = getelementptr inbounds [3 x i16], ptr %matrix, i64 %i
  %tail = getelementptr i8, ptr %row, i64 128
  %zero = and i32 %m, 0
  %far = getelementptr inbounds i16, ptr %tail, i32 %zero
  %element = getelementptr i8, ptr %far, i64 -128
  %value = load i16, ptr %element, align 1
  ret i16 %value
}

define i16 @column_leaves_the_object(i64 noundef %n, i32 noundef %m) {
; ABSENT: \.flat
  %matrix = alloca [2 x [3 x i16]]
  store i96 1234567890123456789012345678, ptr %matrix
  %i = and i64 %n, 1
  %j = and i32 %m, 1
  %row = getelementptr inbounds [3 x i16], ptr %matrix, i64 %i
  %k = or i32 %j, 64
  %far = getelementptr i16, ptr %row, i32 %k
  %element = getelementptr i8, ptr %far, i64 -128
  %value = load i16, ptr %element, align 1
  ret i16 %value
}

define i32 @fields_beside_a_matrix(i32 noundef %n, i32 noundef %m) {
; PRESENT: alloca \[8 x \[8 x i32\]\]
; PRESENT: add i32 %n, %m
  %record = alloca { i32, [8 x [8 x i32]], i32 }
  %cells = getelementptr inbounds i8, ptr %record, i64 4
  %last = getelementptr inbounds i8, ptr %record, i64 260
  store i32 %n, ptr %record
  store i32 %m, ptr %last
  %i = and i32 %n, 7
  %j = and i32 %m, 7
  %row = getelementptr inbounds [8 x i32], ptr %cells, i32 %i
  %element = getelementptr inbounds i32, ptr %row, i32 %j
  store i32 1, ptr %element
  %corner = load i32, ptr %cells
  %a = load i32, ptr %record
  %z = load i32, ptr %last
  %sum = add i32 %a, %z
  %all = xor i32 %sum, %corner
  ret i32 %all
}
