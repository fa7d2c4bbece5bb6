; A type of infinite size.
; ERROR: this type contains itself
; ERROR: error-recursive-type.ll:5:

%a = type { %b }
%b = type { [2 x %a] }
