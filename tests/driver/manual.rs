//! The commands that the manual shows without their output. Those with output are run where their pages are tested.

use libtest_mimic::Trial;

use super::process::{Folder, llvm_trial, tool};
use crate::trials;

pub fn trials() -> Vec<Trial> {
    let mut all = trials!(llvm_trial, "manual": the_commands_run);
    all.extend(trials!(Trial::test, "manual": the_benchmarks_start));
    all
}

/// The lines of each `sh` block.
fn commands(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("sh\n")).flat_map(str::lines)
}

fn the_commands_run() {
    let folder = Folder::with(&[
        ("main.c", "int main(void) { return 0; }\n"),
        ("main.rs", "fn main() {}\n"),
        ("Makefile", "made: main.c\n\t$(CC) main.c -o made\n"),
        ("CMakeLists.txt", "cmake_minimum_required(VERSION 3.13)\nproject(p C CXX)\nadd_executable(p main.c)\n"),
        ("Cargo.toml", "[package]\nname = \"p\"\nedition = \"2021\"\n[[bin]]\nname = \"p\"\npath = \"main.rs\"\n"),
    ]);
    let pages = [include_str!("../../docs/command-line.md"), include_str!("../../docs/soundness.md")];
    let script = pages.into_iter().flat_map(commands).collect::<Vec<_>>().join("\n");
    folder.write("manual.sh", format!("unset CARGO_TARGET_DIR\nclang() {{ clang-22 \"$@\"; }}\n{script}\n"));
    folder.shell("bash -e -o pipefail manual.sh").success();
    for made in ["main.ll", "made", "build/Makefile", "target/debug/p", "store_dominates_exits-2.ll"] {
        assert!(folder.path(made).exists(), "{made}");
    }
}

/// A benchmark takes minutes, so this only shows that each is there and knows the words that the manual gives it.
fn the_benchmarks_start() {
    let pages = [include_str!("../../docs/performance.md"), include_str!("../../docs/soundness.md")];
    let lines: Vec<_> = pages.into_iter().flat_map(str::lines).filter(|line| line.starts_with("benches/")).collect();
    for line in &lines {
        let words = shlex::split(line).expect("its quotes are closed");
        let script = format!("{}/{}", env!("CARGO_MANIFEST_DIR"), words[0]);
        Folder::empty().run(tool("python3").args(["-B", &script]).args(&words[1..]).arg("--help")).success();
    }
    assert!(lines.len() > 8);
}
