//! Passes that a user declares, their edits, the relations of the module, and rows from files.

use libtest_mimic::Trial;

use super::explain::json_lines;
use super::process::Folder;
use super::rules::run_guide;
use crate::trials;

pub fn trials() -> Vec<Trial> {
    trials!(Trial::test, "passes":
        the_worked_example_runs, a_pass_takes_the_place_of_its_namesake, each_edit_acts, a_slot_gets_phis, bad_edits_name_their_rules, bad_declarations_are_named,
        a_pass_without_a_verdict_is_explained, the_module_is_derived_once, facts_drive_a_pass, bad_facts_name_their_line,
        a_missing_file_is_named)
}

const INPUT: &str = "define i32 @f(ptr %p, i32 %x, i1 %c) {
entry:
  %twice = mul nsw i32 %x, 2
  br i1 %c, label %then, label %end

then:
  %loaded = load i32, ptr %p, !nontemporal !0
  %late = add i32 %x, 7
  %sum = xor i32 %late, %loaded
  store i32 %sum, ptr %p
  br label %end

end:
  ret i32 %twice
}

!0 = !{i32 1}
";

/// A directory with the pass `mine`, whose one step is `edits`. Each is a kind, its columns, and a rule for it.
fn with_edits(edits: &[(&str, &str, &str)]) -> Folder {
    let edit = |(number, (kind, columns, rule)): (usize, &(&str, &str, &str))| {
        format!(
            "/// It is edited.\n#[edit({kind})]\nrelation e{number}({columns});\n/// It is.\n#[rule(r{number})]\ne{number}{rule};\n"
        )
    };
    let steps: Vec<_> = (0..edits.len()).map(|number| format!("e{number}")).collect();
    let rules = edits.iter().enumerate().map(edit).collect::<String>() + &format!("pass mine = {};", steps.join(" + "));
    Folder::with(&[("f.ll", INPUT.to_owned()), ("mine/mine.dl", rules)])
}

const RUN: &str = "hornopt f.ll --rules mine --passes mine --verify";
const PAIR: &str = "inst: Inst, value: Value";
const OPERAND: &str = "user: Inst, index: Int, value: Value";
const NAMED: &str = "inst: Inst, name: Name";

fn the_worked_example_runs() {
    let folder = Folder::empty();
    assert!(run_guide(&folder, include_str!("../../docs/passes.md")) >= 6);
    let run = "pair.ll --rules mine --passes forward";
    let verdicts = json_lines(&folder.shell(&format!("hornopt why {run} --format json")).success());
    let outcomes: Vec<_> = verdicts.iter().map(|it| (it["subject"].as_str(), it["reason"].as_str())).collect();
    assert_eq!(outcomes, [(Some("%x"), None), (Some("%y"), Some("written_between"))]);
    assert!(folder.shell(&format!("hornopt why {run} --at %x")).success().contains("[forward_stored_value"));
    assert!(
        folder
            .shell(&format!("hornopt {run} -o out.ll --remarks r.yaml; cat r.yaml"))
            .success()
            .contains("!Passed\nPass: 'forward'")
    );
    assert!(folder.shell(&format!("hornopt rules diff {run}")).success().contains("1 promotion gained"));
    folder.shell("hornopt pair.ll --passes forward").failure(2, "there is no pass called `forward`");
}

