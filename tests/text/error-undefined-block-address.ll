; The block is in another item than its address.
; ERROR: `@f` has no block `%gone`
; ERROR: error-undefined-block-address.ll:5:

@g = global ptr blockaddress(@f, %gone)
define void @f() {
  ret void
}
