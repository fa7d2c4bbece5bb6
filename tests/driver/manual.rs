//! The commands that the manual shows without their output. Those with output are run where their pages are tested.

use libtest_mimic::Trial;

use super::process::{Folder, HORNOPT, has_tools, llvm_trial};
use crate::trials;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn trials() -> Vec<Trial> {
    let mut all = trials!(llvm_trial, "manual": the_commands_run);
    let can_measure = has_tools(&["valgrind", "/usr/lib32/libc.so.6"]);
    let benchmarks = trials!(llvm_trial, "manual": the_benchmarks_run);
    all.extend(benchmarks.into_iter().map(|trial| if can_measure { trial } else { trial.with_ignored_flag(true) }));
    // These build hornopt anew, so they wait for `cargo test -- --ignored`.
    let slow = trials!(Trial::test, "manual": the_readme_installs_it, git_installs_it, a_package_installs_it);
    all.extend(slow.into_iter().map(|trial| trial.with_ignored_flag(true)));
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
    let lines = pages.into_iter().flat_map(commands).filter(|line| !line.starts_with("benches/"));
    let script = lines.collect::<Vec<_>>().join("\n");
    folder.write("manual.sh", format!("unset CARGO_TARGET_DIR\nclang() {{ clang-22 \"$@\"; }}\n{script}\n"));
    folder.shell("bash -e -o pipefail manual.sh").success();
    for made in ["main.ll", "made", "build/Makefile", "target/debug/p", "store_dominates_exits-2.ll"] {
        assert!(folder.path(made).exists(), "{made}");
    }
}

/// For the start of each benchmark's command: what makes it small, and what it must then print.
const REHEARSALS: &[(&str, &str, &str)] = &[
    ("programs/programs.py build", "--out . --programs tiny", "late/tiny.ll"),
    ("programs/programs.py check", "--out . --programs tiny", "tiny   cc    ok"),
    ("programs/gains.py", "--out . --programs tiny", "| tiny |"),
    ("compare.py programs", "--programs . --runs 1", "| late/tiny |"),
    ("compare.py growth", "--shapes chain_of_loads", "| chain of loads |"),
    ("compare.py startup", "--runs 1", "ms in opt-22"),
    ("diagnostics.py", "--runs 1", "a misspelt relation"),
    ("advice.py", "", "times as long"),
    ("explain.py", "--function main --runs 1", "why for the whole file"),
    ("audit/audit.py", "ptrtoint_keeps_nothing", "refuted"),
    ("torture.py", "--suites suites", "1 passed, 0 failed"),
];

/// Each runs on a tiny input. It may miss its target, which gives the status 3.
fn the_benchmarks_run() {
    let folder = Folder::with(&[
        ("sqlite3.c", include_str!("../../examples/quote.c")),
        ("suites/gcc.c-torture/execute/pr57359.c", "int main() { int zero = 0; return zero; }\n"),
    ]);
    folder
        .shell(&format!("ln -s {} benches; mkdir -p target/programs/early", quoted(&format!("{ROOT}/benches"))))
        .success();
    folder.write("target/programs/early/sqlite.ll", "define i32 @main() {\n  %slot = alloca i32\n  ret i32 0\n}\n");
    let pages = [
        include_str!("../../docs/performance.md"),
        include_str!("../../docs/soundness.md"),
        include_str!("../../benches/programs/README.md"),
    ];
    let lines: Vec<_> = pages.into_iter().flat_map(str::lines).filter_map(|it| it.strip_prefix("benches/")).collect();
    for line in &lines {
        let command = line.split(" #").next().unwrap_or(line);
        let (_, flags, printed) = REHEARSALS.iter().find(|it| command.starts_with(it.0)).expect(command);
        let own = if command.contains(" build") { String::new() } else { format!("--hornopt {}", quoted(HORNOPT)) };
        let outcome = folder.shell(&format!("PYTHONDONTWRITEBYTECODE=1 benches/{command} {flags} {own}"));
        assert!(matches!(outcome.status, Some(0 | 3)) && outcome.stdout.contains(printed), "{command}: {outcome:?}");
    }
    assert!(lines.len() >= REHEARSALS.len());
}

fn quoted(path: &str) -> String {
    shlex::try_quote(path).expect("a path has no NUL").into_owned()
}

/// Runs `script` in a clone of the last commit. With the clone gone, what it has installed must do all that the README
/// shows: advice on a file of C, and a pass of the user's own.
fn installs(script: &str) {
    let folder = Folder::empty();
    let target = std::env::var("CARGO_TARGET_DIR").unwrap_or_else(|_| format!("{ROOT}/target"));
    let start = format!("export CARGO_TARGET_DIR={}/installs CARGO_INSTALL_ROOT=\"$PWD/installed\"", quoted(&target));
    folder
        .shell(&format!("{start}; git clone --quiet {} clone; (cd clone\n{script}); rm -rf clone", quoted(ROOT)))
        .success();
    assert!(folder.path("installed/bin/hornopt").exists());
    folder.shell(&format!("cp -R {} .", quoted(&format!("{ROOT}/examples")))).success();
    assert!(super::rules::run_guide(&folder, include_str!("../../README.md")) >= 8);
}

fn the_readme_installs_it() {
    let pages = [include_str!("../../README.md"), include_str!("../../docs/performance.md")];
    // `cargo test` is what runs this.
    let lines = pages.into_iter().flat_map(commands).filter(|line| line.starts_with("cargo ") && *line != "cargo test");
    installs(&lines.collect::<Vec<_>>().join("\n"));
}

fn git_installs_it() {
    installs("cargo install --locked --debug --git \"file://$PWD\" hornopt");
}

fn a_package_installs_it() {
    installs(
        "cargo package --locked --no-verify
        tar -xf \"$CARGO_TARGET_DIR\"/package/hornopt-*.crate -C ..
        cargo install --locked --debug --path ../hornopt-*/
        rm -r ../hornopt-*/",
    );
}
