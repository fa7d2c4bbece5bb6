//! `hornopt rules audit`: it passes the built-in rules, and catches unsound edits.

use libtest_mimic::Trial;

use super::process::Folder;
use crate::trials;

pub fn trials() -> Vec<Trial> {
    trials!(Trial::test, "audit": built_in_rules_pass, built_in_rules_pass_on_the_tests,
        edited_rule_is_named, rare_shape_is_found, each_edit_has_its_effect,
        own_file_exercises_an_edit, known_counterexample_refutes_an_edit,
        deleted_rule_is_blamed, dropped_condition_has_small_counterexample,
        false_mark_is_found, false_relation_mark_is_found, module_rule_is_needed,
        unused_false_fact_is_found, own_meaning_is_held, own_pass_is_audited, every_legality_condition_is_needed)
}

/// A folder whose directory `mine` has the built-in rules and some more, each given by its name and its text.
fn with_added(rules: &[(&str, &str)]) -> Folder {
    let folder = Folder::empty();
    folder.shell("hornopt rules export mine").success();
    let item = |(name, text): &(&str, &str)| format!("/// An experiment.\n#[rule({name})]\n{text}\n");
    folder.write("mine/added.dl", rules.iter().map(item).collect::<String>());
    folder
}

/// A path under `tests/`, quoted for the shell.
fn in_tests(path: &str) -> String {
    let path = format!("{}/tests/{path}", env!("CARGO_MANIFEST_DIR"));
    shlex::try_quote(&path).expect("a path has no NUL").into_owned()
}

/// What the report says of an edited rule.
fn effect<'a>(report: &'a str, rule: &str) -> &'a str {
    let line = report.lines().find(|line| line.starts_with(&format!("rule {rule} (")));
    line.and_then(|line| line.split_once("): ")).unwrap_or_else(|| panic!("{rule} is not in:\n{report}")).1
}

