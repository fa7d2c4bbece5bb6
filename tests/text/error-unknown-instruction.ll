; The grammar takes the unknown word for an attribute of the call.
; ERROR: unknown instruction `teleport`
; ERROR: error-unknown-instruction.ll:7:

define void @f(ptr %p) {
  call void @f(ptr %p)
  teleport ptr %p
  ret void
}
