; A body ends at its own brace, which need not be the first that starts a line.
; RUN: --passes mem2reg
; PRESENT: ^  ret i32 1 \}$
; PRESENT: ^  ret i32 2$
; PRESENT: ^  ret i32 3$
; ABSENT: alloca

define i32 @ends_early() {
  ret i32 1 }

define i32 @follows() {
  %slot = alloca i32
  store i32 2, ptr %slot
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @ends_late() {
  %pair = insertvalue {
i32, i32
} poison, i32 0, 0
  %slot = alloca i32
  store i32 3, ptr %slot
  %value = load i32, ptr %slot
  ret i32 %value
}
