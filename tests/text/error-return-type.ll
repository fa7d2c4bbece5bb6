; A result of the wrong type.
; ERROR: the function returns `i32`, not `void`
; ERROR: error-return-type.ll:6:

define i32 @f() {
  ret void
}
