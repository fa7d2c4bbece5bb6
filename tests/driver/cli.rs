//! The main form's handling of files, streams and mistakes.

use libtest_mimic::Trial;

use super::process::{Folder, hornopt, llvm_trial};
use crate::trials;

const SLOT: &str = "define i32 @f(i32 %x) {
  %slot = alloca i32, align 4
  store i32 %x, ptr %slot, align 4
  %y = load i32, ptr %slot, align 4
  ret i32 %y
}
";
const BROKEN: &str = "define i32 @f() {\n  ret i32 %missing\n}\n";

pub fn trials() -> Vec<Trial> {
    let mut all = trials!(Trial::test, "cli":
        reads_stdin, line_ends_change_nothing,
        takes_opt_spellings, replaces_its_input, failure_leaves_the_output_alone, keeps_links_and_modes,
        writes_to_devices, closed_pipe_is_quiet, wrong_usage_exits_2, names_missing_files, colour_follows_the_terminal,
        bitcode_without_llvm_says_what_to_run, completes, colliding_outputs_are_refused, open_streams_lose_nothing,
        a_signal_leaves_no_temporary_file, control_characters_are_escaped, names_are_plain_in_remarks);
    all.extend(trials!(llvm_trial, "cli": reads_bitcode));
    all
}

fn folder() -> Folder {
    Folder::with(&[("in.ll", SLOT), ("broken.ll", BROKEN), ("out.ll", "precious")])
}

fn reads_stdin() {
    assert_eq!(folder().shell("hornopt --passes none - <in.ll | hornopt --passes none -o -").success(), SLOT);
    folder().shell("hornopt <broken.ll").failure(1, "<stdin>:2:");
}

fn line_ends_change_nothing() {
    let clean = format!("; a comment\n{SLOT}");
    let saved = [clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{feff}{}", clean.trim_end())];
    let optimized = |text: &str| Folder::with(&[("in.ll", text)]).shell("hornopt in.ll").success();
    assert_eq!(saved.map(|text| optimized(&text)), [(); 3].map(|()| optimized(&clean)));
    let data = "; \"\r\n@bytes = global [3 x i8] c\";\r\n\"\r\n";
    assert_eq!(optimized(data), "; \"\n@bytes = global [3 x i8] c\";\r\n\"\n");
}

fn takes_opt_spellings() {
    assert!(folder().shell("hornopt -S -passes=mem2reg in.ll").success().contains("ret i32 %x"));
    assert!(folder().shell("hornopt -passes='sroa,loop-mssa(licm)' in.ll").success().contains("ret i32 %x"));
    let line = "hornopt -disable-verify -stats -j99999 -passes='function(sroa<modify-cfg>)' in.ll -o-";
    assert!(folder().shell(line).success().contains("ret i32 %x"));
    folder().shell("hornopt -time-passes in.ll").failure(2, "--time-passes");
    assert_eq!(folder().shell("hornopt -passes none in.ll -S").success(), SLOT);
}

fn replaces_its_input() {
    let folder = folder();
    assert_eq!(folder.shell("hornopt in.ll -o in.ll -j 1; ls -A").success(), "broken.ll\nin.ll\nout.ll\n");
    assert!(folder.read("in.ll").contains("ret i32 %x"));
}

fn failure_leaves_the_output_alone() {
    let folder = folder();
    folder.shell("hornopt broken.ll -o out.ll").failure(1, "broken.ll:2:");
    folder.shell("hornopt in.ll -o absent/out.ll --remarks out.ll").failure(1, "cannot write");
    assert_eq!(folder.read("out.ll"), "precious");
}

fn keeps_links_and_modes() {
    let folder = folder();
    let line = "umask 022; chmod 640 out.ll; ln -s out.ll link; hornopt --passes none in.ll -o link
        hornopt in.ll -o new.ll; ls -l link new.ll out.ll | cut -c1,5-10 | tail -n 2; test -L link";
    assert_eq!(folder.shell(line).success(), "-r--r--\n-r-----\n");
    assert_eq!(folder.read("out.ll"), SLOT);
}

fn writes_to_devices() {
    let line =
        "mkfifo pipe; exec 3<>pipe; hornopt --passes none in.ll -o pipe; test -p pipe; echo end >&3; sed /^end/q <&3";
    assert_eq!(folder().shell(line).success(), format!("{SLOT}end\n"));
}

fn closed_pipe_is_quiet() {
    let (reader, writer) = std::io::pipe().expect("a pipe");
    drop(reader);
    let outcome = folder().run(hornopt().arg("in.ll").stdout(writer));
    assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""));
}

fn wrong_usage_exits_2() {
    let unknown = folder().shell("hornopt --passes sroa,gvn in.ll");
    unknown.failure(2, "gvn");
    assert!(!unknown.stderr.contains("another file"), "{}", unknown.stderr);
    folder().shell("hornopt in.ll broken.ll").failure(2, "one file at a time");
    folder().shell("hornopt -j 0 in.ll").failure(2, "--jobs");
    folder().shell("hornopt --verfy in.ll").failure(2, "--verify");
}

