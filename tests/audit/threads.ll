; Another thread may race with atomic accesses, and may read an object as it was at the latest release.
; RUN: --passes licm --all-rules --verify
target datalayout = "e-i64:64-n8:16:32:64"

@shared = global i32 0
@mailbox = global ptr null

declare noalias nonnull ptr @allocate()
declare void @anything()
declare void @release() nounwind willreturn
declare void @may_throw() memory(none)

define void @atomic_store_beside_a_plain_load(i32 %n) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  br i1 false, label %never, label %latch
never:
  %seen = load i32, ptr @shared, align 4
  br label %latch
latch:
  store atomic i32 %n, ptr @shared unordered, align 4
  %again = load atomic i32, ptr @shared unordered, align 4
  br i1 %first, label %loop, label %end
end:
  ret void
}

define i32 @atomic_load_beside_a_rare_call(i1 noundef %rare) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  %seen = load atomic i32, ptr @shared unordered, align 4
  br i1 %rare, label %seldom, label %latch
seldom:
  call void @anything()
  br label %latch
latch:
  br i1 %first, label %loop, label %end
end:
  ret i32 %seen
}

define void @handed_out_after_a_release(i32 noundef %n) {
  ; UNCHANGED
entry:
  %buffer = call ptr @allocate()
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  store i32 %n, ptr %buffer
  call void @release()
  br i1 %first, label %loop, label %end
end:
  store atomic ptr %buffer, ptr @mailbox monotonic, align 8
  ret void
}

define void @released_beside_a_rare_call(ptr noalias %buffer, i32 noundef %n, i1 noundef %rare) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  store i32 %n, ptr %buffer
  br i1 %rare, label %seldom, label %latch
seldom:
  call void @may_throw()
  br label %latch
latch:
  call void @release()
  br i1 %first, label %loop, label %end
end:
  store atomic ptr %buffer, ptr @mailbox monotonic, align 8
  ret void
}

define void @handed_out_after_a_release_by_two_names(i64 noundef %i) {
  ; UNCHANGED
entry:
  %buffer = call ptr @allocate()
  %one = getelementptr i8, ptr %buffer, i64 %i
  %other = getelementptr i8, ptr %buffer, i64 %i
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  store i8 1, ptr %one
  store i8 77, ptr %other
  call void @release()
  br i1 %first, label %loop, label %end
end:
  store atomic ptr %buffer, ptr @mailbox monotonic, align 8
  ret void
}
