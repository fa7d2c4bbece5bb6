; An integer type beyond LLVM's limit.
; ERROR: an integer has 1 to 8388608 bits
; ERROR: error-wide-integer.ll:5:

@g = external global i99999999999
