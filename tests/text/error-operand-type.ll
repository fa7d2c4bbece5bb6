; Operands that do not suit their instruction.
; ERROR: `add` needs two integers
; ERROR: error-operand-type.ll:6:

define float @f(float %x) {
  %y = add float %x, %x
  ret float %y
}
