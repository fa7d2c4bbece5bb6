//! Makes a test of every `tests/**/*.ll`, and runs the tests of the command line beside them.
//!
//! `hornopt rules test` runs each file, and `docs/workbench.md` describes the directives. With LLVM 22 it also has
//! `opt-22` verify each output. A second test, `FILE (why)`, holds the verdicts of `hornopt why` to what the optimiser
//! does. `INSTA_UPDATE=always cargo test` refreshes the snapshots in `tests/explain/`.
//!
//! Tests that need LLVM are ignored when it is missing, unless `HORNOPT_REQUIRE_LLVM=1`.

mod driver {
    pub mod advise;
    pub mod audit;
    pub mod budgets;
    pub mod cc;
    pub mod check;
    pub mod cli;
    pub mod debugger;
    pub mod editor;
    pub mod explain;
    pub mod hostile;
    pub mod manual;
    pub mod page;
    pub mod passes;
    pub mod pasted;
    pub mod process;
    pub mod releases;
    pub mod rules;
    pub mod workbench;
}

use std::path::Path;

use driver::process::{Folder, has_llvm, hornopt};
use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> std::process::ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let mut trials = driver::cli::trials();
    trials.extend(driver::budgets::trials());
    trials.extend(driver::cc::trials());
    trials.extend(driver::explain::trials());
    trials.extend(driver::advise::trials());
    trials.extend(driver::manual::trials());
    trials.extend(driver::page::trials());
    trials.extend(driver::rules::trials());
    trials.extend(driver::passes::trials());
    trials.extend(driver::releases::trials());
    trials.extend(driver::workbench::trials());
    trials.extend(driver::editor::trials());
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
            let explained = path.clone();
            trials.push(Trial::test(format!("{name} (why)"), move || driver::explain::verdicts_agree(&explained)));
            trials.push(Trial::test(&name, move || meets_its_expectations(&path)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn meets_its_expectations(path: &Path) -> Result<(), Failed> {
    let mut command = hornopt();
    command.args(["rules", "test"]).arg(path).args(has_llvm().then_some("--llvm"));
    Ok(Folder::empty().run(&mut command).require_success("the test")?)
}
