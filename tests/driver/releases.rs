//! What was written against an earlier release still works: its rule directories, its names and its library calls.

use std::collections::HashMap;

use libtest_mimic::Trial;

use super::explain::folder;
use super::process::Folder;
use super::rules::edit;
use crate::trials;

pub fn trials() -> Vec<Trial> {
    trials!(Trial::test, "releases":
        an_unedited_export_gives_todays_output, an_edit_may_keep_the_old_numbers_of_values,
        an_edit_may_keep_the_old_way_to_the_root, any_old_rule_works_among_todays, an_old_promotion_repeats_no_write,
        harmless_conditions_may_be_dropped, an_added_rule_erases_only_with_promoted_slots,
        added_items_hold, changed_items_hold, deleted_items_stay_deleted,
        every_old_name_is_known, old_library_calls_work)
}

const STAMP: &str = include_str!("../../src/pipeline/stamp-before-passes.json");

/// The directory `old`, as the last release before declared passes exported it.
fn exported() -> Folder {
    let folder = folder();
    let rules =
        shlex::try_quote(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/releases/format-1")).expect("it has no NUL");
    folder.shell(&format!("cp -R {rules} old")).success();
    folder.write("old/stamp.json", STAMP);
    folder.write("hoist.ll", include_str!("../library/accesses.ll"));
    folder
}

/// Takes out the item that starts with `start`.
fn delete(folder: &Folder, file: &str, start: &str) {
    let text = folder.read(file);
    let (before, rest) = text.split_once(start).expect("the item is there");
    folder.write(file, format!("{before}{}", rest.split_once(";\n").expect("it ends").1));
}

fn an_unedited_export_gives_todays_output() {
    let folder = exported();
    let expected = folder.shell("hornopt cases.ll --all-rules").success();
    for prepare in ["true", "rm old/stamp.json"] {
        let outcome = folder.shell(&format!("{prepare}; hornopt cases.ll --all-rules --rules old"));
        assert!(
            outcome.stderr.contains("0 changed, 0 added, 0 deleted") && !outcome.stderr.contains("warning"),
            "{outcome:?}"
        );
        assert_eq!(outcome.stdout, expected);
    }
}

/// That release numbered the flow of values from zero, in preorder, and today's climb must be right for those too.
fn an_edit_may_keep_the_old_numbers_of_values() {
    let folder = exported();
    let rules = folder.read("old/ssa/equivalence.dl");
    folder.write("old/ssa/equivalence.dl", rules.replace("in flows(from, to);", "in flows(from, to), if number >= 0;"));
    let start = "define i32 @f(i1 %c) {\n%slot = alloca i32\nstore i32 1, ptr %slot\nbr i1 %c, label %set, label %on";
    let rest = "set:\nstore i32 2, ptr %slot\nbr label %on\non:\n%v = load i32, ptr %slot\nret i32 %v\n}";
    folder.write("join.ll", format!("{start}\n{rest}\n"));
    let outcome = folder.shell("hornopt join.ll --rules old");
    assert!(outcome.stderr.contains("1 changed") && outcome.stdout.contains("phi i32"), "{outcome:?}");
}

/// In that release only a source led a climber to the root, so today's other ways there must not rest on that rule.
fn an_edit_may_keep_the_old_way_to_the_root() {
    let folder = exported();
    let rules = folder.read("old/ssa/equivalence.dl");
    folder.write("old/ssa/equivalence.dl", rules.replace("flow_source(at);", "flow_source(at), if at >= 0;"));
    let edited = folder.shell("hornopt generate --seed 1 --count 100 > many.ll; hornopt many.ll --rules old");
    assert!(edited.stderr.contains("1 changed"), "{}", edited.stderr);
    assert!(edited.success() == folder.shell("hornopt many.ll").success());
}

/// The rules whose results have been corrected or improved since. An edit of one keeps the old result, with a warning.
const MENDED: &str =
    "access_is_divisible argument_dies element_store_loses_bits hoisted_speculatively lend_to_rare_calls
    noalias_value_is_local offset_after_step other_access_synchronises promise_by_attribute promote_around_rare_calls
    promote_location promote_under_flag reader_cannot_write side_exit_sees_object size_by_promise
    size_is_known_unless_null store_on_every_exit type_fills_its_bytes use_may_capture";

/// An edited rule stays as it was released, among today's others. Here each gains a condition that always holds.
fn any_old_rule_works_among_todays() {
    // Each rule is edited in its own choice of half the runs, so for any two there is a run that edits only the first.
    const RUNS: u32 = 13;
    let folder = exported();
    let paths = folder.shell("ls old/*.dl old/*/*.dl").success();
    let files: Vec<_> = paths.lines().map(|path| (path, folder.read(path))).collect();
    let rule = regex::Regex::new(r"(#\[rule\((\w+)\)[^;]*);").expect("it is a regex");
    let names = files.iter().flat_map(|(_, text)| rule.captures_iter(text)).map(|found| found[2].to_owned());
    let mut choices = (0..1u32 << RUNS).filter(|runs| runs.count_ones() == RUNS / 2);
    let runs_of: HashMap<_, _> = (names.filter(|name| !MENDED.split_whitespace().any(|mended| mended == name)))
        .map(|name| (name, choices.next().expect("there are enough choices")))
        .collect();
    assert!(runs_of.len() > 1000);

    // LICM alone promotes its own slots among others that stay.
    let optimize =
        |rules| format!("for it in sroa,licm licm; do hornopt many.ll --all-rules --passes $it {rules}; done");
    folder.shell("hornopt generate --seed 1 --count 100 > many.ll").success();
    let expected = folder.shell(&optimize("")).success();
    let fails = |&run: &u32| {
        let is_edited = |name: &str| runs_of.get(name).is_some_and(|runs| runs >> run & 1 == 1);
        let edited = |found: &regex::Captures| match (is_edited(&found[2]), found[1].contains("<--")) {
            (true, true) => format!("{}, if 0 < 1;", &found[1]),
            (true, false) => format!("{} <-- if 0 < 1;", &found[1]),
            (false, _) => found[0].to_owned(),
        };
        files.iter().for_each(|(path, text)| folder.write(path, &*rule.replace_all(text, edited)));
        let outcome = folder.shell(&optimize("--rules old"));
        let count = runs_of.keys().filter(|name| is_edited(name)).count();
        assert!(outcome.stderr.contains(&format!("({count} changed")), "{}", outcome.stderr);
        outcome.stdout != expected
    };
    let failed = (0..RUNS).filter(fails).fold(0, |failed, run| failed | 1 << run);
    let suspects: Vec<_> = runs_of.iter().filter(|&(_, runs)| runs & !failed == 0).map(|(name, _)| name).collect();
    assert!(failed == 0, "an edit changes the output; these were edited only in runs that failed: {suspects:?}");
}

/// That release did not ask whether a later write retypes the location, so nothing may count on the answer.
fn an_old_promotion_repeats_no_write() {
    let folder = exported();
    edit(
        &folder,
        "old/licm/promote.dl",
        "    may_store_on_exit(lp, loc),",
        "    may_store_on_exit(lp, loc), if 0 < 1,",
    );
    folder.write(
        "late.ll",
        r#"declare void @bump(ptr) nounwind willreturn nosync memory(argmem: readwrite)
        define void @f(ptr %count, ptr %others, ptr noalias %calls, i32 %n) {
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %loop ]
          store i32 %i, ptr %count, !tbaa !3
          %other = getelementptr i64, ptr %others, i32 %i
          store i64 1, ptr %other, !tbaa !4
          call void @bump(ptr %calls)
          %next = add i32 %i, 1
          %more = icmp ult i32 %next, %n
          br i1 %more, label %loop, label %done
        done:
          ret void
        }
        !0 = !{!"root"}
        !1 = !{!"int", !0, i64 0}
        !2 = !{!"long", !0, i64 0}
        !3 = !{!1, !1, i64 0}
        !4 = !{!2, !2, i64 0}"#,
    );
    let outcome = folder.shell("hornopt late.ll --rules old --stats");
    assert!(outcome.stderr.contains("1  locations promoted in loops"), "{outcome:?}");
    assert!(outcome.stderr.contains("test of `retyped_later`, so"), "{outcome:?}");
    assert_eq!(outcome.stdout.matches("call void @bump").count(), 1, "{outcome:?}");
}

