; Each function is rewritten wrongly in its own way, and `check` names the difference.
; RUN: check %s after
; STATUS: 1
; PRESENT: 0 passed .* 0 skipped
; PRESENT: not a proof
target datalayout = "E-i64:64-n32:64"

@counter = global i32 0

; PRESENT: @other_byte_order FAILED: at the return, the result is
define i8 @other_byte_order(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %first = load i8, ptr %slot ; BEFORE
  ; AFTER: %first = trunc i32 %x to i8
  ret i8 %first
}

; PRESENT: @poison_for_undef FAILED: .* undef in BEFORE, but poison in AFTER
define i32 @poison_for_undef() {
  %slot = alloca i32
  %value = load i32, ptr %slot
  ret i32 %value ; BEFORE
  ; AFTER: ret i32 poison
}

; PRESENT: @widened_without_freeze FAILED: .* 7 in BEFORE, but poison in AFTER
; PRESENT: ^    %old = poison
define i8 @widened_without_freeze(i32 %old) {
  ; AFTER: %kept = and i32 %old, -256
  ; AFTER: %merged = or i32 %kept, 7
  ; AFTER: %low = trunc i32 %merged to i8
  ; AFTER: ret i8 %low
  ret i8 7 ; BEFORE
}

; PRESENT: @store_written_back FAILED: AFTER writes byte 0 of @counter
define void @store_written_back() {
  ; AFTER: %old = load i32, ptr @counter
  ; AFTER: store i32 %old, ptr @counter
  ret void
}

; PRESENT: @store_written_back_to_captured_local FAILED: AFTER writes byte 0 of %local
define void @store_written_back_to_captured_local() {
  %local = alloca i32
  store i32 0, ptr %local
  call void @capture(ptr %local)
  ; AFTER: %old = load i32, ptr %local
  ; AFTER: store i32 %old, ptr %local
  ret void
}

; PRESENT: @store_to_dead_local FAILED: .* lifetime is over
define void @store_to_dead_local() {
  %local = alloca i32
  call void @llvm.lifetime.start.p0(ptr %local)
  call void @llvm.lifetime.end.p0(ptr %local)
  ; AFTER: store i32 0, ptr %local
  ret void
}

; PRESENT: @load_speculated FAILED: AFTER has undefined behaviour
define void @load_speculated(ptr align 4 dereferenceable(2) %p) {
  ; AFTER: %unused = load i32, ptr %p, align 4
  ret void
}

; PRESENT: @alignment_raised FAILED: .* misaligned
define i32 @alignment_raised(ptr %p) {
  %value = load i32, ptr %p, align 1 ; BEFORE
  ; AFTER: %value = load i32, ptr %p, align 4
  ret i32 %value
}

; PRESENT: @store_sunk_past_unwinding FAILED: at the unwinding to the caller, @counter
define void @store_sunk_past_unwinding(i32 noundef %x) {
  store i32 %x, ptr @counter ; BEFORE
  call void @may_throw()
  ; AFTER: store i32 %x, ptr @counter
  ret void
}

; PRESENT: @store_sunk_past_reader FAILED: at a call of @capture, %local
define void @store_sunk_past_reader() {
  %local = alloca i32
  store ptr %local, ptr @holder
  store i32 1, ptr %local ; BEFORE
  call void @capture(ptr null)
  ; AFTER: store i32 1, ptr %local
  ret void
}

; PRESENT: @load_hoisted_past_writer FAILED: at the return, the result is
define i32 @load_hoisted_past_writer() {
  %local = alloca i32
  call void @capture(ptr %local)
  ; AFTER: %value = load i32, ptr %local
  call void @capture(ptr null)
  %value = load i32, ptr %local ; BEFORE
  ret i32 %value
}

; PRESENT: @store_sunk_past_release FAILED: at an atomic fence
define void @store_sunk_past_release() {
  store i32 9, ptr @counter ; BEFORE
  fence release
  ; AFTER: store i32 9, ptr @counter
  ret void
}

; PRESENT: @volatile_dropped FAILED: BEFORE comes to a volatile load, but AFTER to the return
define void @volatile_dropped() {
  %local = alloca i32
  %unused = load volatile i32, ptr %local ; BEFORE
  ret void
}

; PRESENT: @arguments_assumed_apart FAILED
define i32 @arguments_assumed_apart(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %value = load i32, ptr %p
  ret i32 %value ; BEFORE
  ; AFTER: ret i32 1
}

; PRESENT: @padding_dropped FAILED
define void @padding_dropped(ptr noalias %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 1, i1 false) ; BEFORE
  ; AFTER: %bits = load i5, ptr %from
  ; AFTER: store i5 %bits, ptr %to
  ret void
}

; PRESENT: @never_finishes FAILED: BEFORE finishes
define void @never_finishes() {
  br label %loop
loop:
  ret void ; BEFORE
  ; AFTER: br label %loop
}

@holder = global ptr null

declare void @capture(ptr)
declare void @may_throw() willreturn memory(none)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
