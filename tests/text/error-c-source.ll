; C given by mistake.
; ERROR: this is not LLVM IR
; ERROR: error-c-source.ll:5:

int main(void) { return 0; }
