; Accesses that must not be cut, or that have no bytes to cut.
; RUN: --passes sroa
target datalayout = "e-i64:64-n8:16:32:64"

@g = global [256 x i8] zeroinitializer

declare void @reads(ptr captures(none) readonly) nounwind willreturn
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)

define i8 @count_reads_as_negative() {
; UNCHANGED
  %a = alloca i8, i8 -56
  %p = getelementptr i8, ptr %a, i64 8
  store i8 1, ptr %p
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @length_reads_as_negative() {
; UNCHANGED
  %a = alloca [200 x i8]
  %p = getelementptr i8, ptr %a, i64 8
  store i8 1, ptr %p
  call void @llvm.memset.p0.i8(ptr %a, i8 2, i8 -56, i1 false)
  %x = load i8, ptr %p
  ret i8 %x
}

define float @copy_is_stored_outside(ptr %in, ptr %out) {
  %a = alloca { float, float }
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %in, i64 8, i1 false)
  %x = load float, ptr %a
  %both = load i64, ptr %a
  store i64 %both, ptr %out
  ret float %x
}

define i8 @volatile_integer_encloses_a_field() {
; UNCHANGED
  %a = alloca i32
  store volatile i32 258, ptr %a
  %x = load i8, ptr %a
  ret i8 %x
}

define i12 @odd_integer_encloses_a_field(i12 %n) {
  %a = alloca i16
  store i12 %n, ptr %a
  %low = load i8, ptr %a
  store i8 %low, ptr @g
  %x = load i12, ptr %a
  ret i12 %x
}

define i32 @cut_would_follow_a_copy_into_a_field(double %d) {
  %a = alloca double
  %b = alloca { i32, i32 }
  store volatile double %d, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  %x = load i32, ptr %b
  ret i32 %x
}

; The first copy ends inside the double, and nothing else in its alloca does.
define double @cut_between_copies_would_divide_a_field(ptr %in) {
  %a = alloca double
  %b = alloca [2 x float]
  %second = getelementptr i8, ptr %b, i64 4
  store float 1.0, ptr %b
  store float 2.0, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 8, i1 false)
  %x = load volatile double, ptr %a
  ret double %x
}

define i32 @copies_do_nothing(ptr %in) {
  %a = alloca [2 x i32]
  %beyond = getelementptr i8, ptr %a, i64 8
  %middle = getelementptr i8, ptr %a, i64 2
  store i32 1, ptr %a
  call void @llvm.memset.p0.i64(ptr %middle, i8 2, i64 0, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %beyond, ptr %in, i64 0, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %a, i64 8, i1 false)
  %x = load i32, ptr %a
  ret i32 %x
}

define i32 @copy_hangs_over_one_end(i1 noundef %c) {
entry:
  %a = alloca i32
  %b = alloca i64
  store i32 1, ptr %a
  store i64 2, ptr %b
  br i1 %c, label %copy, label %exit
copy:
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 8, i1 false)
  store i64 3, ptr %a
  br label %exit
exit:
  %x = load i32, ptr %a
  ret i32 %x
}

define i32 @variable_copy_between_two_sizes(i1 noundef %c) {
; UNCHANGED
  %a = alloca [64 x i8]
  %b = alloca [32 x i8]
  %length = select i1 %c, i64 4, i64 8
  %field = getelementptr i8, ptr %a, i64 40
  store i32 1, ptr %field
  store i32 2, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 %length, i1 false)
  %x = load i32, ptr %a
  ret i32 %x
}

define i8 @array_has_too_many_leaves() {
; UNCHANGED
  %a = alloca [1025 x i8]
  %p = getelementptr i8, ptr %a, i64 8
  store [1025 x i8] zeroinitializer, ptr %a
  %x = load i8, ptr %p
  ret i8 %x
}

define <2 x i32> @store_is_part_of_a_lane(<2 x i32> %v) {
  %a = alloca <2 x i32>
  store <2 x i32> %v, ptr %a
  store i8 1, ptr %a
  %x = load <2 x i32>, ptr %a
  ret <2 x i32> %x
}

define <2 x i32> @fill_is_part_of_a_lane(<2 x i32> %v) {
  %a = alloca <2 x i32>
  %p = getelementptr i8, ptr %a, i64 3
  store <2 x i32> %v, ptr %a
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 2, i1 false)
  %x = load <2 x i32>, ptr %a
  ret <2 x i32> %x
}

define i32 @lanes_may_change_their_bits() {
  %a = alloca i32
  store i32 2080472065, ptr %a
  %halves = load <2 x half>, ptr %a
  %x = load i32, ptr %a
  ret i32 %x
}

define i8 @load_leaves_the_padding_alone() {
  %a = alloca { i8, i32 }
  %padding = getelementptr i8, ptr %a, i64 1
  store i64 -1, ptr %a
  %whole = load { i8, i32 }, ptr %a
  %x = load i8, ptr %padding
  ret i8 %x
}

define i32 @other_accesses_have_no_shadow() {
  %a = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr @g
  call void @reads(ptr %a)
  %x = load i32, ptr %a
  %y = load i32, ptr @g
  %sum = add i32 %x, %y
  ret i32 %sum
}

; The index is at most zero, and its product with the stride wraps round to the second element.
define i32 @negative_index_wraps(i1 noundef %c) {
entry:
  %a = alloca [2 x i32]
  %second = getelementptr i8, ptr %a, i64 4
  store i32 1, ptr %a
  store i32 2, ptr %second
  br i1 %c, label %far, label %join
far:
  br label %join
join:
  %i = phi i64 [ 0, %entry ], [ -4611686018427387903, %far ]
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  ret i32 %x
}
