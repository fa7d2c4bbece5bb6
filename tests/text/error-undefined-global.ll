; Only intrinsics need no declaration.
; ERROR: `@g` is not defined
; ERROR: error-undefined-global.ll:6:

define void @f() {
  call void @g()
  ret void
}
