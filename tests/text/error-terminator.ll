; A block that runs into the next.
; ERROR: does not end in a terminator
; ERROR: error-terminator.ll:7:

define void @f() {
  %x = alloca i32
next:
  ret void
}
