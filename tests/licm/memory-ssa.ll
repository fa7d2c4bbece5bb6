; MemorySSA has a phi wherever defs meet, and a use's clobber lies above the defs that cannot touch it.
@first = global i32 0
@second = global i32 0
@table = constant i32 7
declare void @unknown()

define i32 @loop(i1 %again) {
entry:
  store i32 1, ptr @first
  br label %loop
loop:
  store i32 2, ptr @second
  %spared = load i32, ptr @first
  %constant = load i32, ptr @table
  br i1 %again, label %loop, label %exit
exit:
  call void @unknown()
  %clobbered = load i32, ptr @first
  ret i32 %clobbered
never:
  store i32 3, ptr @first
  br label %loop
}

; RUN: memssa
; PRESENT: ^MemorySSA for function: loop$
; PRESENT: ; 5 = MemoryPhi\(\{entry,1\},\{loop,2\},\{never,liveOnEntry\}\)\n; 2 = MemoryDef\(5\)
; PRESENT: ; MemoryUse\(2\)\n  %spared
; PRESENT: ; MemoryUse\(liveOnEntry\)\n  %constant
; PRESENT: ; 4 = MemoryDef\(liveOnEntry\)

; RUN: memssa --clobbers
; PRESENT: ; MemoryUse\(1\)\n  %spared
; PRESENT: ; MemoryUse\(3\)\n  %clobbered

define void @other() {
  ret void
}

; RUN: memssa --function other
; IN:
; COUNT: 1 ^MemorySSA for function
; PRESENT: ^MemorySSA for function: other$
