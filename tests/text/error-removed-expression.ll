; Typed pointers ask for an upgrade that cannot be given.
; ERROR: no longer has this constant
; ERROR: error-removed-expression.ll:5:

@g = global i1 icmp eq (i1* @g, i1* null)
