//! The edit loop: exporting, editing, switching, checking and comparing rules.

use std::fs;

use libtest_mimic::Trial;
use serde_json::Value;

use super::explain::{folder, json_lines, snapshot};
use super::process::Folder;
use crate::trials;

pub fn trials() -> Vec<Trial> {
    trials!(Trial::test, "rules":
        the_worked_example_runs, the_readme_commands_run, an_export_changes_nothing, edits_apply_to_a_later_release, bad_directories_are_named,
        switches_warn_by_polarity, diff_says_why, a_new_condition_is_explained, a_new_verdict_is_explained,
        a_runaway_rule_is_stopped, a_plan_that_multiplies_is_stopped, mistakes_and_lints, the_built_in_rules_are_clean, reference,
        linked_folders_are_read)
}

fn exported() -> Folder {
    let folder = folder();
    folder.shell("hornopt rules export mine").success();
    folder
}

#[track_caller]
pub fn edit(folder: &Folder, file: &str, from: &str, to: &str) {
    let text = folder.read(file);
    assert!(text.contains(from), "{file} lacks {from}");
    folder.write(file, text.replacen(from, to, 1));
}

fn the_worked_example_runs() {
    assert!(run_guide(&folder(), include_str!("../../rules/README.md")) >= 4);
}

/// A folder with a copy of `examples/`.
pub fn with_examples() -> Folder {
    let folder = folder();
    let examples = shlex::try_quote(concat!(env!("CARGO_MANIFEST_DIR"), "/examples")).expect("a path has no NUL");
    folder.shell(&format!("cp -R {examples} .")).success();
    folder
}

fn the_readme_commands_run() {
    let (folder, readme) = (with_examples(), include_str!("../../README.md"));
    let main_job = readme.lines().find_map(|line| line.strip_prefix("cargo run --release --")).expect("it is shown");
    assert!(folder.shell(&format!("hornopt{main_job}")).success().contains("%sum.promoted = load"));
    assert!(run_guide(&folder, readme) >= 8);
}

/// Each `console` block of a guide is a command and what it prints. Other blocks that name a file are that file.
/// Returns how many commands there were.
pub fn run_guide(folder: &Folder, guide: &str) -> usize {
    let mut commands = 0;
    for block in guide.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').expect("a block has lines");
        if let Some((_, name)) = language.split_once(" file=") {
            folder.write(name, text);
        }
        for session in format!("\n{text}").split("\n$ ").skip(1).filter(|_| language == "console") {
            let (command, expected) = session.split_once('\n').unwrap_or((session, ""));
            assert_eq!(folder.shell(command).success().trim_end(), expected.trim_end(), "{command}");
            commands += 1;
        }
    }
    commands
}

fn an_export_changes_nothing() {
    let folder = exported();
    let expected = folder.shell("hornopt cases.ll").success();
    // Layout, line ends and a byte-order mark are no edit.
    let text = folder.read("mine/sroa/split.dl").replace(" <-- ", "\n\t<-- ").replace('\n', "\r\n");
    folder.write("mine/sroa/split.dl", format!("\u{feff}// mine\r\n{text}"));
    let outcome = folder.shell("hornopt cases.ll --rules mine");
    assert_eq!((outcome.stderr.contains("mine"), &outcome.stdout), (false, &expected));
    assert_eq!(folder.shell("hornopt rules check mine").success().lines().count(), 1);
    folder.shell("hornopt rules export mine").failure(1, "already holds rules");
    assert_eq!(folder.shell("rm mine/stamp.json; hornopt cases.ll --rules mine").success(), expected);
}

