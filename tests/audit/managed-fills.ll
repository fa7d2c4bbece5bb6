; A non-integral pointer has no integer form, so only a fill of zeros can be done on its register.
; RUN: --passes sroa
target datalayout = "e-i64:64-n8:16:32:64-ni:1"

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define ptr addrspace(1) @filled_with_ones() {
; PRESENT: memset
  %a = alloca ptr addrspace(1)
  call void @llvm.memset.p0.i64(ptr %a, i8 1, i64 8, i1 false)
  %x = load ptr addrspace(1), ptr %a
  ret ptr addrspace(1) %x
}

define ptr addrspace(1) @filled_with_an_unknown_byte(i8 noundef %byte, ptr %out) {
; PRESENT: memset
  %a = alloca ptr addrspace(1)
  store i32 0, ptr %out
  call void @llvm.memset.p0.i64(ptr %a, i8 %byte, i64 8, i1 false)
  %x = load ptr addrspace(1), ptr %a
  ret ptr addrspace(1) %x
}
