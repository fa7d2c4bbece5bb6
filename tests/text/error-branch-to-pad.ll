; ERROR: only unwinding may lead to a `landingpad`
define void @f() personality ptr @f {
  br label %handler
handler:
  %exception = landingpad { ptr, i32 } cleanup
  ret void
}
