; An alloca of fixed size outside the entry block is promoted, unless a pointer to an earlier object may be kept.
; RUN: --passes sroa --enable-rule move_late_slots

define i32 @in_a_loop(i32 %v) {
; ABSENT: alloca|load|store
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = alloca { i32, i32 }
  %second = getelementptr i8, ptr %a, i64 4
  store i32 %i, ptr %second
  %x = load i32, ptr %second
  %next = add i32 %x, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %x
}

define i32 @earlier_object_is_read(ptr %first) {
; UNCHANGED
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %earlier = phi ptr [ %first, %entry ], [ %a, %loop ]
  %a = alloca i32
  store i32 %i, ptr %a
  %x = load i32, ptr %earlier
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %x
}
