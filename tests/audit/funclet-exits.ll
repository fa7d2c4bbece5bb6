; An exception that no handler takes leaves the function at a `catchswitch`.
; RUN: --passes licm --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare i32 @__CxxFrameHandler3(...)
declare void @throws() noreturn willreturn memory(none)

define i32 @no_handler_matches(i32 noundef %n) personality ptr @__CxxFrameHandler3 {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  invoke void @throws() to label %latch unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %caught = catchpad within %switch []
  catchret from %caught to label %latch
latch:
  %share = udiv i32 100, %n
  br i1 %first, label %loop, label %end
end:
  ret i32 %share
}
