; The x87 rounds a result only when it stores it, and a test for equality can tell.
; RUN: --passes sroa,rle --verify
target datalayout = "e-p:32:32-i64:64-n8:16:32"
target triple = "i386-unknown-linux-gnu"

define i1 @quotient_is_rounded(i8 noundef %n) {
  ; UNCHANGED
  %slot = alloca float
  %number = uitofp i8 %n to float
  %quotient = fdiv float %number, 7.0
  store float %quotient, ptr %slot
  %rounded = load float, ptr %slot
  %bits = bitcast float %quotient to i32
  %expected = bitcast i32 %bits to float
  %same = fcmp oeq float %rounded, %expected
  ret i1 %same
}
