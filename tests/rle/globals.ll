; An internal global whose address is never taken is touched only by the functions that name it.
; RUN: --passes rle,dse --enable-rule globals_by_call_graph

@count = internal global i32 0
@other = internal global i32 0
@shown = internal global i32 0
@listed = internal global i32 0
@list = global ptr @listed

declare void @unknown()

define internal void @writes_through(ptr %p) nounwind willreturn {
  store i32 9, ptr %p
  store i32 9, ptr @other
  ret void
}

define internal void @bumps() nounwind willreturn {
  %old = load i32, ptr @count
  %new = add i32 %old, 1
  store i32 %new, ptr @count
  ret void
}

define internal void @bumps_indirectly() nounwind willreturn {
  call void @bumps()
  ret void
}

define internal void @calls_out() {
  call void @unknown()
  ret void
}

define ptr @shows() {
  ret ptr @shown
}

define i32 @through_a_call(ptr %p) {
; ABSENT: load
; COUNT: 1 store i32 \d, ptr @count
  store i32 1, ptr @count
  call void @writes_through(ptr %p)
  store i32 3, ptr %p
  %x = load i32, ptr @count
  store i32 2, ptr @count
  ret i32 %x
}

define i32 @callee_of_callee_writes() {
; UNCHANGED
  store i32 1, ptr @count
  call void @bumps_indirectly()
  %x = load i32, ptr @count
  ret i32 %x
}

define i32 @unknown_code_may_call_back() {
; UNCHANGED
  store i32 1, ptr @count
  call void @calls_out()
  %x = load i32, ptr @count
  ret i32 %x
}

define i32 @address_is_returned(ptr %p) {
; UNCHANGED
  store i32 1, ptr @shown
  call void @writes_through(ptr %p)
  %x = load i32, ptr @shown
  ret i32 %x
}

define i32 @address_is_in_initializer(ptr %p) {
; UNCHANGED
  store i32 1, ptr @listed
  store i32 2, ptr %p
  %x = load i32, ptr @listed
  ret i32 %x
}