/// That release said that these conditions could go.
fn harmless_conditions_may_be_dropped() {
    let folder = exported();
    edit(&folder, "old/licm/hoist.dl", "    !preheader(lp, _),\n    loop_entry", "    if 0 < 1,\n    loop_entry");
    edit(&folder, "old/sroa/merges.dl", "    !same_slice(merge, _, _),", "    if 0 < 1,");
    folder.shell("hornopt generate --seed 1 --count 110 > many.ll; hornopt many.ll --rules old -o out.ll").success();
    folder.shell("hornopt check many.ll out.ll --inputs 4").success();
}

/// A directory of additions has no stamp to say which release it was written for.
fn an_added_rule_erases_only_with_promoted_slots() {
    let folder = folder();
    let rule = "erased_with_slot(user) <-- promotable(alloca), used_by(alloca, user, 1), store(user, _, _);";
    folder.write("mine/erase.dl", format!("/// A store goes with its slot.\n#[rule(erase_store)]\n{rule}\n"));
    let expected = folder.shell("hornopt generate --count 100 > many.ll; hornopt many.ll --passes licm").success();
    assert!(folder.shell("hornopt many.ll --passes licm --rules mine").success() == expected);
}

fn added_items_hold() {
    let folder = exported();
    folder.write(
        "old/mine.dl",
        r#"
        /// {inst} is mine. Today's rules have a relation of this name, and an input called `leaf`.
        pub relation may_write(inst: Inst);
        /// It reads a relation that has been renamed, and one that is gone.
        #[rule(my_write)]
        may_write(inst) <-- studied_access(_, inst), store(inst, _, _), def_reaches(inst, inst, 0);
        /// {slot} is a leaf.
        pub relation leaf(slot: Alloca);
        /// Today's rules have a rule of this name too.
        #[rule(leaf_is_loaded)]
        leaf(slot) <-- stack_slot(slot);
        /// No slot is promoted.
        #[rule(everything_needs_memory)]
        needs_memory(slot, slot) <-- leaf(slot);"#,
    );
    assert!(folder.shell("hornopt query cases.ll may_write --rules old").success().contains("\tstore "));
    let output = folder.shell("hornopt cases.ll --rules old --passes mem2reg").success();
    assert_eq!(output, folder.shell("hornopt cases.ll --passes none").success());
    assert_ne!(output, folder.shell("hornopt cases.ll --passes mem2reg").success());
}

