; Two elements of one array are apart while their indices differ.
; RUN: --passes licm --enable-rule indices_keep_apart

define void @counts_from_one(ptr %a, i64 %k) {
; IN: @counts_from_one %loop
; ABSENT: store
entry:
  %own = getelementptr inbounds i32, ptr %a, i64 %k
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %index = sub nsw i64 %k, %i
  %other = getelementptr inbounds i32, ptr %a, i64 %index
  %x = load i32, ptr %other
  %old = load i32, ptr %own
  %new = add i32 %old, %x
  store i32 %new, ptr %own
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @counts_from_zero(ptr %a, i64 %k) {
; IN: @counts_from_zero %loop
; PRESENT: store
entry:
  %own = getelementptr inbounds i32, ptr %a, i64 %k
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = sub nsw i64 %k, %i
  %other = getelementptr inbounds i32, ptr %a, i64 %index
  %x = load i32, ptr %other
  %old = load i32, ptr %own
  %new = add i32 %old, %x
  store i32 %new, ptr %own
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @wide_load_reaches(ptr %a, i64 %k) {
; IN: @wide_load_reaches %loop
; PRESENT: store
entry:
  %own = getelementptr inbounds i32, ptr %a, i64 %k
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %index = sub nsw i64 %k, %i
  %other = getelementptr inbounds i32, ptr %a, i64 %index
  %wide = load i64, ptr %other, align 4
  %high = lshr i64 %wide, 32
  %x = trunc i64 %high to i32
  %old = load i32, ptr %own
  %new = add i32 %old, %x
  store i32 %new, ptr %own
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}
