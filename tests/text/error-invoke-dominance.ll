; The result of an invoke does not exist where it unwinds.
; ERROR: `%x` is used where its definition does not dominate
; ERROR: error-invoke-dominance.ll:11:

define i32 @f() personality ptr @f {
  %x = invoke i32 @f() to label %next unwind label %pad
next:
  ret i32 %x
pad:
  %caught = landingpad i32 cleanup
  ret i32 %x
}
