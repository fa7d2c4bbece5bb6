; A missing comma.
; ERROR: syntax error: unexpected `ptr`
; ERROR: error-syntax.ll:6:

define void @f(ptr %p) {
  store i32 1 ptr %p
  ret void
}
