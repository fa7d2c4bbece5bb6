; A volatile fill may trap on purpose, as a volatile store may, though its intrinsic is declared to return.
; RUN: --passes licm
target datalayout = "e-i64:64"

define i32 @load_follows_volatile_fill(ptr noalias %device, ptr %cell, i1 %again) {
; UNCHANGED
entry:
  br label %loop
loop:
  call void @llvm.memset.p0.i64(ptr %device, i8 0, i64 4, i1 true)
  %value = load i32, ptr %cell
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %value
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1) nounwind willreturn
