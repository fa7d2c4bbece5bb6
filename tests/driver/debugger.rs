//! What a debugger shows of variables whose allocas are gone.

use libtest_mimic::Trial;

use super::process::{Folder, llvm_trial};
use crate::trials;

const PROGRAM: &str = r#"
struct point { int x; short y; double weight; };
__attribute__((noinline)) void stop_here(void) { __asm__ volatile(""); }
__attribute__((noinline)) double work(int n) {
    struct point first = { n, 7, 1.5 };
    struct point copy = first;
    int sum = 0;
    for (int i = 0; i < n; i++) sum += i;
    copy.y = 9;
    stop_here();
    return copy.x + copy.y + copy.weight + sum;
}
int main(int count, char **arguments) { return work(count + 4) != 25.5; }
"#;

pub fn trials() -> Vec<Trial> {
    let all = trials!(llvm_trial, "debugger": gdb_prints_the_fields_of_a_split_struct).into_iter();
    all.map(|it| if which::which("gdb").is_ok() { it } else { it.with_ignored_flag(true) }).collect()
}

fn gdb_prints_the_fields_of_a_split_struct() {
    let folder = Folder::with(&[("point.c", PROGRAM)]);
    // Declares, and then assignment tracking.
    for preparation in ["verify", "declare-to-assign"] {
        let shown = folder.shell(&format!(
            "clang-22 -g -gdwarf-4 -O2 -Xclang -disable-llvm-passes -S -emit-llvm point.c -o - \
             | opt-22 -S -passes={preparation} | hornopt --verify -o point.ll
             if grep alloca point.ll; then exit 1; fi
             llc-22 -O2 -relocation-model=pic -filetype=obj point.ll; clang-22 point.o -o point
             gdb -nx -batch -ex 'break stop_here' -ex run -ex up -ex 'print copy' -ex 'print sum' ./point"
        ));
        let shown = shown.success();
        assert!(shown.contains("$1 = {x = 5, y = 9, weight = 1.5}") && shown.contains("$2 = 10"), "{shown}");
    }
}
