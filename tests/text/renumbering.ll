; Removing numbered values renumbers the rest, wherever they are named, and leaves all else as it was.
; RUN: --passes mem2reg
; PRESENT: ^@target = global ptr blockaddress\(@f, %3\)$
; PRESENT: ^  ret ptr blockaddress\(@f, %3\)$
; PRESENT: ^  ; on its own line$
; PRESENT: ^  %2 = add i32 %0, 1 ; after %4$
; PRESENT: ^  %twice = add   i32 %2,  %2$
; PRESENT: ^3: +; preds = %1$
; PRESENT: %4 = insertvalue %4 poison, i32 %2, 0
; PRESENT: asm "%4", "r"\(i32 %2\)
; ABSENT: uselistorder

%4 = type { i32 }

@target = global ptr blockaddress(@f, %5)

define ptr @g() {
  ret ptr blockaddress(@f, %5)
}

define %4 @f(i32 %0) {
  %2 = alloca i32
  store i32 %0, ptr %2
  ; on its own line
  %3 = load i32, ptr %2
  %4 = add i32 %3, 1 ; after %4
  %twice = add   i32 %4,  %4
  indirectbr ptr blockaddress(@f, %5), [label %5]

5:                                                ; preds = %1
  %6 = insertvalue %4 poison, i32 %4, 0
  call void asm "%4", "r"(i32 %4)
  ret %4 %6
  uselistorder ptr %2, { 1, 0 }
}
