; A struct index that is out of range.
; ERROR: `getelementptr` needs an `i32` constant
; ERROR: error-field-index.ll:6:

define ptr @f(ptr %p) {
  %q = getelementptr { i32 }, ptr %p, i32 0, i32 1
  ret ptr %q
}
