; A pointer without a stable integer form never passes through an integer.
; RUN: --passes sroa --verify
target datalayout = "e-i64:64-n32:64-ni:7"

define i64 @read_as_an_integer(ptr addrspace(7) %p) {
; UNCHANGED
  %slot = alloca i64
  store ptr addrspace(7) %p, ptr %slot
  %v = load i64, ptr %slot
  ret i64 %v
}

define i32 @copied_to_an_integer(ptr addrspace(7) %p) {
; ABSENT: ptrtoint
  %first = alloca i64
  %second = alloca i64
  store ptr addrspace(7) %p, ptr %first
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %first, i64 8, i1 false)
  %v = load i32, ptr %second
  ret i32 %v
}

define void @only_copied(ptr %to, ptr %from) {
; PRESENT: load ptr addrspace\(7\), ptr %from
  %slot = alloca { ptr addrspace(7) }
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 8, i1 false)
  ret void
}

define ptr addrspace(7) @zeroed() {
; PRESENT: ret ptr addrspace\(7\) null
  %slot = alloca ptr addrspace(7)
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 8, i1 false)
  %v = load ptr addrspace(7), ptr %slot
  ret ptr addrspace(7) %v
}

; Nothing says what the copied bytes are, so they may be a pointer that the collector moves.
define void @bytes_that_are_only_copied(ptr %to, ptr %from) {
; PRESENT: alloca
; ABSENT: load i
  %bytes = alloca [8 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %bytes, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %bytes, i64 8, i1 false)
  ret void
}
