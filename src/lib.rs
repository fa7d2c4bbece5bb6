//! Promotes memory to registers in LLVM IR, by Datalog rules that explain themselves.

mod ir;