fn names_missing_files() {
    folder().shell("hornopt absent.ll").failure(1, "cannot read absent.ll");
    folder().shell("hornopt in.ll -o absent/out.ll").failure(1, "cannot write absent/out.ll");
}

fn colour_follows_the_terminal() {
    let mut command = hornopt();
    command.arg("broken.ll").env_remove("NO_COLOR").env_remove("FORCE_COLOR").env_remove("CLICOLOR_FORCE");
    assert!(!folder().run(&mut command).stderr.contains('\x1b'));
    assert!(folder().run(command.env("FORCE_COLOR", "1")).stderr.contains('\x1b'));
}

fn bitcode_without_llvm_says_what_to_run() {
    let folder = Folder::with(&[("in.bc", b"BC\xC0\xDE\x35\x14")]);
    folder.run(hornopt().arg("in.bc").env("PATH", "")).failure(1, "llvm-dis in.bc");
}

fn reads_bitcode() {
    assert!(folder().shell("opt-22 in.ll | hornopt --passes none").success().contains(SLOT));
    folder().shell("opt-22 in.ll | head -c 100 | hornopt").failure(1, "cannot read the bitcode in <stdin>");
}

fn completes() {
    assert!(folder().shell("hornopt completions bash").success().contains("--passes"));
}

fn colliding_outputs_are_refused() {
    let folder = folder();
    folder.shell("ln -s in.ll soft; ln in.ll hard; hornopt rules export mine").success();
    for remarks in ["in.ll", "./soft", "hard", "mine/../in.ll"] {
        folder.shell(&format!("hornopt in.ll --remarks {remarks}")).failure(2, "the same file as the input");
    }
    folder.shell("hornopt --remarks in.ll <in.ll").failure(2, "the same file as the input");
    for flags in ["-o new --remarks ./new", "-o out.ll --remarks out.ll", "--remarks -", "--remarks /dev/stdout"] {
        folder.shell(&format!("hornopt in.ll {flags}")).failure(2, "the same file as the output");
    }
    folder.shell("hornopt in.ll --rules mine -o mine/optnone.dl").failure(2, "would overwrite the rules");
    folder.shell("hornopt in.ll >>in.ll").failure(2, "redirected to the input");
    folder.shell("hornopt in.ll -o /dev/null --remarks /dev/null").success();
    folder.shell("hornopt in.ll -o out.ll --remarks absent/remarks").failure(1, "cannot write");
    assert_eq!((folder.read("in.ll").as_str(), folder.read("out.ll").as_str()), (SLOT, "precious"));
}

fn open_streams_lose_nothing() {
    for (name, descriptor) in [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/3", 3), ("log", 1)] {
        let steps =
            format!("echo before >&{descriptor}; hornopt --passes none in.ll -o {name}; echo after >&{descriptor}");
        let log = folder().shell(&format!("{{ {steps}; }} {descriptor}>log; cat log")).success();
        assert_eq!(log, format!("before\n{SLOT}after\n"), "{name}");
    }
}

/// The output is staged while hornopt waits for someone to read its remarks.
fn a_signal_leaves_no_temporary_file() {
    let line = "mkfifo pipe; hornopt in.ll -o out.ll --remarks pipe &
        until ls -A | grep -q '^[.]hornopt'; do kill -0 $!; sleep 0.02; done
        kill -TERM $!; wait $! || echo $?; ls -A; cat out.ll";
    assert_eq!(folder().shell(line).success(), "143\nbroken.ll\nin.ll\nout.ll\npipe\nprecious");
}

fn control_characters_are_escaped() {
    let text = SLOT.replace("@f", "@\"f\x1b[2J\"").replace("%slot", "%\"s\\1B[31m\\07\u{202e}\"");
    let folder =
        Folder::with(&[("in\x1b.ll", text.as_str()), ("bad\x07.ll", &text.replace("ret i32 %y", "ret i32 %\"\x1b\""))]);
    for command in [
        "why in*",
        "why in* --depth 2",
        "why in* --format json",
        "why in* --function \x1b",
        "query in* stack_slot",
        "memssa in*",
        "check in* in*",
        "in* -o /dev/null --remarks -",
        "bad*",
        "absent\x1b",
        "--\x1b",
    ] {
        let shown = folder.shell(&format!("hornopt {command} 2>&1 || true")).success();
        assert!(!shown.is_empty() && !shown.contains(['\x1b', '\x07', '\u{202e}']), "{command:?}: {shown:?}");
    }
}

fn names_are_plain_in_remarks() {
    let folder = Folder::with(&[("in.ll", SLOT.replace("@f", r#"@"gr\C3\B6\C3\9Fe""#))]);
    assert!(folder.shell("hornopt in.ll -o /dev/null --remarks -").success().contains("'größe'"));
}
