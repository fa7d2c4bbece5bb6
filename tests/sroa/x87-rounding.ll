; On the x87 only a store rounds a result, and a test for equality shows whether it has.
; RUN: --passes sroa,licm,rle
target triple = "i386-pc-linux-gnu"

define i1 @compared(double %x, double %y) {
; COUNT: 1 store double %third
; COUNT: 1 = load double
  %copy = alloca double
  %rounded = alloca { i32, double }
  store double %y, ptr %copy
  %third = fdiv double %x, 3.0
  %field = getelementptr i8, ptr %rounded, i32 4
  store double %third, ptr %field
  %left = load double, ptr %field
  %right = load double, ptr %copy
  %same = fcmp oeq double %left, %right
  ret i1 %same
}

define i1 @only_ordered(double %x, double %y) {
; ABSENT: alloca
  %slot = alloca double
  %third = fdiv double %x, 3.0
  store double %third, ptr %slot
  %left = load double, ptr %slot
  %less = fcmp olt double %left, %y
  ret i1 %less
}

define i1 @with_sse2(double %x, double %y) "target-features"="+sse2" {
; ABSENT: alloca
  %slot = alloca double
  %third = fdiv double %x, 3.0
  store double %third, ptr %slot
  %left = load double, ptr %slot
  %same = fcmp oeq double %left, %y
  ret i1 %same
}
