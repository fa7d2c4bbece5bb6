; A file that ends within a function.
; ERROR: body never ends
; ERROR: error-cut-short.ll:5:

define void @f() {
  ret void
