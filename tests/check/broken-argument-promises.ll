; A run that breaks a promise about an argument is discarded, though the callee may touch any other memory.
; RUN: check %s after
; PRESENT: 6 passed .* 0 failed, 1 skipped
; PRESENT: @never_keeps_it skipped: .* an access through an argument that an attribute rules out
@g = global i8 0

define void @write_if(ptr %at, i1 noundef %c) {
  br i1 %c, label %write, label %exit
write:
  store i8 1, ptr %at
  br label %exit
exit:
  ret void
}

define i8 @read_if(ptr %at, i1 noundef %c) {
  br i1 %c, label %read, label %exit
read:
  %byte = load i8, ptr %at
  ret i8 %byte
exit:
  ret i8 0
}

define void @write_global(ptr %unused) {
  store i8 1, ptr @g
  ret void
}

define i8 @written_despite_argmem(i1 noundef %c) {
  %local = alloca i8
  store i8 0, ptr %local
  call void @write_if(ptr %local, i1 %c) memory(readwrite, argmem: none)
  %byte = load i8, ptr %local
  ret i8 %byte ; BEFORE
; AFTER: ret i8 0
}

define i8 @read_despite_writeonly(i1 noundef %c) {
  %local = alloca i8
  store i8 7, ptr %local ; BEFORE
  %byte = call i8 @read_if(ptr writeonly %local, i1 %c)
  ret i8 %byte
}

define void @never_keeps_it() {
  call void @write_if(ptr @g, i1 true) memory(readwrite, argmem: read)
  ret void
}

define void @written_by_its_name() {
  call void @write_global(ptr @g) memory(readwrite, argmem: none)
  ret void
}