fn changed_items_hold() {
    let folder = exported();
    let statistics = || folder.shell("hornopt hoist.ll --rules old --stats -o out.ll").stderr;
    assert!(statistics().contains("computations hoisted"));
    // A plan that Rust no longer reads, a declaration that has new marks, a renamed rule and one that is gone.
    edit(
        &folder,
        "old/licm/hoist.dl",
        "    point_range(inst, point, _);",
        "    point_range(inst, point, _), if point < 0;",
    );
    edit(&folder, "old/ssa/promotable.dl", "{alloca} stays in memory", "{alloca} is stuck");
    edit(&folder, "old/inputs/attributes.dl", "{call} has the attribute {name}.", "{call} is {name}.");
    edit(
        &folder,
        "old/cfg/dominance.dl",
        "highest_climb(block, highest), if at > highest;",
        "highest_climb(block, highest), if highest < at;",
    );
    edit(&folder, "old/memory/clobbers.dl", "    if object != other;", "    if other != object;");
    let said = statistics();
    assert!(said.contains("5 changed") && said.contains("allocas promoted") && !said.contains("hoisted"), "{said}");
    assert!(said.contains("rule footprint_in_other_object in old bears on nothing"), "{said}");
    assert!(folder.shell("hornopt why cases.ll --rules old --passes mem2reg").success().contains("is stuck"));
    assert!(folder.shell("hornopt rules show climb_lags --rules old").success().contains("if highest < at"));
}

