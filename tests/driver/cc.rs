//! `hornopt cc` in the places where a build puts a compiler.

use libtest_mimic::Trial;

use super::process::{Folder, hornopt, llvm_trial};
use crate::trials;

const MAIN: &str = r#"#include <stdio.h>
#include "sum.h"
int main(void) { printf("%d\n", sum(LIMIT)); }
"#;
const SUM: &str = "int sum(int n) { int total = 0; for (int i = 1; i <= n; i++) total += i; return total; }\n";
const THROWS: &str = r#"#include <cstdio>
#include <stdexcept>
int main() { try { throw std::runtime_error("caught"); } catch (std::exception &e) { std::puts(e.what()); } }
"#;

pub fn trials() -> Vec<Trial> {
    let mut all = trials!(Trial::test, "cc": says_why_there_is_no_clang);
    all.extend(trials!(llvm_trial, "cc":
        builds_several_sources, optimises_at_every_level, runs_only_the_back_end, writes_dependencies_as_clang_does,
        takes_response_files_and_stdin, links_cxx, lowers_what_must_be_lowered, reports_errors_once,
        passes_the_rest_through, side_files_are_clangs, each_object_gets_its_remarks, a_signal_ends_clang));
    all
}

fn folder() -> Folder {
    let header = "#define LIMIT 10\nint sum(int);\n";
    Folder::with(&[("main.c", MAIN), ("sum.c", SUM), ("sum.h", header), ("throws.cpp", THROWS)])
}

fn says_why_there_is_no_clang() {
    let folder = folder();
    folder.run(hornopt().args(["cc", "sum.c"]).env("PATH", "")).failure(1, "none on PATH");
    folder.shell("HORNOPT_CLANG=./absent hornopt cc sum.c").failure(1, "HORNOPT_CLANG names ./absent");
    for (banner, cause) in [("clang version 14.0.6", "clang 14, which is too old"), ("gcc 12", "is not clang")] {
        let line =
            format!("printf '#!/bin/sh\necho {banner}' >fake; chmod +x fake; HORNOPT_CLANG=./fake hornopt cc sum.c");
        folder.shell(&line).failure(1, cause);
    }
}

fn builds_several_sources() {
    assert_eq!(folder().shell("hornopt cc -O2 -g main.c sum.c && ./a.out").success(), "55\n");
    let line = "hornopt cc -c main.c; hornopt cc -O1 -S sum.c; hornopt cc main.o sum.s -o 'a b'; './a b'";
    assert_eq!(folder().shell(line).success(), "55\n");
}

fn optimises_at_every_level() {
    for level in ["-O0", "-O2", "-Os"] {
        let ir = folder().shell(&format!("hornopt cc {level} -S -emit-llvm sum.c -o -")).success();
        assert!(ir.contains("phi i32") && !ir.contains("alloca") && !ir.contains("optnone"), "{ir}");
    }
}

fn runs_only_the_back_end() {
    let allocas = |flags: &str| {
        let line = format!("HORNOPT_FLAGS='{flags}' hornopt cc -O2 -c -emit-llvm sum.c; opt-22 -S sum.bc");
        folder().shell(&line).success().matches("alloca").count()
    };
    assert_eq!((allocas("--passes none"), allocas("--passes none --llvm-passes")), (3, 0));
    folder().shell("HORNOPT_FLAGS=--wrong hornopt cc -c sum.c").failure(2, "HORNOPT_FLAGS");
}

fn writes_dependencies_as_clang_does() {
    for flags in ["-MMD -c -o main.o", "-MD -MP -MF main.d -MT 'a$b' -c", "-MM -MF main.d"] {
        let with = |compiler| folder().shell(&format!("{compiler} {flags} main.c; cat main.d")).success();
        assert_eq!(with("hornopt cc"), with("clang-22"));
    }
}

