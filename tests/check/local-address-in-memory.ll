; A callee that reads a local's address from memory does the same in both runs, though the local has moved.
; RUN: check %s after
; PRESENT: 1 passed .on 200 defined runs
declare i64 @digest(ptr) nounwind willreturn memory(argmem: read)

define i64 @moves() {
  %unused = alloca i8 ; BEFORE
  %local = alloca ptr
  store ptr %local, ptr %local
  %result = call i64 @digest(ptr %local)
  ret i64 %result
}