fn each_edit_acts() {
    let shifted = r#"(inst, new_binary(inst, "shl", x, integer_constant(ty, 1))) <-- instruction("mul", inst), operand(inst, 0, x), type_of(x, ty)"#;
    let hoisted = r#"(inst, last) <-- instruction("add", inst), entry_block(entry), terminator(entry, last)"#;
    let stored =
        r#"(new_store(after(inst), p, inst, 4)) <-- instruction("add", inst), !used_by(inst, _, 0), parameter(0, p)"#;
    let reloaded = r#"(inst, 0, integer_constant(integer_type(32), 0)) <-- instruction("xor", inst)"#;
    let split = r#"(to, to, from) <-- entry_block(from), edge(from, to), agg ways = count() in predecessor(to, _), if ways > 1"#;
    for (edits, present, absent) in [
        (&[("replace", PAIR, shifted)][..], "shl i32 %x, 1", "mul"),
        (&[("erase", "inst: Inst", "(inst) <-- store(inst, _, _)")], "xor", "store"),
        (&[("move_before", PAIR, hoisted)], "%late = add i32 %x, 7\n  br i1", "!0\n  %late"),
        (&[("set_operand", OPERAND, reloaded)], "xor i32 0, %loaded", "xor i32 %late"),
        (&[("drop_flag", NAMED, r#"(inst, "nsw") <-- any_instruction(inst)"#)], "mul i32", "nsw"),
        (&[("drop_metadata", NAMED, "(inst, kind) <-- attached_kind(inst, kind)")], "load i32, ptr %p", "!nontemporal"),
        (
            &[("split_edge", "to: Block, group: Block, from: Block", split)],
            "label %then, label %end.split",
            "label %then, label %end\n",
        ),
        (
            &[
                (
                    "create",
                    "inst: Inst",
                    &stored.replace("!used_by(inst, _, 0)", "used_by(inst, user, 0), opcode(user, \"xor\")"),
                ),
                ("set_operand", OPERAND, reloaded),
            ],
            "%late = add i32 %x, 7\n  store i32 %late, ptr %p, align 4",
            "xor i32 %late",
        ),
    ] {
        let output = with_edits(edits).shell(RUN).success();
        assert!(output.contains(present) && !output.contains(absent), "{edits:?} gives\n{output}");
    }
}

fn a_slot_gets_phis() {
    let rules = r#"
        /// {slot} says whether the store has run.
        relation flag(slot: Value);
        /// It is made once.
        #[rule(flag_is_slot)]
        flag(new_slot(first, integer_type(32), first)) <-- instruction("mul", first), used_by(first, _, _);
        /// {store} sets it.
        #[edit(create)]
        relation sets(store: Value);
        /// Each place has its number.
        #[rule(flag_is_set)]
        sets(new_store(place, slot, integer_constant(integer_type(32), number), 4)) <--
            flag(slot), for (name, number) in [("mul", 0), ("store", 1)], instruction(name, place);
        /// {ret} returns it.
        #[edit(set_operand)]
        relation returns(ret: Inst, index: Int, value: Value);
        /// It is loaded there.
        #[rule(flag_is_returned)]
        returns(ret, 0, new_load(ret, integer_type(32), slot, 4)) <-- flag(slot), instruction("ret", ret);
        pass mine = promote, sets + returns;"#;
    let output = Folder::with(&[("f.ll", INPUT), ("mine/mine.dl", rules)]).shell(RUN).success();
    assert!(output.contains("phi i32 [ 0, %entry ], [ 1, %then ]") && !output.contains("alloca"), "{output}");
}

fn bad_edits_name_their_rules() {
    let by = |index: usize| format!(r#"(inst, value) <-- instruction("xor", inst), operand(inst, {index}, value)"#);
    let (first, second) = (by(0), by(1));
    let to_entry = r#"(inst, last) <-- instruction("xor", inst), entry_block(entry), terminator(entry, last)"#;
    let made = |number| {
        format!(
            r#"(new_store(ret, p, integer_constant(integer_type(8), {number}), 1)) <-- instruction("ret", ret), parameter(0, p)"#
        )
    };
    let (one, two) = (made(1), made(2));
    for (edits, message) in [
        (&[("replace", PAIR, &first[..]), ("replace", PAIR, &second)][..], "is replaced by two values"),
        (&[("replace", PAIR, &first), ("move_before", PAIR, to_entry)], "is moved, and goes too"),
        (&[("create", "inst: Inst", &one), ("create", "inst: Inst", &two)], "two instructions are made at one place"),
        (
            &[("replace", PAIR, r#"(inst, p) <-- instruction("xor", inst), parameter(0, p)"#)],
            "a value of type `ptr` takes the place of",
        ),
        (
            &[(
                "replace",
                PAIR,
                r#"(inst, new_binary(inst, "add", inst, p)) <-- instruction("xor", inst), parameter(0, p)"#,
            )],
            "invalid IR",
        ),
        (
            &[("replace", PAIR, r#"(inst, new_binary(inst, "plus", inst, inst)) <-- instruction("xor", inst)"#)],
            "\"plus\" is no binary operation",
        ),
        (&[("replace", PAIR, r#"(inst, late) <-- instruction("mul", inst), instruction("add", late)"#)], "dominate"),
        (&[("replace", PAIR, r#"(inst, inst) <-- instruction("mul", inst)"#)], "replaces a value by itself"),
        (&[("move_before", PAIR, to_entry)], "dominate"),
        (&[("erase", "inst: Inst", r#"(inst) <-- instruction("mul", inst)"#)], "that another (ret) uses"),
        (&[("erase", "inst: Inst", r#"(inst) <-- instruction("ret", inst)"#)], "ends its block"),
        (&[("erase", "inst: Inst", "(x) <-- parameter(1, x)")], "`%x` is no instruction"),
        (&[("set_operand", OPERAND, r#"(inst, 5, inst) <-- instruction("mul", inst)"#)], "has no operand 5"),
        (
            &[("split_edge", "to: Block, group: Block, from: Block", "(to, to, to) <-- entry_block(to)")],
            "there is no edge",
        ),
    ] {
        let folder = with_edits(edits);
        let outcome = folder.shell("hornopt f.ll --rules mine --passes mine -o out.ll");
        outcome.failure(1, message);
        (0..edits.len()).for_each(|number| outcome.failure(1, &format!("r{number}  mine/mine.dl")));
        assert!(!folder.path("out.ll").exists());
    }
}

fn bad_declarations_are_named() {
    for (rules, message) in [
        ("#[edit(earse)] relation e(inst: Inst);", "did you mean `erase`?"),
        ("#[edit(replace)] relation e(inst: Inst);", "have the types Value, Value"),
        ("relation e(inst: Inst); pass p = e;", "`e` is not an edit"),
        ("pass p = promot;", "did you mean `promote`?"),
        ("#[module] relation e(inst: Inst);", "belongs to one function"),
        ("#[external] relation e(ty: Type);", "the columns of an external relation"),
        ("rewrite mine = promoted_slot;", "hornopt has no rewrite `mine`"),
    ] {
        Folder::with(&[("mine/mine.dl", rules)]).shell("hornopt rules check mine").failure(1, message);
    }
}

fn a_pass_without_a_verdict_is_explained() {
    let folder =
        with_edits(&[("drop_flag", NAMED, r#"(inst, "nsw") <-- any_instruction(inst), has_flag(inst, "nsw")"#)]);
    let why = |more| {
        json_lines(
            &folder.shell(&format!("hornopt why f.ll --rules mine --passes mine --format json {more}")).success(),
        )
    };
    let [done] = &why("")[..] else { panic!("one edit is made") };
    assert_eq!((&done["subject"], &done["pass"], &done["reason"]), (&"%twice".into(), &"mine".into(), &().into()));
    assert!(why("--at %late").iter().any(|it| it["subject"] == "%late" && it["reason"] == "e0"));
}

const CALLS: &str = "@g = global i32 0
@table = global [1 x ptr] [ptr @inner]
define void @inner() {
  store i32 1, ptr @g
  ret void
}
define void @outer() {
  call void @inner()
  ret void
}
define i32 @\"qui et\"(ptr %p) {
  %a = load i32, ptr %p
  %b = add i32 %a, 1
  ret i32 %b
}
";

fn the_module_is_derived_once() {
    let rules = "
        /// {caller} calls {callee}.
        #[module] relation calls(caller: Global, callee: Global);
        /// {function} may store.
        #[module] pub relation stores(function: Global);
        /// Each function says so.
        #[rule(direct)] calls(caller, callee) <-- this_function(caller), named_callee(_, callee, _);
        /// It has a store.
        #[rule(itself)] stores(function) <-- store(_, _, _), this_function(function);
        /// Its callee has.
        #[rule(through)] stores(caller) <-- stores(callee), calls(caller, callee);";
    let folder = Folder::with(&[("f.ll", CALLS), ("mine/mine.dl", rules)]);
    let query = |body| folder.shell(&format!("hornopt query f.ll --rules mine '{body}'")).success();
    assert_eq!(query("this_function(f), stores(f)"), "@inner\t@inner\n@outer\t@outer\n");
    assert_eq!(query("this_function(f), initializer_names(g, f)"), "@inner\t@inner\t@table\n");
}

fn known_values() -> Folder {
    let rules = "
        /// Another tool knows that {inst} gives {number}.
        #[external] relation known(inst: Inst, number: Int);
        /// {inst} becomes {value}.
        #[edit(replace)] relation folded(inst: Inst, value: Value);
        /// The tool is believed.
        #[rule(believed)] folded(inst, integer_constant(ty, number)) <-- known(inst, number), type_of(inst, ty);
        pass mine = folded;";
    Folder::with(&[("f.ll", CALLS), ("mine/mine.dl", rules)])
}

fn facts_drive_a_pass() {
    let folder = known_values();
    folder.write("known.tsv", "\u{feff}# from a tool\r\n\r\nknown\t@\"qui et\"\t%a\t41\t\r\n");
    assert!(folder.shell(&format!("{RUN} --facts known.tsv")).success().contains("%b = add i32 41, 1"));
}

fn bad_facts_name_their_line() {
    let folder = known_values();
    for (line, message) in [
        ("knwon\tinner\t%a\t1", "did you mean `known`?"),
        ("known inner %a 1", "a tab"),
        ("load\tinner\t%a", "no external relation called `load`"),
        ("known\tinner\t%a", "takes 3 fields (the function, inst, number), not 2"),
        ("known\t@absent\t%a\t1", "defines no function `@absent`"),
        ("known\tinner\t%a\t1", "inner has no value `%a`"),
        ("known\tqui et\t%a\tmany", "`many` is no number"),
    ] {
        folder.write("known.tsv", format!("known\tqui et\t%a\t1\n{line}\n"));
        let outcome = folder.shell(&format!("{RUN} --facts known.tsv"));
        ["known.tsv:2: ", message].iter().for_each(|text| outcome.failure(1, text));
    }
    folder.shell(&format!("{RUN} --facts absent.tsv")).failure(1, "cannot read absent.tsv");
}

fn a_missing_file_is_named() {
    for file in ["optnone.dl", "memory/capture.dl", "passes.dl"] {
        let folder = Folder::with(&[("f.ll", INPUT)]);
        let outcome = folder.shell(&format!("hornopt rules export mine; rm mine/{file}; hornopt f.ll --rules mine"));
        outcome.failure(1, &format!("put {file} back"));
    }
}

fn a_pass_takes_the_place_of_its_namesake() {
    let rules = "/// {store} goes.\n#[edit(erase)]\nrelation gone(store: Inst);\n/// Poison may be anything.\n#[rule(stores_poison)]
        gone(store) <-- instruction(\"store\", store), store(store, _, value), value_kind(value, \"poison\");\n/// Mine.\npass dse = gone;";
    let input = "define void @f(ptr %p) {\n  store i8 poison, ptr %p\n  store i8 1, ptr %p\n  ret void\n}";
    let folder = Folder::with(&[("mine/dse.dl", rules), ("f.ll", input)]);
    folder.shell("hornopt rules check --strict mine").success();
    let answer = folder.shell("hornopt why f.ll --rules mine --passes dse").success();
    assert!(answer.contains("1 of 1 candidate promoted (gone)") && !answer.contains("dead_write"), "{answer}");
}
