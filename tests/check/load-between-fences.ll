; A speculated load does not make two fences differ from one.
; RUN: check %s after
; PRESENT: 1 passed
@g = global i32 0

define void @fences() {
  fence release
; AFTER: %early = load i32, ptr @g
  fence release
  ret void
}
