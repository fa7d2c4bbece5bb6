; Each variable index or length is at the edge of what selects and slices allow.
; RUN: --passes sroa --enable-rule small_temporary_as_bytes --verify
target datalayout = "e-p:32:32-i64:64-n8:16:32:64"

declare void @keep(ptr)
declare void @needs_alignment(ptr noundef align 16)
@g = global i32 0

define i32 @offset_wraps_back_inside(i32 noundef %n) {
  ; PRESENT: alloca \[16 x i32\]
  %row = alloca [16 x i32]
  store i32 7, ptr %row
  %far = getelementptr i8, ptr %row, i32 2147483644
  %i = and i32 %n, 15
  %element = getelementptr [536870911 x i32], ptr %far, i32 1, i32 %i
  %v = load i32, ptr %element
  ret i32 %v
}

define i8 @index_steps_out_and_back(i32 noundef %n) {
  ; PRESENT: alloca \[128 x i8\]
  %bytes = alloca [128 x i8]
  store i128 7, ptr %bytes
  %i = and i32 %n, 15
  %element = getelementptr inbounds [64 x [1 x i8]], ptr %bytes, i32 1, i32 %i, i32 -64
  %v = load i8, ptr %element
  ret i8 %v
}

define i8 @field_steps_out_and_back(i32 noundef %n) {
  ; PRESENT: alloca \[128 x i8\]
  %bytes = alloca [128 x i8]
  store i128 7, ptr %bytes
  %i = and i32 %n, 15
  %element = getelementptr inbounds i8, ptr %bytes, i32 %i
  %field = getelementptr inbounds [64 x i8], ptr %element, i32 1, i32 -64
  %v = load i8, ptr %field
  ret i8 %v
}

define void @other_element_is_shared(i1 noundef %c, i32 noundef %n) {
  ; ABSENT: select
entry:
  %row = alloca [4 x i32]
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %which = phi i32 [ 0, %entry ], [ 1, %then ]
  %half = getelementptr i32, ptr %row, i32 2
  %shared = getelementptr i32, ptr %half, i32 %which
  call void @keep(ptr %shared)
  %element = getelementptr inbounds i32, ptr %row, i32 %n
  store i32 1, ptr %element
  ret void
}

define void @shared_through_a_select(i1 noundef %c, i32 noundef %n) {
  ; UNCHANGED
  %row = alloca [4 x i32]
  %shared = select i1 %c, ptr %row, ptr @g
  call void @keep(ptr %shared)
  %element = getelementptr inbounds i32, ptr %row, i32 %n
  store i32 1, ptr %element
  ret void
}

define i8 @index_of_two_bits(i2 noundef %i) {
  ; ABSENT: select
  %bytes = alloca [8 x i8]
  store i64 72623859790382856, ptr %bytes
  %middle = getelementptr i8, ptr %bytes, i32 2
  %element = getelementptr inbounds i8, ptr %middle, i2 %i
  %v = load i8, ptr %element
  ret i8 %v
}

define i64 @no_element_fits(i1 noundef %c, i32 %i) {
entry:
  %short = alloca i32
  %element = getelementptr inbounds i32, ptr %short, i32 %i
  br i1 %c, label %never, label %end
never:
  %v = load i64, ptr %element
  ret i64 %v
end:
  ret i64 0
}

define void @volatile_element(i32 noundef %i) {
  ; PRESENT: store volatile
  %row = alloca [2 x i64]
  %element = getelementptr inbounds nuw i64, ptr %row, i32 %i
  store volatile i64 1, ptr %element
  ret void
}

define i32 @array_moves_to_a_less_aligned_slot(i32 noundef %n) {
  ; PRESENT: load i32, ptr %field, align 2
  %record = alloca [64 x i8], align 16
  %other = alloca i128, align 16
  call void @needs_alignment(ptr %other)
  call void @llvm.memset.p0.i32(ptr %record, i8 1, i32 64, i1 false)
  %odd = getelementptr i8, ptr %record, i32 1
  store volatile i8 2, ptr %odd
  %array = getelementptr i8, ptr %record, i32 2
  %i = and i32 %n, 11
  %indexed = getelementptr inbounds i32, ptr %array, i32 %i
  %field = getelementptr inbounds i8, ptr %indexed, i32 2
  %v = load i32, ptr %field, align 4
  ret i32 %v
}

define i8 @index_is_selected(i1 noundef %c) {
  ; ABSENT: alloca
  %bytes = alloca [32 x i8]
  store i256 513, ptr %bytes
  %i = select i1 %c, i32 1, i32 20
  %element = getelementptr i8, ptr %bytes, i32 %i
  %v = load i8, ptr %element
  ret i8 %v
}

define void @copy_from_the_end(ptr %to, i32 noundef %length) {
  ; ABSENT: memcpy
  %byte = alloca i8
  %end = getelementptr i8, ptr %byte, i32 1
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %end, i32 %length, i1 false)
  ret void
}
