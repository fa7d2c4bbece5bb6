; A name that nothing defines.
; ERROR: `%x` is not defined
; ERROR: error-undefined-value.ll:6:

define i32 @f() {
  ret i32 %x
}