const SOUND: (&str, &str) = (
    "offer_two_words",
    "offered_type(alloca, part, vector_type(2, integer_type(32)), 0 - 99 * RANKS_PER_KIND) <-- partition(alloca, part, 8);",
);
const UNEXERCISED: (&str, &str) =
    ("cold_function_is_alone", r#"identified(object) <-- function_attribute("cold"), value_kind(object, "argument");"#);

fn built_in_rules_pass() {
    let report = Folder::empty().shell("hornopt rules audit --all-rules --strict --unfired --count 600").success();
    assert!(report.contains("No miscompile") && report.contains("pad_may_unwind"), "{report}");
    for rule in ["store_dominates_exits", "every_path_stores", "promote_under_flag", "element_is_selected"] {
        assert!(!report.contains(rule), "{report}");
    }
    assert!(!Folder::empty().shell("hornopt rules audit --count 10").success().contains("pad_may_unwind"));
}

/// The test files have shapes that the generator lacks, such as a function that takes many rounds.
fn built_in_rules_pass_on_the_tests() {
    let tests = in_tests("");
    for flags in ["", "--all-rules"] {
        Folder::empty().shell(&format!("hornopt rules audit {flags} --count 0 {tests}")).success();
    }
}

fn known_counterexample_refutes_an_edit() {
    let folder = with_added(&[]);
    folder.shell("sed -i.old '/!path_misses_accesses(lp, loc, _),/d' mine/licm/paths.dl").success();
    let report = folder.shell("! hornopt rules audit --rules mine --count 1").success();
    assert!(
        effect(&report, "no_path_misses_accesses") == "refuted" && report.contains("hornopt's tests/audit/"),
        "{report}"
    );
}

fn edited_rule_is_named() {
    let folder = with_added(&[SOUND]);
    folder
        .shell("sed -i.old '/^may_store_on_exit/s/, !store_misses_exit(lp, store, _)//' mine/licm/promote.dl")
        .success();
    let report = folder.shell("! hornopt rules audit --rules mine").success();
    assert!(report.starts_with("rule store_dominates_exits (edited, mine/licm/promote.dl:"), "{report}");
    assert!(effect(&report, "store_dominates_exits") == "refuted" && effect(&report, SOUND.0) != "refuted", "{report}");
    let passes = report.split("Miscompile with --passes ").nth(1).and_then(|rest| rest.split(':').next());
    let rerun = format!("hornopt --rules mine --passes {} counterexample.ll -o out.ll", passes.unwrap_or_default());
    let verdict = folder.shell(&format!("{rerun} && ! hornopt check counterexample.ll out.ll")).success();
    assert!(verdict.contains("FAILED"), "{verdict}");
}

fn rare_shape_is_found() {
    let folder =
        with_added(&[("lane_keeps_nothing", r#"keeps_no_pointer(user, _) <-- opcode(user, "insertelement");"#)]);
    let report = folder.shell("! hornopt rules audit --rules mine --count 1500").success();
    assert_eq!(effect(&report, "lane_keeps_nothing"), "refuted");
}

fn each_edit_has_its_effect() {
    let redundant = ("alloca_is_its_own", "identified(object) <-- allocates(object, _, _);");
    let folder = with_added(&[SOUND, UNEXERCISED, redundant]);
    let report = folder.shell("hornopt rules audit --rules mine --count 100").success();
    assert!(effect(&report, SOUND.0).starts_with("changed ") && effect(&report, SOUND.0).contains("that passed"));
    assert_eq!(effect(&report, UNEXERCISED.0), "never fired");
    assert!(effect(&report, redundant.0).starts_with("fired and changed nothing"), "{report}");
    assert!(report.contains("Not tested: 2 edits") && !report.contains("No miscompile"), "{report}");
    assert_eq!(folder.shell("! hornopt rules audit --rules mine --count 100 --strict -j 1").success(), report);
    with_added(&[SOUND]).shell("hornopt rules audit --rules mine --count 100 --strict").success();
}

fn own_file_exercises_an_edit() {
    let folder = with_added(&[UNEXERCISED]);
    let own = "target datalayout = \"e\"
define void @chilly(ptr %from, ptr %to, i1 %c) cold {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %from
  %new = add i32 %old, 1
  store i32 %new, ptr %to
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
";
    folder.write("own.ll", own);
    let report = folder.shell("! hornopt rules audit --rules mine --count 0 --inputs 200 own.ll").success();
    assert!(effect(&report, UNEXERCISED.0) == "refuted" && report.contains("@chilly of own.ll"), "{report}");
}

/// An obstacle that is missing is in no proof, so only reverting shows it.
fn deleted_rule_is_blamed() {
    let report = Folder::empty().shell("! hornopt rules audit --disable-rule rival_reads").success();
    assert_eq!(effect(&report, "rival_reads"), "refuted");
}

/// No built-in pass reads `same_bytes`.
fn unused_false_fact_is_found() {
    let rule = "same_bytes(one, other) <-- access_range(one, anchor, _, size), access_range(other, anchor, _, size);";
    let report =
        with_added(&[("any_offset_will_do", rule)]).shell("! hornopt rules audit --rules mine --count 60").success();
    assert_eq!(effect(&report, "any_offset_will_do"), "refuted");
    assert!(report.contains("False fact: ") && report.contains("[same_bytes_differed]"), "{report}");
}

fn own_meaning_is_held() {
    let audit = |opcode: &str, expectation: &str| {
        let folder = with_added(&[
            ("result_is_natural", &format!("natural(inst) <-- instruction(\"{opcode}\", inst);")),
            ("seen_negative", "was_negative(inst) <-- seen_number(inst, least, _), natural(inst), if least < 0;"),
        ]);
        let declarations = "/// {inst} is not negative.\npub relation natural(inst: Inst);\n\
            /// {inst} was negative.\n#[invariant]\nrelation was_negative(inst: Inst);\n";
        folder.write("mine/natural.dl", declarations);
        folder.shell(&format!("{expectation} hornopt rules audit --rules mine --count 60")).success()
    };
    let report = audit("xor", "!");
    assert!(effect(&report, "result_is_natural") == "refuted" && report.contains("[was_negative]"), "{report}");
    assert!(effect(&audit("zext", ""), "result_is_natural").starts_with("fired and changed nothing"));
}

fn own_pass_is_audited() {
    let folder =
        with_added(&[("any_fill_is_dead", "dead_fill(call) <-- instruction(\"call\", call), fills(call, _);")]);
    let pass = "/// {call} goes.\n#[edit(erase)]\nrelation dead_fill(call: Inst);\n/// Drops fills.\npass unfill = dead_fill;\n";
    folder.write("mine/pass.dl", pass);
    let report = folder.shell("! hornopt rules audit --rules mine --count 240").success();
    assert!(effect(&report, "any_fill_is_dead") == "refuted" && report.contains("--passes unfill"), "{report}");
}

fn false_mark_is_found() {
    let folder = with_added(&[]);
    let mark = r#"s/, !store_misses_exit(lp, store, _);/, #[speed("it is not")] !store_misses_exit(lp, store, _);/"#;
    folder.shell(&format!("sed -i.old '/^may_store_on_exit/{mark}' mine/licm/promote.dl")).success();
    let report = folder.shell("! hornopt rules audit --rules mine --mutate --only store_dominates_exits:2").success();
    assert!(report.starts_with("MISMARKED store_dominates_exits:2"), "{report}");
}

/// The command that tries one mutant on one file of `tests/audit`.
fn mutate_on(file: &str, mutant: &str) -> String {
    let path = in_tests(&format!("audit/{file}"));
    format!("hornopt rules audit --mutate --count 0 --only {mutant} {path}")
}

fn false_relation_mark_is_found() {
    let folder = with_added(&[]);
    assert!(folder.shell(&mutate_on("bounds.ll", "bounds_of_mask:0")).success().starts_with("careful"));
    folder.shell("sed -i.old 's/^relation loop_tree/#[permits] &/' mine/cfg/nesting.dl").success();
    let report =
        folder.shell(&format!("! {} --rules mine", mutate_on("aliasing.ll", "loop_hangs_from_entry:0"))).success();
    assert!(report.starts_with("MISMARKED loop_hangs_from_entry:0"), "{report}");
}

/// No round derives a `module` relation.
fn module_rule_is_needed() {
    assert!(Folder::empty().shell(&mutate_on("globals.ll", "callee_touches_global:0")).success().starts_with("needed"));
}

fn dropped_condition_has_small_counterexample() {
    let folder = Folder::empty();
    folder.shell("hornopt rules audit --mutate --only store_dominates_exits").success();
    let found = folder.shell("cat store_dominates_exits-2.ll").success();
    assert!(found.starts_with("; Miscompile") && found.lines().count() < 25, "{found}");
}

/// A new condition needs a function under tests/ that shows why, or a mark.
fn every_legality_condition_is_needed() {
    let tests = in_tests("");
    Folder::empty().shell(&format!("hornopt rules audit --mutate --quick --count 0 {tests}")).success();
}
