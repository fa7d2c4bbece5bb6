; A variable and a function of one name, spelled in two ways.
; ERROR: `@"g"` is defined twice
; ERROR: error-global-defined-twice.ll:6:

@g = global i32 0
declare void @"g"()
