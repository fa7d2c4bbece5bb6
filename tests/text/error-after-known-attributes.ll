; Attributes that an earlier item has used are no more welcome in the wrong place.
; ERROR: syntax error: unexpected `noundef`
; ERROR: error-after-known-attributes.ll:6:

declare void @f(ptr noundef %p)
@g = global { ptr } { ptr noundef @f }
