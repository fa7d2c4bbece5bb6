; mem2reg takes an alloca only if it is loaded and stored whole, as one type.
; RUN: --passes mem2reg --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @take(ptr)

define i32 @address_in_a_promoted_slot(i32 %x) {
; ABSENT: alloca
  %value = alloca i32
  %pointer = alloca ptr
  store ptr %value, ptr %pointer
  %p = load ptr, ptr %pointer
  store i32 %x, ptr %p
  %v = load i32, ptr %value
  ret i32 %v
}

define i32 @hints_and_atomics(i32 %x) {
; ABSENT: alloca|call
  %slot = alloca i32
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %slot) ]
  store atomic i32 %x, ptr %slot seq_cst, align 4
  %v = load atomic i32, ptr %slot seq_cst, align 4
  ret i32 %v
}

define <vscale x 4 x i32> @scalable(<vscale x 4 x i32> %x) {
; ABSENT: alloca
  %slot = alloca <vscale x 4 x i32>
  store <vscale x 4 x i32> %x, ptr %slot
  %v = load <vscale x 4 x i32>, ptr %slot
  ret <vscale x 4 x i32> %v
}

define i32 @passed(i32 %x) {
; UNCHANGED
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @take(ptr %slot)
  %v = load i32, ptr %slot
  ret i32 %v
}

define void @stored(ptr %out) {
; UNCHANGED
  %slot = alloca ptr
  store ptr %slot, ptr %out
  ret void
}

define i32 @volatile_load(i32 %x) {
; UNCHANGED
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load volatile i32, ptr %slot
  ret i32 %v
}

define void @volatile_store(i32 %x) {
; UNCHANGED
  %slot = alloca i32
  store volatile i32 %x, ptr %slot
  ret void
}

define float @two_types(i32 %x) {
; UNCHANGED
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load float, ptr %slot
  ret float %v
}

define i32 @outside_the_entry(i32 %x) {
; UNCHANGED
entry:
  br label %next
next:
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  ret i32 %v
}