/// The export is turned into that of an earlier release, so that this one is the later.
fn edits_apply_to_a_later_release() {
    let folder = exported();
    let (file, whole) = ("mine/sroa/split.dl", "leaves_memory(alloca) <-- promotable(alloca);");
    let mut stamp: Value = serde_json::from_str(&folder.read("mine/stamp.json")).expect("the stamp is JSON");
    let items = stamp["items"].as_object_mut().expect("it has items");
    // It lacked one rule, had another that is now gone, and had two that have since been changed.
    edit(&folder, "mine/licm/promote.dl", "#[rule(store_guaranteed)]", "#[rule(since_removed)]");
    edit(
        &folder,
        "mine/ssa/promotable.dl",
        "load(user, _, _), !marked_volatile(user);",
        "load(user, _, _), if 1 == 2;",
    );
    items.remove("rule store_guaranteed");
    let hash = |rule: &str| {
        let (_, shown) = rule.split_once(' ').expect("a kind and a name");
        let shown = folder.shell(&format!("hornopt rules show {shown} --rules mine")).success();
        let text = shown.rsplit_once("\n// mine/").and_then(|(_, rule)| rule.split_once('\n')).expect("the rule").1;
        stamped_hash(text)
    };
    let hashes = ["rule since_removed", "rule plain_load_fits"].map(|rule| (rule.to_owned(), hash(rule).into()));
    items.extend(hashes);
    items.insert("rule promoted_whole".to_owned(), "0".into());
    stamp["hornopt"] = "0.0.1".into();
    folder.write("mine/stamp.json", stamp.to_string());

    edit(&folder, file, whole, &whole.replace(';', ", if 1 == 1;"));
    folder.write("mine/new.dl", "/// {slot} is mine.\npub relation my(slot: Alloca);\n/// All are.\n#[rule(all_mine)]\nmy(a) <-- stack_slot(a);");
    let text = folder.read(file);
    let start = text.find("/// An alloca leaves memory if it can be cut up").expect("the rule to delete");
    folder.write(file, format!("{}{}", &text[..start], text[start..].split_once(";\n").expect("its end").1));

    let checked = folder.shell("hornopt rules check mine");
    for text in ["by hornopt 0.0.1", "1 changed, 2 added, 1 deleted", "has changed rule promoted_whole too"] {
        assert!(checked.stderr.contains(text), "{}", checked.stderr);
    }
    let show = |name: &str| folder.shell(&format!("hornopt rules show {name} --rules mine"));
    assert!(show("store_guaranteed").success().contains("// rules/licm/promote.dl"));
    assert!(show("plain_load_fits").success().contains("marked_volatile"));
    assert!(show("promoted_whole").success().contains("if 1 == 1"));
    assert!(show("all_mine").success().contains("mine/new.dl:4"));
    ["since_removed", "promoted_in_pieces"].iter().for_each(|name| show(name).failure(1, "is called"));
}

/// The hash of format 1, which later releases must go on computing: FNV-1a of the tokens with spaces between them.
fn stamped_hash(item: &str) -> String {
    let token = regex::Regex::new(r"(?m)///(.*)$|<--|==|\w+|\S").expect("it is a regex");
    let tokens = token.captures_iter(item).filter_map(|found| found.get(1).or(found.get(0)));
    let words: Vec<_> = tokens.flat_map(|token| token.as_str().split_whitespace()).collect();
    let mut hasher = fnv::FnvHasher::default();
    std::hash::Hasher::write(&mut hasher, words.join(" ").as_bytes());
    format!("{:016x}", std::hash::Hasher::finish(&hasher))
}

fn bad_directories_are_named() {
    let folder = exported();
    folder.shell("hornopt cases.ll --rules absent").failure(1, "cannot read absent");
    folder.shell("mkdir empty; hornopt cases.ll --rules empty").failure(1, "no .dl files in empty");
    edit(&folder, "mine/stamp.json", "\"format\": 1", "\"format\": 99");
    folder.shell("hornopt cases.ll --rules mine").failure(1, "from a later hornopt");
    folder.write("mine/stamp.json", "{");
    folder.shell("hornopt cases.ll --rules mine").failure(1, "cannot read mine/stamp.json");
}

fn linked_folders_are_read() {
    let folder = exported();
    let line = "mv mine/licm elsewhere; ln -s ../elsewhere mine/licm; ln -s . mine/itself; ln -s gone mine/broken
        hornopt rules check mine";
    let outcome = folder.shell(line);
    assert!(outcome.stderr.contains("cannot follow the link mine/broken"), "{}", outcome.stderr);
    assert_eq!(outcome.success(), folder.shell("hornopt rules check").success());
}

fn switches_warn_by_polarity() {
    let folder = exported();
    let warning = |flags: &str| folder.shell(&format!("hornopt --passes none cases.ll {flags}")).stderr;
    for flags in ["--disable-rule store_dominates_exits", "--disable-rule plain_load_fits", "--all-rules"] {
        assert_eq!(warning(flags), "", "{flags}");
    }
    for rule in [
        "watch_reads",
        "join_is_in_scope",
        "last_write_before_all_loads",
        "write_dominates_points",
        "unrecognised_use",
        "exit_not_dominated",
        "call_takes_address",
        "erase_use_of_slot",
    ] {
        assert!(warning(&format!("--disable-rule {rule}")).contains("can miscompile"), "{rule}");
    }
    edit(&folder, "mine/ssa/promotable.dl", "#[rule(types_differ)]", "#[rule(renamed), optional]");
    assert!(warning("--rules mine").contains("`types_differ` finds an obstacle"));
    folder.shell("hornopt cases.ll --disable-rule store_guarantee").failure(1, "did you mean `store_guaranteed`");
    folder.shell("hornopt cases.ll --enable-rule may_store_on_exit").failure(1, "that is a relation");
}

fn diff_says_why() {
    let folder = folder();
    snapshot(
        "diff",
        &folder,
        &[
            "hornopt rules diff cases.ll source.ll --disable-rule only_loaded_and_stored --passes mem2reg --function scale",
            "hornopt rules diff cases.ll --disable-rule hint_fits",
            "hornopt rules diff cases.ll",
        ],
    );
    folder.write("presplit.ll", include_str!("../sroa/presplit.ll"));
    let flags = "presplit.ll --function store_in_one_partition --format json";
    let changes =
        json_lines(&folder.shell(&format!("hornopt rules diff {flags} --enable-rule cut_store_with_load")).success());
    assert!(changes.iter().any(|it| it["change"] == "gained" && it["before"]["reason"] == "bars_load"), "{changes:?}");
    let verdicts = json_lines(&folder.shell(&format!("hornopt why {flags}")).success());
    assert!(verdicts.iter().any(|it| it["pass"] == "presplit" && it["would_fire"][0] == "cut_store_with_load"));
}

