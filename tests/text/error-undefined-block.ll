; A label that nothing defines.
; ERROR: `%next` is not defined
; ERROR: error-undefined-block.ll:6:

define void @f() {
  br label %next
}
