; An exception that no clause matches passes a landing pad by, so an invoke has a third way out.
; RUN: --passes licm
target datalayout = "e-m:e-p270:32:32-p271:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@int_type = external constant ptr

declare i32 @personality(...)
declare void @raise() willreturn

define void @catches_one_type(ptr noalias %p, i32 %n) personality ptr @personality {
; IN: @catches_one_type %loop
; PRESENT: store
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  store i32 %i, ptr %p
  invoke void @raise() to label %latch unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } catch ptr @int_type
  ret void
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @filters(ptr noalias %p, i32 %n) personality ptr @personality {
; IN: @filters %loop
; PRESENT: store
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  store i32 %i, ptr %p
  invoke void @raise() to label %latch unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } filter [1 x ptr] [ptr @int_type]
  ret void
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @cleans_up(ptr noalias %p, i32 %n) personality ptr @personality {
; IN: @cleans_up %loop
; ABSENT: store
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  store i32 %i, ptr %p
  invoke void @raise() to label %latch unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } cleanup catch ptr @int_type
  ret void
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @catches_all(ptr noalias %p, i32 %n) personality ptr @personality {
; IN: @catches_all %loop
; ABSENT: store
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  store i32 %i, ptr %p
  invoke void @raise() to label %latch unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } catch ptr @int_type catch ptr null
  ret void
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @load_after_selective_pad(ptr noalias %p, i32 %n) personality ptr @personality {
; IN: @load_after_selective_pad %latch
; PRESENT: load
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  invoke void @raise() to label %latch unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } catch ptr @int_type
  br label %latch
latch:
  %v = load i32, ptr %p
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @load_after_cleanup(ptr noalias %p, i32 %n) personality ptr @personality {
; IN: @load_after_cleanup %latch
; ABSENT: load
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  invoke void @raise() to label %latch unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  br label %latch
latch:
  %v = load i32, ptr %p
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}
