//! `hornopt rules audit`: it passes the built-in rules, and catches unsound edits.

use libtest_mimic::Trial;

use super::process::Folder;
use crate::trials;

pub fn trials() -> Vec<Trial> {
    trials!(Trial::test, "audit": built_in_rules_pass, edited_rule_is_named, dropped_condition_has_small_counterexample,
        every_legality_condition_is_needed)
}

fn built_in_rules_pass() {
    let report = Folder::empty().shell("hornopt rules audit --all-rules --count 500").success();
    assert!(report.contains("No miscompile") && report.contains("pad_may_unwind"), "{report}");
    for rule in ["store_dominates_exits", "every_path_stores", "promote_under_flag", "element_is_selected"] {
        assert!(!report.contains(rule), "{report}");
    }
}

fn edited_rule_is_named() {
    let folder = Folder::empty();
    let edit = "sed -i.old '/^may_store_on_exit/s/, !store_misses_exit(lp, store, _)//' mine/licm/promote.dl";
    folder.shell(&format!("hornopt rules export mine && {edit}")).success();
    let report = folder.shell("! hornopt rules audit --rules mine").success();
    assert!(report.lines().any(|line| line.contains("store_dominates_exits") && line.contains("(edited)")), "{report}");
    let passes = report.split(['\n', ':']).next().and_then(|line| line.split(' ').next_back()).unwrap_or_default();
    let rerun = format!("hornopt --rules mine --passes {passes} counterexample.ll -o out.ll");
    let verdict = folder.shell(&format!("{rerun} && ! hornopt check counterexample.ll out.ll")).success();
    assert!(verdict.contains("FAILED"), "{verdict}");
}

fn dropped_condition_has_small_counterexample() {
    let folder = Folder::empty();
    folder.shell("hornopt rules audit --mutate --only store_dominates_exits").success();
    let found = folder.shell("cat store_dominates_exits-2.ll").success();
    assert!(found.starts_with("; Miscompile") && found.lines().count() < 25, "{found}");
}

/// A new condition needs a function under tests/ that shows why, or a mark.
fn every_legality_condition_is_needed() {
    let tests = shlex::try_quote(concat!(env!("CARGO_MANIFEST_DIR"), "/tests")).expect("a path has no NUL");
    Folder::empty().shell(&format!("hornopt rules audit --mutate --count 200 {tests}")).success();
}
