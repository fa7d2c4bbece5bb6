//! Makes a test of every `tests/**/*.ll`, and runs the tests of the command line beside them.
//!
//! A file says what it expects in comment lines, which hornopt is not shown:
//!
//! | Line | Meaning |
//! |---|---|
//! | `; RUN: FLAGS` | Run `hornopt FLAGS FILE`, or put the file where FLAGS has `%s`. What follows, up to the next `RUN`, is about this run. Adjacent `RUN` lines share their expectations. The default is one run without flags. |
//! | `; IN: @f` or `; IN: @f %block` | Look only there, until the next `IN`. An empty `IN:` is the whole output again. |
//! | `; PRESENT: REGEX`, `; ABSENT: REGEX` | It matches there, or does not. `^` and `$` are the ends of a line. |
//! | `; COUNT: N REGEX` | It matches there N times. |
//! | `; UNCHANGED` | The text there is as it was in the input. |
//! | `; NOTE: REGEX` | It matches stderr. |
//! | `; ERROR: TEXT` | stderr contains the text, and the exit status is 1. |
//! | `; STATUS: N` | The exit status is N. |
//! | `; RUNS` | `lli-22` runs the output's `main`, which returns 0. |
//! | `; AFTER: LINE`, `LINE ; BEFORE` | A second file, `after`, has the first kind of line and lacks the second, for `; RUN: check %s after`. |
//! | `; NOT-FOR-LLVM: REASON` | LLVM 22 cannot read this output. |
//!
//! A directive that stands in a function's body is about that function. When FLAGS does not start with a subcommand,
//! the output is IR: hornopt must read it back with `--verify`, `hornopt check` must find that it refines the input,
//! and in a second test, named `FILE (llvm)`, `opt-22` must read it without a word.
//!
//! A third test, `FILE (why)`, holds the verdicts of `hornopt why` to what the optimiser does.
//! `INSTA_UPDATE=always cargo test` refreshes the snapshots in `tests/explain/`.
//!
//! Tests that need LLVM are ignored when it is missing, unless `HORNOPT_REQUIRE_LLVM=1`.

mod driver {
    pub mod audit;
    pub mod cc;
    pub mod check;
    pub mod cli;
    pub mod debugger;
    pub mod expectations;
    pub mod explain;
    pub mod hostile;
    pub mod passes;
    pub mod pasted;
    pub mod process;
    pub mod releases;
    pub mod rules;
}

use std::fs;
use std::path::Path;

use driver::expectations::{Expectation, Run, TestFile};
use driver::process::{Folder, Outcome, hornopt, llvm_trial, tool};
use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> std::process::ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let mut trials = driver::cli::trials();
    trials.extend(driver::cc::trials());
    trials.extend(driver::explain::trials());
    trials.extend(driver::rules::trials());
    trials.extend(driver::passes::trials());
    trials.extend(driver::releases::trials());
    trials.extend(driver::check::trials());
    trials.extend(driver::audit::trials());
    trials.extend(driver::hostile::trials());
    trials.extend(driver::pasted::trials());
    trials.extend(driver::debugger::trials());
    let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.file_name() != "target") {
        let path = entry.expect("tests/ is readable").into_path();
        if path.extension().is_some_and(|extension| extension == "ll") {
            let name = path.strip_prefix(&root).expect("it was found there").display().to_string();
            let (same_path, explained) = (path.clone(), path.clone());
            trials.push(Trial::test(format!("{name} (why)"), move || driver::explain::verdicts_agree(&explained)));
            trials.push(Trial::test(&name, move || for_each_run(&path, check_alone)));
            trials.push(llvm_trial(format!("{name} (llvm)"), move || for_each_run(&same_path, check_with_llvm)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// One run of hornopt on a test file, in a folder of its own.
struct Attempt<'a> {
    run: &'a Run,
    folder: &'a Folder,
    name: &'a str,
    input: &'a [u8],
    outcome: Outcome,
}

fn for_each_run(path: &Path, check: fn(&Attempt) -> Result<(), String>) -> Result<(), Failed> {
    let file = TestFile::parse(&fs::read(path)?)?;
    let name = &path.file_name().unwrap_or_default().to_string_lossy();
    let folder = &Folder::with(&[(name, &file.input), ("after", &file.after)]);
    for run in &file.runs {
        let outcome = folder.run(hornopt().args(run.arguments(name)));
        let attempt = Attempt { run, folder, name, input: &file.input, outcome };
        check(&attempt).map_err(|problem| {
            let Outcome { stdout, stderr, .. } = &attempt.outcome;
            format!("hornopt {}: {problem}\n--- stdout\n{stdout}--- stderr\n{stderr}", run.arguments(name).join(" "))
        })?;
    }
    Ok(())
}

fn check_alone(Attempt { run, folder, name, input, outcome }: &Attempt) -> Result<(), String> {
    run.check(&String::from_utf8_lossy(input), outcome)?;
    if run.prints_ir() {
        folder.write("output", &outcome.bytes);
        folder.run(hornopt().args(["--passes", "none", "--verify", "output"])).require_success("reading it back")?;
        folder.run(hornopt().args(["check", "--inputs", "64", name, "output"])).require_success("hornopt check")?;
    }
    Ok(())
}

fn check_with_llvm(Attempt { run, folder, outcome, .. }: &Attempt) -> Result<(), String> {
    if !run.prints_ir() || run.expectations.contains(&Expectation::NotForLlvm) {
        return Ok(());
    }
    outcome.require_success("hornopt")?;
    folder.write("output", &outcome.bytes);
    let verified = folder.run(tool("opt-22").args(["-passes=verify", "-disable-output", "output"]));
    // Broken debug info is only a warning.
    if verified.status != Some(0) || !verified.stderr.is_empty() {
        return Err(format!("opt-22 says: {}", verified.stderr));
    }
    if run.expectations.contains(&Expectation::Runs) {
        folder.run(tool("lli-22").arg("output")).require_success("lli-22")?;
    }
    Ok(())
}
