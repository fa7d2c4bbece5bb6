; A use at another type than the definition's.
; ERROR: `%x` has type `i32`, not `i64`
; ERROR: error-use-type.ll:6:

define i64 @f(i32 %x) {
  ret i64 %x
}
