; A location takes a shorter way through the reader than other nodes.
; ERROR: `!1` is not defined

!0 = !DILocation(line: 1, column: 2, scope: !0, inlinedAt: !1)
