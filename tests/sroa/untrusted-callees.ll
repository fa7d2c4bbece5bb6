; Each callee does nothing, but its body may not be the one that runs, or all that runs. So no store is forwarded.
; RUN: --passes sroa --verify
target datalayout = "e-i64:64"

$shared = comdat any

define weak void @weak(ptr %p) {
  ret void
}

define weak_odr void @weak_odr(ptr %p) {
  ret void
}

define linkonce void @linkonce(ptr %p) {
  ret void
}

define linkonce_odr void @linkonce_odr(ptr %p) {
  ret void
}

define available_externally void @available(ptr %p) {
  ret void
}

define void @interposable(ptr %p) {
  ret void
}

define dso_local void @in_comdat(ptr %p) comdat($shared) {
  ret void
}

define dso_local void @nobuiltin(ptr %p) nobuiltin {
  ret void
}

define dso_local void @optnone(ptr %p) noinline optnone {
  ret void
}

define dso_local void @naked(ptr %p) naked {
  ret void
}

define dso_local void @twice(ptr %p) returns_twice {
  ret void
}

define dso_local void @coroutine(ptr %p) presplitcoroutine {
  ret void
}

define dso_local void @prologue(ptr %p) prologue i8 144 {
  ret void
}

define dso_local void @instrumented(ptr %p) "instrument-function-entry"="mcount" {
  ret void
}

define internal void @variadic(ptr %p, ...) {
  ret void
}

define dso_local void @exact(ptr %p) {
  ret void
}

@other_name = weak alias void (ptr), ptr @exact

define i32 @calls_weak() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @weak(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_weak_odr() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @weak_odr(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_linkonce() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @linkonce(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_linkonce_odr() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @linkonce_odr(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_available() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @available(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_interposable() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @interposable(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_in_comdat() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @in_comdat(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_nobuiltin() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @nobuiltin(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_optnone() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @optnone(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_naked() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @naked(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_twice() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @twice(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_coroutine() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @coroutine(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_prologue() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @prologue(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_instrumented() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @instrumented(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_variadic() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void (ptr, ...) @variadic(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_other_type() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @exact(ptr %slot, i32 0)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_bundle() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @exact(ptr %slot) [ "unknown"() ]
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_alias() {
; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @other_name(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @calls_exact() {
; PRESENT: ret i32 1
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @exact(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
