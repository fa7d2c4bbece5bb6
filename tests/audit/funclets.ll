; Nothing may branch to a pad, and nothing but phis may come before one.
; RUN: --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare i32 @__CxxFrameHandler3(...)
declare void @may_throw() willreturn memory(none)
@g = global i32 0

define void @phi_before_a_catchswitch() personality ptr @__CxxFrameHandler3 {
  ; PRESENT: phi ptr
entry:
  %local = alloca i32
  invoke void @may_throw() to label %next unwind label %dispatch
next:
  invoke void @may_throw() to label %end unwind label %dispatch
dispatch:
  %either = phi ptr [ %local, %entry ], [ @g, %next ]
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch []
  store i32 1, ptr %either
  catchret from %pad to label %end
end:
  ret void
}

define void @shared_exit_is_a_cleanup() personality ptr @__CxxFrameHandler3 {
  ; UNCHANGED
entry:
  invoke void @may_throw() to label %before unwind label %cleanup
before:
  br label %loop
loop:
  store i32 1, ptr @g
  invoke void @may_throw() to label %loop unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
}

define void @header_is_a_cleanup(i32 %n) personality ptr @__CxxFrameHandler3 {
  ; UNCHANGED
entry:
  invoke void @may_throw() to label %end unwind label %loop
loop:
  %pad = cleanuppad within none []
  %twice = add i32 %n, %n
  cleanupret from %pad unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %caught = catchpad within %switch []
  catchret from %caught to label %again
again:
  invoke void @may_throw() to label %end unwind label %loop
end:
  ret void
}
