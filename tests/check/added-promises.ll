; AFTER may promise only what is true of every run of BEFORE, and must start from the same variables.
; RUN: check %s after
; STATUS: 1
; PRESENT: 1 passed .* 0 skipped
target datalayout = "e-i64:64"

; PRESENT: @seed FAILED: from byte 0 it starts as 01 .* in BEFORE, but as 02
@seed = global i32 1 ; BEFORE
; AFTER: @seed = global i32 2

; PRESENT: @restricted FAILED: .* a broken promise of noalias
define i32 @restricted(ptr %p, ptr %q) { ; BEFORE
; AFTER: define i32 @restricted(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  %value = load i32, ptr %q
  ret i32 %value
}

; PRESENT: @said_to_read FAILED: .* a memory attribute rules out
define void @said_to_read(ptr %p) { ; BEFORE
; AFTER: define void @said_to_read(ptr %p) memory(read) {
  store i32 1, ptr %p
  ret void
}

; PRESENT: @said_to_let_go FAILED: .* a broken promise of captures
define ptr @said_to_let_go(ptr %p) { ; BEFORE
; AFTER: define ptr @said_to_let_go(ptr captures(none) %p) {
  ret ptr %p
}

; PRESENT: @thawed FAILED: .* but (poison|undef) in AFTER
define i32 @thawed(i32 %x) {
  %y = freeze i32 %x ; BEFORE
  ; AFTER: %y = add i32 %x, 0
  ret i32 %y
}

; ABSENT: @truly_only_reads
define i32 @truly_only_reads(ptr %p) { ; BEFORE
; AFTER: define i32 @truly_only_reads(ptr captures(none) %p) memory(argmem: read) {
  %value = load i32, ptr %p
  ret i32 %value
}
