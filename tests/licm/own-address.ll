; Storing a pointer into its own object captures nothing, while only followed loads can get it out.
; RUN: --passes licm --enable-rule own_address_stays_private

declare void @unknown() nounwind willreturn
declare void @takes(ptr) nounwind willreturn

define void @stays_inside(ptr noalias %v) {
; IN: @stays_inside %loop
; ABSENT: load|store
entry:
  %count = getelementptr i8, ptr %v, i64 8
  store ptr %count, ptr %v
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %count
  %new = add i32 %old, 1
  store i32 %new, ptr %count
  call void @unknown()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @loaded_and_passed_on(ptr noalias %v) {
; UNCHANGED
entry:
  %count = getelementptr i8, ptr %v, i64 8
  store ptr %count, ptr %v
  %again = load ptr, ptr %v
  call void @takes(ptr %again)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %count
  %new = add i32 %old, 1
  store i32 %new, ptr %count
  call void @unknown()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @loaded_and_written_through(ptr noalias %v) {
; IN: @loaded_and_written_through %loop
; PRESENT: %old = load
entry:
  %count = getelementptr i8, ptr %v, i64 8
  store ptr %count, ptr %v
  %again = load ptr, ptr %v
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %count
  %new = add i32 %old, 1
  store i32 %new, ptr %count
  store i32 %i, ptr %again
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}