fn deleted_items_stay_deleted() {
    let folder = exported();
    delete(&folder, "old/licm/hoist.dl", "/// A computation gives the same value every time.");
    delete(&folder, "old/memory/clobbers.dl", "/// The def's is.");
    // Today's rules have a new use for this relation.
    delete(&folder, "old/memory/clobbers.dl", "/// Their offsets differ from a root that no loop changes.");
    delete(&folder, "old/memory/clobbers.dl", "/// {value} may be computed more than once in a call.");
    delete(&folder, "old/memory/clobbers.dl", "/// Only the entry block is sure to run once.");
    let said = folder.shell("hornopt hoist.ll --rules old --stats -o out.ll").stderr;
    assert!(said.contains("allocas promoted") && !said.contains("computations hoisted"), "{said}");
    assert!(said.contains("deletes relation computed_again, which this release's new rules need"), "{said}");
    folder.shell("hornopt rules show hoist_computation --rules old").failure(1, "is called");
}

fn every_old_name_is_known() {
    let stamp: serde_json::Value = serde_json::from_str(STAMP).expect("it is JSON");
    let keys = || stamp["items"].as_object().expect("it has items").keys();
    let rules: Vec<_> = keys().filter_map(|key| key.strip_prefix("rule ")).collect();
    assert!(rules.len() > 1000);
    let folder = exported();
    folder.shell(&format!("hornopt cases.ll --enable-rule {}", rules.join(","))).success();

    let declared = regex::Regex::new(r"(?m)^(?:pub \w+|#\[(?:input|verdict).*\n(?:#.*\n)*relation) (\w+)\((.*)\);")
        .expect("it is a regex");
    let old = folder.shell("cat old/*.dl old/*/*.dl").success();
    let reader = |found: regex::Captures| {
        let (name, columns) = (&found[1], &found[2]);
        let variables: Vec<_> = columns.split(", ").filter_map(|it| Some(it.split_once(':')?.0)).collect();
        let (variables, columns) =
            (variables.join(", "), columns.replace("Flat<", "").replace("Min<", "").replace('>', ""));
        format!(
            "#[given({variables})] relation old_{name}({columns});\n/// It is read.\n#[rule(old_{name})] old_{name}({variables}) <-- {name}({variables});\n"
        )
    };
    let readers: Vec<_> = declared.captures_iter(&old).map(reader).collect();
    assert!(readers.len() > 200, "only {} relations were found", readers.len());
    folder.write("readers/readers.dl", readers.concat());
    folder.shell("hornopt cases.ll --rules readers").success();
}

fn old_library_calls_work() {
    use hornopt::{Options, Pass, Question, RuleSet};

    let mut module = hornopt::read("cases.ll", include_bytes!("../explain/cases.ll").into()).expect("it is valid");
    let mut rules = RuleSet::builtin();
    rules.enable_all();
    assert!(rules.switch_rule("climb_past_join", true).is_ok());
    let passes: Vec<Pass> = vec![Pass::Mem2reg, "sroa".parse().expect("it is a pass"), Pass::DEFAULT[1]];
    assert_eq!(passes.iter().copied().map(Pass::name).collect::<Vec<_>>(), ["mem2reg", "sroa", "licm"]);
    assert!("gvn".parse::<Pass>().is_err());
    let verdicts = hornopt::explain(&module, &rules, &Question::default()).expect("it is explained");
    assert!(verdicts.iter().any(|verdict| verdict.reason.as_deref() == Some("passed_to_call")));
    let report =
        hornopt::optimize(&mut module, &rules, &Options { passes, verify: true, time: false }).expect("it runs");
    assert!(report.statistics.to_string().contains("allocas promoted"));
}
