; A phi needs a value for each edge, not each block.
; ERROR: this phi disagrees with the predecessors
; ERROR: error-phi-edges.ll:9:

define i32 @f(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %x = phi i32 [ 1, %entry ]
  ret i32 %x
}
