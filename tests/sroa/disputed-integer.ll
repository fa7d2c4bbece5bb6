; Versions of LLVM disagree on how this target aligns a wide integer, but a fill may still pass through one.
; RUN: --enable-rule small_temporary_as_bytes
target datalayout = "e-m:e-p:32:32-i64:64-n8:16:32"
target triple = "i386-unknown-linux-gnu"

define void @filled(ptr %out) {
; PRESENT: bitcast i160 \d+ to <20 x i8>
; ABSENT: alloca
  %bytes = alloca [20 x i8]
  call void @llvm.memset.p0.i64(ptr %bytes, i8 33, i64 20, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %bytes, i64 20, i1 false)
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
