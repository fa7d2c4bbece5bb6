; A location is promoted around a rare `invoke`, and is read again on whichever edge that takes.
; RUN: --passes licm --enable-rule promote_around_rare_calls --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare void @grow()
declare i32 @personality(...)
declare i32 @__CxxFrameHandler3(...)
@length = external global i32, align 4
@total = global i32 0

define void @handler_leaves(i32 noundef %n) personality ptr @personality {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr @length
  %new = add i32 %old, 1
  store i32 %new, ptr @length
  %is_full = icmp eq i32 %i, %n
  br i1 %is_full, label %rare, label %latch
rare:
  invoke void @grow() to label %latch unwind label %handler
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
handler:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
exit:
  ret void
}

; IN: @handler_leaves %loop
; ABSENT: load|store

define void @shared_handler_stays(i32 noundef %n) personality ptr @personality {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr @length
  %new = add i32 %old, 1
  store i32 %new, ptr @length
  %sum = load i32, ptr @total
  %more_sum = add i32 %sum, %old
  store i32 %more_sum, ptr @total
  %is_full = icmp eq i32 %i, %n
  br i1 %is_full, label %rare, label %latch
rare:
  invoke void @grow() to label %again unwind label %handler
again:
  store i32 7, ptr @length
  invoke void @grow() to label %latch unwind label %handler
handler:
  %exception = landingpad { ptr, i32 } catch ptr null
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; IN: @shared_handler_stays %loop
; ABSENT: load|store

define void @handler_is_a_funclet(i32 noundef %n) personality ptr @__CxxFrameHandler3 {
; UNCHANGED
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr @length
  %new = add i32 %old, 1
  store i32 %new, ptr @length
  %is_full = icmp eq i32 %i, %n
  br i1 %is_full, label %rare, label %latch
rare:
  invoke void @grow() to label %latch unwind label %handler
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
handler:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
exit:
  ret void
}

; The pad is split once for all its invokes, and not again for each.
; IN: @shared_handler_stays
; ABSENT: pad\.pad

define void @handler_gives_a_token(i1 noundef %c) personality ptr @personality {
; UNCHANGED
entry:
  br label %loop
loop:
  %old = load i32, ptr @length
  store i32 %old, ptr @length
  br i1 %c, label %rare, label %latch
rare:
  invoke void @grow() to label %latch unwind label %handler
latch:
  br i1 false, label %loop, label %exit
handler:
  %exception = landingpad token cleanup
  ret void
exit:
  ret void
}
