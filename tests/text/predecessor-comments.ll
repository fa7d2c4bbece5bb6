; A comment that lists predecessors keeps its order, and follows their numbers.
; RUN: --passes mem2reg
; PRESENT: ^3: +; preds = %1, %2, %1$

define i32 @f(i32 %0) {
  %2 = alloca i32
  store i32 %0, ptr %2
  switch i32 %0, label %4 [
    i32 0, label %3
    i32 1, label %4
  ]

3:                                                ; preds = %1
  br label %4

4:                                                ; preds = %1, %3, %1
  %5 = load i32, ptr %2
  ret i32 %5
}
