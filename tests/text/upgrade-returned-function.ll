; From 3.7 on, a pointer to a function before the callee is the type of the result.
; RUN: --passes none
; PRESENT: %a = call ptr @get\(\)
; PRESENT: %b = call ptr %getter\(\)

declare void ()* @get()

define void @f(void ()* ()** %slot) {
  %getter = load void ()* ()*, void ()* ()** %slot
  %a = call void ()* @get()
  %b = call void ()* %getter()
  ret void
}
