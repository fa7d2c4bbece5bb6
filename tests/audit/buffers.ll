; Each object holds its own address, and something is done with that field which must not be folded away.
; RUN: --passes sroa --verify
target datalayout = "e-i64:64-n8:16:32:64"

@g = global i32 5
@elsewhere = constant ptr @g

define i32 @stored_as_volatile() {
  ; PRESENT: store volatile
  %buffer = alloca { ptr, i32 }
  %inline = getelementptr i8, ptr %buffer, i64 8
  store volatile ptr %inline, ptr %buffer
  store i32 1, ptr %inline
  %data = load ptr, ptr %buffer
  %v = load i32, ptr %data
  ret i32 %v
}

define i32 @loaded_as_volatile() {
  ; PRESENT: load volatile
  %buffer = alloca { ptr, i32 }
  %inline = getelementptr i8, ptr %buffer, i64 8
  store ptr %inline, ptr %buffer
  store i32 1, ptr %inline
  %data = load volatile ptr, ptr %buffer
  %v = load i32, ptr %data
  ret i32 %v
}

define void @loaded_as_a_number() {
  %buffer = alloca { ptr, i32 }
  %inline = getelementptr i8, ptr %buffer, i64 8
  store ptr %inline, ptr %buffer
  %number = load i64, ptr %buffer
  call void @llvm.assume(i1 true) [ "noundef"(i64 %number) ]
  ret void
}

define i32 @another_pointer_is_loaded() {
  %buffer = alloca { ptr, i32 }
  %inline = getelementptr i8, ptr %buffer, i64 8
  store ptr %inline, ptr %buffer
  store i32 1, ptr %inline
  %other = load ptr, ptr @elsewhere
  %v = load i32, ptr %other
  ret i32 %v
}
