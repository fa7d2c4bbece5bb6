; A load that only a rare call can change is done ahead of the loop, and again after that call.
; RUN: --passes licm --enable-rule reload_after_rare_calls

declare void @grow(ptr) cold nounwind willreturn
declare void @grow_and_keep(ptr) cold nounwind willreturn nofree nosync

define i64 @still_there(ptr dereferenceable(8) align 8 %v, i64 %n) nofree nosync {
; IN: @still_there %loop
; ABSENT: load
; IN: @still_there %rare
; COUNT: 1 load
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %capacity = load i64, ptr %v, align 8
  %full = icmp eq i64 %i, %capacity
  br i1 %full, label %rare, label %latch
rare:
  call void @grow_and_keep(ptr %v)
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i64 %capacity
}

define i64 @last_call_may_free(ptr %v, i64 %n) {
; UNCHANGED
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %capacity = load i64, ptr %v, align 8
  %full = icmp eq i64 %i, %capacity
  br i1 %full, label %rare, label %latch
rare:
  call void @grow(ptr %v)
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i64 %capacity
}
