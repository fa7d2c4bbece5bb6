; RUN: --passes none
; NOTE: layout of `avr` is unknown
; UNCHANGED

target triple = "avr"
