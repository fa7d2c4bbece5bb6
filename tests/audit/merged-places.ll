; Each function goes wrong if a merge is folded without one of the conditions for that.
; RUN: --passes sroa

define i32 @merge_in_another_address_space(i1 %c) {
; ABSENT: select
  %slot = alloca i32
  store i32 1, ptr %slot
  %one = addrspacecast ptr %slot to ptr addrspace(1)
  %other = addrspacecast ptr %slot to ptr addrspace(1)
  %merge = select i1 %c, ptr addrspace(1) %one, ptr addrspace(1) %other
  %x = load i32, ptr addrspace(1) %merge
  ret i32 %x
}

define i32 @merge_folds_in_two_ways() {
; ABSENT: alloca
  %slot = alloca [2 x i32]
  %one = getelementptr i8, ptr %slot, i64 4
  %other = getelementptr i32, ptr %slot, i64 1
  store i32 1, ptr %one
  %merge = select i1 true, ptr %one, ptr %other
  %x = load i32, ptr %merge
  ret i32 %x
}

define i32 @index_has_three_inputs(i2 %k) {
; ABSENT: select
entry:
  %slot = alloca [100 x i32]
  store i32 1, ptr %slot
  %middle = getelementptr i32, ptr %slot, i64 50
  store i32 2, ptr %middle
  %last = getelementptr i32, ptr %slot, i64 99
  store i32 3, ptr %last
  switch i2 %k, label %join [ i2 0, label %zero i2 1, label %one ]
zero:
  br label %join
one:
  br label %join
join:
  %index = phi i64 [ 0, %entry ], [ 50, %zero ], [ 99, %one ]
  %p = getelementptr i32, ptr %slot, i64 %index
  %x = load i32, ptr %p
  ret i32 %x
}
