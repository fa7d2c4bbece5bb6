; Two values of one name.
; ERROR: `%x` is defined twice
; ERROR: error-defined-twice.ll:6:

define i32 @f(i32 %x) {
  %x = add i32 1, 2
  ret i32 %x
}
