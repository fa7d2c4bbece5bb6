; Opaque pointers need no upgrade, so spellings that LLVM has since dropped stay.
; RUN: --passes none
; RUN: --passes none --reprint
; UNCHANGED

define void @f(ptr nocapture %p) argmemonly {
  call void @llvm.lifetime.start.p0(i64 4, ptr %p)
  ret void
}

declare void @llvm.lifetime.start.p0(i64, ptr nocapture)
