; The clobber of a load is one access, and no write that the load sees lies below it.
; RUN: memssa --clobbers
; COUNT: 1 MemoryUse\(3\)
; COUNT: 1 MemoryUse\(4\)
; COUNT: 1 MemoryUse\(1\)
target datalayout = "e-i64:64-n8:16:32:64"

define i32 @stored_on_one_path(ptr %p, i1 noundef %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %write, label %join
write:
  store i32 2, ptr %p
  br label %join
join:
  %seen = load i32, ptr %p
  ret i32 %seen
}

define i32 @other_store_follows_the_phi(ptr noalias %p, ptr %other, i1 noundef %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %write, label %join
write:
  store i32 2, ptr %p
  br label %join
join:
  store i32 3, ptr %other
  %seen = load i32, ptr %p
  ret i32 %seen
}

define i32 @other_store_on_one_path(ptr noalias %p, ptr %other, i1 noundef %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %write, label %join
write:
  store i32 2, ptr %other
  br label %join
join:
  %seen = load i32, ptr %p
  ret i32 %seen
}
