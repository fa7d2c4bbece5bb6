; An address that moves can reach, on another trip, the bytes of one that is beside it.

; RUN: query %s 'load(load, _, _), may_write(inst, load)'
; PRESENT: @shift\t%here\tstore
; ABSENT: @fields

; RUN: query %s 'load(load, _, _), may_alias(lp, "write", load, "tags", other)'
; PRESENT: @shift\t%here\t%loop\tstore
; ABSENT: @fields

; RUN: query %s 'store(store, _, _), may_alias(lp, "read", store, "tags", other)'
; PRESENT: @shift\tstore .*\t%loop\t%here

; RUN: query %s 'guaranteed(lp, inst), !inside(lp, inst)'
; ABSENT: @

target datalayout = "e-i64:64"

define void @shift(ptr %a, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %here = load i32, ptr %at
  %beside = getelementptr inbounds i8, ptr %at, i64 4
  store i32 %here, ptr %beside
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @fields(ptr %a, i64 %k, i1 %more) {
entry:
  br label %loop

loop:
  %at = getelementptr inbounds i32, ptr %a, i64 %k
  %here = load i32, ptr %at
  %beside = getelementptr inbounds i8, ptr %at, i64 4
  store i32 %here, ptr %beside
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
