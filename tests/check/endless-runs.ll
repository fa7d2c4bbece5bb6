; A run that comes back to the same state is defined, unless it had to make progress, and AFTER must follow it.
; RUN: check %s after
; STATUS: 1
; PRESENT: 3 passed .* 3 failed, 1 skipped
target datalayout = "e-i64:64"

@port = global i32 0

; PRESENT: @made_to_end FAILED: AFTER goes on to the return
define void @made_to_end() {
  br label %loop
loop:
  br label %loop ; BEFORE
  ; AFTER: ret void
}

; PRESENT: @never_divides FAILED: AFTER has undefined behaviour
define void @never_divides() {
  ; AFTER: %share = udiv i32 1, 0
  br label %loop
loop:
  br label %loop
}

; PRESENT: @falls_silent FAILED
define void @falls_silent() mustprogress {
  br label %loop
loop:
  %status = load volatile i32, ptr @port ; BEFORE
  br label %loop
}

define void @keeps_polling() mustprogress {
  br label %loop
loop:
  ; AFTER: %unused = add i32 1, 2
  %status = load volatile i32, ptr @port
  br label %loop
}

define void @store_is_never_seen() {
  br label %loop
loop:
  store i32 1, ptr @port ; BEFORE
  br label %loop
}

define void @may_end_where_it_must(i1 noundef %stuck) {
  br label %loop
loop:
  br i1 %stuck, label %loop, label %end, !llvm.loop !0 ; BEFORE
  ; AFTER: br label %end
end:
  ret void
}

; PRESENT: @counts_on skipped: it runs for too long
define void @counts_on() {
entry:
  br label %loop
loop:
  %count = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %count, 1
  br label %loop
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
