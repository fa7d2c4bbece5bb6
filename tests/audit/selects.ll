; Selects of addresses that stay, or whose users cannot all be done in one way.
; RUN: --passes sroa
target datalayout = "e-i64:64-n8:16:32:64"

@cell = global ptr null
@g = global [16 x i8] zeroinitializer

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.localescape(...)

define i32 @one_user_branches_and_one_does_not(i1 %c) {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  %either = select i1 %c, ptr %a, ptr %b
  %x = load i32, ptr %either
  store i32 3, ptr %either
  ret i32 %x
}

define i32 @cast_is_of_an_unknown_pointer() {
  %a = alloca i32
  %yes = freeze i1 true
  %nowhere = freeze ptr null
  %cast = bitcast ptr %nowhere to ptr
  store i32 1, ptr %a
  %either = select i1 %yes, ptr %a, ptr %cast
  %x = load i32, ptr %either
  ret i32 %x
}

define i32 @step_needs_no_branch(i1 noundef %c) {
  %a = alloca [2 x i32]
  %b = alloca [2 x i32]
  %kept = alloca i32
  store i64 1, ptr %a
  store i64 2, ptr %b
  %either = select i1 %c, ptr %a, ptr %b
  %field = getelementptr i8, ptr %either, i64 4
  call void (...) @llvm.localescape(ptr %kept)
  %x = load i32, ptr %field
  ret i32 %x
}

define i32 @fill_cannot_have_a_branch(i1 noundef %c) {
; UNCHANGED
  %a = alloca i32
  %b = alloca i32
  %kept = alloca i32
  store i32 1, ptr %a
  %either = select i1 %c, ptr %a, ptr %b
  call void @llvm.memset.p0.i64(ptr %either, i8 2, i64 4, i1 false)
  call void (...) @llvm.localescape(ptr %kept)
  %x = load i32, ptr %a
  ret i32 %x
}

define i32 @merged_address_is_stored(i1 noundef %c) {
; UNCHANGED
  %a = alloca [4 x i32]
  %slot = alloca ptr
  %last = getelementptr i8, ptr %a, i64 12
  store i32 1, ptr %last
  %either = select i1 %c, ptr %a, ptr @g
  store volatile ptr %either, ptr %slot
  %back = load volatile ptr, ptr %slot
  %field = getelementptr i8, ptr %back, i64 12
  store i32 2, ptr %field
  %x = load i32, ptr %last
  ret i32 %x
}

define i32 @merged_address_is_filled(i1 noundef %c) {
; UNCHANGED
  %a = alloca [2 x i32]
  %second = getelementptr i8, ptr %a, i64 4
  %length = freeze i64 8
  store i32 1, ptr %second
  %either = select i1 %c, ptr %a, ptr @g
  store i8 3, ptr %either
  call void @llvm.memset.p0.i64(ptr %either, i8 2, i64 %length, i1 false)
  %x = load i32, ptr %second
  ret i32 %x
}

define i32 @second_merge_gets_out(i1 noundef %c, i1 noundef %d) {
; UNCHANGED
  %a = alloca [2 x i32]
  %second = getelementptr i8, ptr %a, i64 4
  store i32 1, ptr %second
  %either = select i1 %c, ptr %a, ptr @g
  %any = select i1 %d, ptr %either, ptr @g
  store i8 3, ptr %either
  %hidden = freeze ptr %any
  store i64 2, ptr %hidden, align 1
  %x = load i32, ptr %second
  ret i32 %x
}

define i32 @one_arm_is_outside_its_alloca() {
  %a = alloca [2 x i32]
  %yes = freeze i1 true
  %beyond = getelementptr i8, ptr %a, i64 100
  store i32 1, ptr %a
  %either = select i1 %yes, ptr %a, ptr %beyond
  %x = load volatile i32, ptr %either
  ret i32 %x
}

; The access claims an alignment that holds only while the other arm is chosen, or the alloca is whole.
define i32 @second_merge_is_less_aligned(i1 noundef %c, i1 noundef %d) {
  %a = alloca [4 x i32], align 1
  %first = getelementptr i8, ptr %a, i64 1
  %field = getelementptr i8, ptr %a, i64 4
  store i32 1, ptr %first, align 1
  store i32 2, ptr %field, align 1
  %either = select i1 %c, ptr %field, ptr @g
  %any = select i1 %d, ptr %either, ptr @g
  %x = load volatile i32, ptr %any, align 4
  ret i32 %x
}
