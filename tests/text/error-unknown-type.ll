; The word is blamed, though the grammar fails only on the next line.
; ERROR: expected a type, and `b8` is none
; ERROR: error-unknown-type.ll:7:
; ERROR: is this from a newer version?

define void @f() {
  %byte = alloca b8
  ret void
}