fn takes_response_files_and_stdin() {
    let folder = folder();
    folder.write("flags", r#"-O2 "-DUNUSED=\"a b\" $c \\" main.c -x c -"#);
    assert_eq!(folder.shell("hornopt cc @flags <sum.c && ./a.out").success(), "55\n");
}

fn links_cxx() {
    let line = "hornopt cc -O2 throws.cpp; ./a.out; hornopt c++ -c throws.cpp
        for driver in cc c++; do hornopt $driver throws.o; ./a.out; done";
    assert_eq!(folder().shell(line).success(), "caught\n".repeat(3));
}

fn lowers_what_must_be_lowered() {
    let source = "inline __attribute__((always_inline)) int zero(void) { return 0; } int main(void) { return zero(); }";
    Folder::with(&[("inline.c", source)]).shell("hornopt cc -O2 inline.c && ./a.out").success();
}

fn reports_errors_once() {
    let folder = folder();
    folder.write("bad.c", "int f(void) { return missing; }\n");
    let outcome = folder.shell("hornopt cc bad.c main.c sum.c -o program");
    outcome.failure(1, "bad.c:1:22: error");
    assert!(outcome.stderr.matches("error:").count() == 1 && !folder.path("program").exists());
    folder.shell("hornopt cc --no-such-flag -c sum.c").failure(1, "--no-such-flag");
    assert_eq!(folder.shell("hornopt cc -c sum.c -lm").stderr, folder.shell("clang-22 -c sum.c -lm").stderr);
}

fn passes_the_rest_through() {
    for flags in ["-E main.c", "--version", "-dumpmachine", "-fsyntax-only sum.c"] {
        let with = |compiler| folder().shell(&format!("{compiler} {flags}")).success();
        assert_eq!(with("hornopt cc"), with("clang-22"));
    }
}

fn side_files_are_clangs() {
    for (flags, probe) in [
        ("-Wmissing-prototypes --serialize-diagnostics d", "grep -ac 'no previous prototype for function' d"),
        ("-ftime-trace -ftime-trace-granularity=0", "grep -Eo '\"(Frontend|Backend)\"' sum.json | sort -u"),
        ("-MJ entry", "grep -Eo '\"(file|output)\": \"[^\"]*\"|driver-only' entry"),
        (
            "-fembed-bitcode",
            "llvm-objcopy-22 --dump-section .llvmbc=b sum.o; opt-22 -S b | grep -c '^define\\|^@llvm.embedded'",
        ),
        ("-fstack-usage", "cut -f1 sum.su"),
        ("-frecord-command-line", "grep -ac '###' sum.o || true"),
    ] {
        let with = |compiler| folder().shell(&format!("{compiler} -c sum.c -o sum.o {flags}; {probe}")).success();
        assert_eq!(with("hornopt cc"), with("clang-22"), "{flags}");
    }
    folder().shell("for o in a b; do hornopt cc -fsanitize=address -c main.c -o $o; done; cmp a b").success();
}

fn each_object_gets_its_remarks() {
    let folder = folder();
    folder.write("other.c", SUM.replace("sum", "other"));
    let build = |place: &str| {
        let both = "hornopt cc -c sum.c & hornopt cc -c other.c; wait $!";
        folder.shell(&format!("export HORNOPT_FLAGS='--remarks {place}'; {both}")).success()
    };
    let functions = |files: &str| folder.shell(&format!("grep -h ^Function {files} | uniq | cut -d\\' -f2")).success();
    build("remarks/");
    assert_eq!(functions("$(find remarks -name '*.o.opt.yaml' | sort)"), "other\nsum\n");
    build("last.yaml");
    assert_eq!(functions("other.o.opt.yaml sum.o.opt.yaml"), "other\nsum\n");
    assert_eq!(functions("last.yaml").lines().count(), 1);
    folder.shell("HORNOPT_FLAGS='--remarks sum.c' hornopt cc -c sum.c").failure(2, "would overwrite");
    assert_eq!(folder.read("sum.c"), SUM);
}

/// clang waits for the rest of a header that is a pipe. Once it has gone, the pipe has no reader.
fn a_signal_ends_clang() {
    let line = "mkdir scratch; rm sum.h; mkfifo sum.h; TMPDIR=$PWD/scratch hornopt cc -c main.c &
        exec 3>sum.h; kill -TERM $!; wait $! || echo $?; ls -A scratch; (echo >&3) || echo unread";
    assert_eq!(folder().shell(line).success(), "143\nunread\n");
}
