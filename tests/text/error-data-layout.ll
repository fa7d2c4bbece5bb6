; A layout is never guessed at.
; ERROR: unknown entry `q7`
; ERROR: error-data-layout.ll:5:

target datalayout = "e-q7"
