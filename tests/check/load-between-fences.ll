; Loads that come or go between fences do not change which fences correspond.
; RUN: check %s after
; PRESENT: 3 passed
@g = global i32 0

define void @fences() {
  fence release
; AFTER: %early = load i32, ptr @g
  fence release
  ret void
}

define i32 @later_fence_matters() {
  fence acquire
; AFTER: %early = load i32, ptr @g
  fence acquire
  %first = load i32, ptr @g
  fence acquire
  %second = load i32, ptr @g
  %both = sub i32 %first, %second
  ret i32 %both
}

define void @load_goes() {
  fence acquire
  %unused = load i32, ptr @g ; BEFORE
  fence acquire
  ret void
}
