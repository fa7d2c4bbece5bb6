; A missing comma.
; ERROR: syntax error: unexpected `ptr`
; ERROR: error-syntax.ll:7:
; ERROR: expected an instruction or `,`

define void @f(ptr %p) {
  store i32 1 ptr %p
  ret void
}
