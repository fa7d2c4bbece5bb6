; Some allocas and calls must stay where they are, or keep a mark that says where their bytes go.
; RUN: --verify
; RUN: --verify --all-rules
target datalayout = "e-m:e-p270:32:32-p271:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @look(ptr)

define void @pieces_stay_outside_the_frame() presplitcoroutine {
; COUNT: 2 alloca i32, align \d, !coro.outside.frame
  %pair = alloca { i32, i32 }, !coro.outside.frame !0
  %second = getelementptr inbounds i8, ptr %pair, i64 4
  store volatile i32 1, ptr %pair
  store volatile i32 2, ptr %second
  ret void
}

define i32 @store_through_select_before_localescape(i1 %c) {
; ABSENT: \bbr\b
  %shared = alloca i32
  %a = alloca i32
  %b = alloca i32
  store i32 0, ptr %a
  %p = select i1 %c, ptr %a, ptr %b
  store i32 1, ptr %p
  call void (...) @llvm.localescape(ptr %shared)
  %r = load i32, ptr %a
  ret i32 %r
}

define i32 @short_copy_before_localescape(ptr %from, i64 %length) {
; ABSENT: switch
  %shared = alloca i32
  %a = alloca i32
  store i32 0, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 %length, i1 false)
  call void (...) @llvm.localescape(ptr %shared)
  %r = load i32, ptr %a
  ret i32 %r
}

define i32 @later_alloca_stays_static(i1 %c) {
; IN: @later_alloca_stays_static %entry
; PRESENT: %late = alloca
; PRESENT: br i1
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 0, ptr %a
  %p = select i1 %c, ptr %a, ptr %b
  store i32 1, ptr %p
  %late = alloca i32
  call void @look(ptr %late)
  %r = load i32, ptr %a
  ret i32 %r
}

; A volatile load may change the bytes that it reads.
define i32 @volatile_read_is_a_write() {
; COUNT: 2 load
  %a = alloca i32
  store i32 1, ptr %a
  %first = load volatile i32, ptr %a
  %second = load i32, ptr %a
  ret i32 %second
}

; Both arms could be loaded only if the promise about %p still held.
define i32 @select_of_freed_reference(ptr align 4 dereferenceable(4) %p, i1 %c) {
; PRESENT: br i1
  %a = alloca i32
  store i32 1, ptr %a
  call void @look(ptr %p)
  %chosen = select i1 %c, ptr %a, ptr %p
  %r = load i32, ptr %chosen
  ret i32 %r
}

define i32 @select_of_fresh_reference(ptr align 4 dereferenceable(4) %p, i1 %c) {
; ABSENT: br i1|alloca
  %a = alloca i32
  store i32 1, ptr %a
  %chosen = select i1 %c, ptr %a, ptr %p
  %r = load i32, ptr %chosen
  call void @look(ptr %p)
  ret i32 %r
}

!0 = !{}