fn a_new_condition_is_explained() {
    let folder = exported();
    edit(
        &folder,
        "mine/ssa/promotable.dl",
        "    !needs_memory(alloca, _),",
        "    !needs_memory(alloca, _), !is_read(alloca, _),",
    );
    folder.write("mine/new.dl", "/// {load} reads {slot}.\n#[hint(\"do not read it\")]\nrelation is_read(slot: Alloca, load: Inst);
        /// It is the address.\n#[rule(load_reads)]\nis_read(slot, load) <-- stack_slot(slot), used_by(slot, load, _), load(load, _, _);");
    let answer = folder.shell("hornopt why cases.ll --at %plain --passes mem2reg --rules mine").success();
    for text in [
        "the load on line 14 reads %plain [is_read]",
        "this load reads %plain",
        "help: do not read it",
        "mine/new.dl:5",
    ] {
        assert!(answer.contains(text), "{answer}");
    }
}

fn a_new_verdict_is_explained() {
    let folder = exported();
    folder.write(
        "mine/new.dl",
        "/// {slot} is small.\n#[verdict(stack_slot, sizes)]\nrelation small(slot: Alloca);
        /// It fits a register.\n#[rule(fits)]\nsmall(slot) <-- sized_slot(slot, size), if size <= 8;",
    );
    let verdicts =
        json_lines(&folder.shell("hornopt why cases.ll --function fields --rules mine --format json").success());
    let small: Vec<_> = verdicts.iter().filter(|it| it["pass"] == "sizes").map(|it| it["promoted"] == true).collect();
    assert_eq!(small, [true, true, false]);
    assert!(
        folder
            .shell("hornopt why cases.ll --at %table --rules mine")
            .success()
            .contains("`size <= 8`, where size is 16")
    );
}

fn a_runaway_rule_is_stopped() {
    let folder = exported();
    folder.write(
        "mine/new.dl",
        "/// It grows.\n#[rule(for_ever)]\nsized_slot(slot, size + 1) <-- sized_slot(slot, size);",
    );
    for command in ["cases.ll", "why cases.ll --at %table", "query cases.ll sized_slot --function fields"] {
        folder.shell(&format!("hornopt {command} --rules mine")).failure(1, "the rule `for_ever` never stops deriving");
    }
}

fn a_plan_that_multiplies_is_stopped() {
    let rules = "/// {copy} is made in the order {order}.\n#[edit(create)]\nrelation twin(copy: Definition, order: Int);\n\
        /// Each load is done again.\n#[rule(load_again)]\n\
        twin(new_load(load, ty, pointer, 1), 0) <-- instruction(\"load\", load), load(load, pointer, ty);\n\
        /// Doubles the loads.\npass double = twin;\n";
    let input = "define void @f(ptr %p) {\n%v = load i32, ptr %p\nret void\n}";
    let folder = Folder::with(&[("in.ll", input), ("mine/twins.dl", rules)]);
    folder.shell("hornopt in.ll --rules mine --passes double").failure(1, "the function has grown to");
}

/// Each paragraph of `mistakes.txt` is checked as a rule set of its own, after the first.
fn mistakes_and_lints() {
    let folder = folder();
    let mut paragraphs = include_str!("../explain/mistakes.txt").split("\n\n");
    let prelude = paragraphs.next().expect("there is a first");
    let command = |text: &str| {
        let (name, text) = text.trim_start_matches("// ").split_once('\n').expect("a name, and then rules");
        fs::create_dir(folder.path(name)).expect("each has its own name");
        folder.write(&format!("{name}/prelude.dl"), prelude);
        folder.write(&format!("{name}/new.dl"), text);
        format!("hornopt rules check --strict {name} 2>&1 | grep -e '[×⚠│]' -e help:")
    };
    snapshot("mistakes", &folder, &paragraphs.map(command).collect::<Vec<_>>());
    folder.shell("hornopt rules check lone_variable").success();
    folder.shell("hornopt rules check lone_variable --strict").failure(1, "lone_variable/new.dl:3");
    folder.shell("hornopt cases.ll --rules arity").failure(1, "arity/new.dl:3");
}

fn the_built_in_rules_are_clean() {
    folder().shell("hornopt rules check --strict").success();
}

fn reference() {
    snapshot(
        "reference",
        &folder(),
        &[
            "hornopt rules show allocated_on_entry | grep -v 'Read by'",
            "hornopt rules list | grep -A 2 '^  needs_memory'",
            "hornopt rules show SMALL_PARTITION",
            "hornopt rules show sliceble",
        ],
    );
}
