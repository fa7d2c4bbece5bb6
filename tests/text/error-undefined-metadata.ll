; Metadata is checked although it is not decoded.
; ERROR: `!1` is not defined
; ERROR: error-undefined-metadata.ll:5:

!0 = !{!1}
