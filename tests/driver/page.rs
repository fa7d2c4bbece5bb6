//! The report page, in Chromium. `tests/page/checks.js` has the checks, and runs inside the page.

use libtest_mimic::Trial;

use super::explain::AWKWARD;
use super::process::{Folder, has_llvm, tool};

/// Each check with the size of its window, and the fragment that the page is opened at.
const CHECKS: &[(&str, &str, &str)] = &[
    ("findings_lead_in_the_source", WIDE, ""),
    ("a_finding_leads_to_its_proof", WIDE, ""),
    ("the_diff_is_aligned", WIDE, "view=verdicts&search=%25pair"),
    ("focus_survives_a_redraw", WIDE, "view=verdicts"),
    ("the_answer_is_one_tab_away", WIDE, "view=verdicts"),
    ("filters_in_use_are_in_sight", WIDE, "view=verdicts&reason=pinned&verdict=promoted"),
    ("a_function_matches_exactly", WIDE, "view=verdicts&function=many1"),
    ("variables_and_files_are_searched", WIDE, "view=verdicts"),
    ("a_link_holds_in_another_report", WIDE, "view=verdicts&open=many.ll+many299+sroa+%25slot"),
    ("every_step_of_the_history_does_something", WIDE, "view=verdicts"),
    ("a_narrow_window_stays_still", "420,700", "view=verdicts"),
    ("a_verdict_quotes_its_source", WIDE, "view=verdicts&search=source.cpp"),
    ("a_folded_step_opens", WIDE, "view=verdicts&search=%25pair"),
    ("names_are_shown_whole", "420,700", "view=verdicts&search=lengthy"),
    ("names_stay_text", WIDE, "view=verdicts&search=awkward"),
];

const WIDE: &str = "1300,800";

pub fn trials() -> Vec<Trial> {
    let is_missing = which::which("chromium").is_err() || !has_llvm();
    let trial = |&(name, window, fragment): &(&'static str, &'static str, &'static str)| {
        Trial::test(format!("page::{name}"), move || {
            let folder = folder();
            let make = "hornopt why --format html loops.ll cases.ll source.ll many.ll awkward.ll absent.ll >page.html";
            folder.shell(&format!("clang-22 -O2 -g -S -emit-llvm loops.c; {make}")).failure(1, "1 of 6 files failed");
            check(&folder, name, window, fragment)
        })
    };
    let of_advise = |name: &'static str, file: &'static str| {
        Trial::test(format!("page::of_advise::{name}"), move || {
            let folder = folder();
            folder.shell(&format!("echo 'int x;' >empty.c; hornopt advise {file} --format html >page.html")).success();
            check(&folder, name, WIDE, "")
        })
    };
    let others = [
        of_advise("a_finding_leads_to_its_proof", "loops.c"),
        of_advise("an_empty_report_names_its_file", "empty.c"),
        of_advise("a_note_is_shown", "many.ll"),
    ];
    CHECKS.iter().map(trial).chain(others).map(|trial| trial.with_ignored_flag(is_missing)).collect()
}

fn folder() -> Folder {
    let folder = super::explain::folder();
    let function = |name: String| format!("define void @{name}() {{\n  %slot = alloca i32\n  ret void\n}}\n");
    let names = (0..300).map(|number| format!("many{number}")).chain(["lengthy".repeat(20)]);
    folder.write("many.ll", names.map(function).collect::<String>());
    folder.write("awkward.ll", AWKWARD);
    folder.write("loops.c", include_str!("../advice/loops.c"));
    folder
}

fn check(folder: &Folder, name: &str, window: &str, fragment: &str) -> Result<(), libtest_mimic::Failed> {
    let script = format!("<script type=module>{}\nrun({name});</script></body>", include_str!("../page/checks.js"));
    folder.write("checked.html", folder.read("page.html").replace("</body>", &script));
    let address = format!("file://{}#{fragment}", folder.path("checked.html").display());
    let flags =
        "--headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir=profile --dump-dom";
    let mut chromium = tool("chromium");
    chromium.args(flags.split(' ')).args([
        "--virtual-time-budget=600000",
        &format!("--window-size={window}"),
        &address,
    ]);
    let page = folder.run(&mut chromium).success();
    match page.split_once("data-outcome=\"").and_then(|(_, rest)| rest.split('"').next()) {
        Some("passed") => Ok(()),
        outcome => Err(outcome.unwrap_or("the check did not end").into()),
    }
}
