//! Querying, searching, formatting and testing rules.

use libtest_mimic::Trial;
use serde_json::json;

use super::explain::json_lines;
use super::process::{Folder, Outcome, hornopt};
use crate::trials;

pub fn trials() -> Vec<Trial> {
    trials!(Trial::test, "workbench":
        queries_take_helpers, queries_take_the_spellings_of_the_ir, queries_give_json, queries_say_why,
        any_number_can_be_explained,
        names_that_never_match_are_mistakes, the_walk_through_runs,
        search_finds_by_name_and_comment, the_example_of_show_runs, a_formatted_export_is_not_edited,
        formatting_loses_nothing, tests_use_their_rules, every_directive_can_fail, expectations_are_refreshed,
        a_miscompile_is_never_refreshed)
}

const SLOT: &str = "define i32 @f(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  ret i32 %y
}
";

const BRANCHES: &str = r#"@g = global i32 0
define i32 @f(i1 %c, i32 %0) {
entry:
  %"a slot" = alloca i32
  %big.1 = alloca [100 x i8]
  br i1 %c, label %then, label %end
then:
  store ptr %big.1, ptr @g
  store i32 %0, ptr %"a slot"
  br label %end
end:
  ret i32 0
}
define void @other() {
  ret void
}
"#;

fn query(body: &str, flags: &str) -> Outcome {
    let arguments = ["query", "in.ll", body].into_iter().chain(flags.split_whitespace());
    Folder::with(&[("in.ll", BRANCHES)]).run(hornopt().args(arguments))
}

fn queries_take_helpers() {
    let big = "big(slot, size * 8) <-- sized_slot(slot, size), if size > 64";
    for last in ["", ";", "; big", "; big(x, bits);"] {
        assert_eq!(query(&format!("{big}{last}"), "").success(), "@f\t%big.1\t800\n");
    }
    let reach = "after(a, c) <-- after(a, b), step(b, c); after(a, b) <-- step(a, b); step(a, b) <-- edge(a, b);";
    assert_eq!(query(&format!("{reach} after(%entry, b), !after(b, _)"), "").success(), "@f\t%end\n");
    let declared = "lattice most(n: Max<Int>); most(n) <-- sized_slot(_, n); most";
    assert_eq!(query(declared, "").success(), "@f\t100\n");
    query("promotable(a) <-- stack_slot(a); promotable", "").failure(1, "already a relation called `promotable`");
    query("a(x) <-- a(x); a", "").failure(1, "has no start");
    query("a(x) <-- block(x); a(x) <-- block(x), !a(x); a", "").failure(1, "negation through recursion");
    query("#[input] relation a(b: Block); a", "").failure(1, "can declare only");
}

fn queries_take_the_spellings_of_the_ir() {
    for (body, rows) in [
        (r#"sized_slot(%"a\20slot", size)"#, "@f\t4\n"),
        (r#"sized_slot(%"big.1", size), if size %7 == 2"#, "@f\t100\n"),
        ("stack_slot(slot), if slot != %big.1", "@f\t%\"a slot\"\n"),
        ("used_by(%0, _, index)", "@f\t0\n"),
        ("store(_, @g, value)", "@f\t%big.1\n"),
        ("this_function(@other)", "@other\n"),
        ("block(b), !dominates(%entry, b)", ""),
    ] {
        assert_eq!(query(body, "").success(), rows, "{body}");
    }
    query("stack_slot(%bgi.1)", "").failure(1, "%big.1");
    query("stack_slot(%then)", "").failure(1, "has a value called `%then`");
    query("stack_slot(%\"a slot\")", "--after sroa").failure(1, "has a value called");
    query("store_size(%c, _)", "").failure(1, "expected Type");
}

fn queries_give_json() {
    let rows = json_lines(&query("sized_slot(function, size), if size < 8", "--format json").success());
    assert_eq!(rows, [json!({ "function": "f", "row": { "function": "%\"a slot\"", "size": 4 } })]);
    let rows = json_lines(&query("promotable(%big.1)", "--format json --why").success());
    assert!(rows.len() == 1 && rows[0]["row"].is_null() && rows[0]["proof"]["kind"] == "missing", "{rows:?}");
}

fn queries_say_why() {
    let proof = query("promotable(slot)", "--why").success();
    assert!(proof.starts_with("@f  slot = %\"a slot\"\n") && proof.contains("rules/ssa/promotable.dl"), "{proof}");
    let absence = query("promotable(%big.1)", "--why").success();
    assert!(absence.contains("line 8") && !absence.contains("@other"), "{absence}");
    assert!(query("sized_slot(_, size), if size > 100", "--why").success().contains("`size > 100`, where size is"));
}

/// 2^32 - 1 is the one number of 32 bits that is no id.
fn any_number_can_be_explained() {
    assert!(query("n(x) <-- let x = 4294967295; n(x)", "--why").success().contains("n(4294967295)"));
}

fn names_that_never_match_are_mistakes() {
    for body in [
        r#"instruction("laod", i)"#,
        r#"opcode(i, op), if op == "store" || "laod" == op"#,
        r#"for op in ["store", "laod"], instruction(op, i)"#,
        r#"kind(op) <-- opcode(_, op); kind("laod")"#,
    ] {
        query(body, "").failure(1, "did you mean \"load\"?");
    }
    query(r#"atomic(i, "xyz")"#, "").failure(1, "\"monotonic\"");
    query(r#"function_attribute("anything")"#, "").success();
    let rule = "/// {i} is.\npub relation my(i: Inst);\n/// So.\n#[rule(so)]\nmy(i) <-- compares(i, \"ulr\");";
    let folder = Folder::with(&[("my.dl", rule), ("in.ll", SLOT)]);
    ["rules check .", "in.ll --rules ."]
        .iter()
        .for_each(|it| folder.shell(&format!("hornopt {it}")).failure(1, "my.dl:5"));
}

fn the_walk_through_runs() {
    assert!(super::rules::run_guide(&Folder::empty(), include_str!("../../docs/walk-through.md")) >= 8);
}

fn search_finds_by_name_and_comment() {
    let search = |words: &str| Folder::empty().shell(&format!("hornopt rules search {words}"));
    assert!(search("dominates").success().starts_with("relation dominates("));
    assert!(search("'Skipped on a way out'").success().starts_with("relation store_misses_exit("));
    assert!(search("dominating zebra").success().starts_with("Nothing has all 2 words"));
    assert!(search("load").success().lines().count() < search("load --all").success().lines().count());
    search("volatlie").failure(1, "did you mean `volatile`");
}

fn the_example_of_show_runs() {
    let line = "hornopt rules show store_size | sed -n 's|^// Example: ||p' | sed s/FILE/in.ll/ | sh";
    assert!(Folder::with(&[("in.ll", SLOT)]).shell(line).success().contains("@f\ti32\t4\n"));
}

fn a_formatted_export_is_not_edited() {
    let folder = Folder::empty();
    folder.shell("hornopt rules export mine; hornopt rules fmt mine").success();
    let neat = folder.read("mine/licm/promote.dl");
    folder.write("mine/licm/promote.dl", format!("\u{feff}{}", neat.replace(",\n    ", ",").replace('\n', "\r\n")));
    let outcome = folder.shell("hornopt rules fmt --check mine");
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(1), "would format mine/licm/promote.dl\n"));
    assert_eq!(folder.shell("cd mine; hornopt rules fmt").success(), "formatted ./licm/promote.dl\n");
    assert_eq!(folder.read("mine/licm/promote.dl"), neat);
    let checked = folder.shell("hornopt rules fmt --check mine; hornopt rules check mine").success();
    assert_eq!(checked, folder.shell("hornopt rules check").success());
}

fn formatting_loses_nothing() {
    let folder = Folder::with(&[("a.dl", &b"const  A = $1;"[..]), ("b.dl", b"//  \xe9"), ("c.dl", b"const  C=1;")]);
    let outcome = folder.shell("hornopt rules fmt");
    ["a.dl:1:12", "cannot read ./b.dl"].iter().for_each(|words| outcome.failure(1, words));
    assert_eq!((folder.read("a.dl").as_str(), folder.read("c.dl").as_str()), ("const  A = $1;", "const C = 1;\n"));
    assert_eq!(folder.shell("echo 'const  C=1;//c' | hornopt rules fmt -").success(), "const C = 1; //c\n");
    Folder::empty().shell("hornopt rules fmt").failure(1, "there are no .dl files");
}

fn tests_use_their_rules() {
    let folder = Folder::empty();
    folder.shell("hornopt rules export mine; mkdir mine/tests").success();
    folder.write("mine/new.dl", "/// {slot} is mine.\npub relation my(slot: Alloca);\n/// All are.\n#[rule(all_mine)]\nmy(a) <-- stack_slot(a);");
    folder.write("mine/tests/my.ll", format!("; RUN: query %s my\n; PRESENT: %slot\n{SLOT}"));
    for paths in ["mine", "mine/tests/my.ll", "copy.ll --rules mine"] {
        let line = format!("cp mine/tests/my.ll copy.ll; hornopt rules test {paths}");
        assert_eq!(folder.shell(&line).success(), "1 test: 1 passed, 0 failed\n");
    }
    assert!(folder.shell("hornopt rules test copy.ll").stdout.contains("no relation called `my`"));
    folder.shell("hornopt rules test mine/licm").failure(1, "there are no .ll files");
}

fn every_directive_can_fail() {
    for (directive, message) in [
        ("PRESENT: alloca", "nothing matches `alloca`"),
        ("ABSENT: ret", "something matches `ret`"),
        ("COUNT: 2 ret", "the count of `ret` is 1, not 2"),
        ("OUTPUT: ret", "expected `ret`, found `define"),
        ("UNCHANGED", "the text has changed"),
        ("NOTE: x", "nothing on stderr"),
        ("ERROR: x", "hornopt ended with"),
        ("STATUS: 2", "hornopt ended with"),
        ("PRESENT: (", "`(` is no regex"),
        ("CHECK: ret", "this `CHECK` is no directive"),
    ] {
        let outcome = Folder::with(&[("t.ll", format!("; {directive}\n{SLOT}"))]).shell("hornopt rules test t.ll");
        let is_told = outcome.stdout.starts_with(&format!("t.ll:1: {message}"));
        assert!(outcome.status == Some(1) && is_told, "{outcome:?}");
    }
}

fn expectations_are_refreshed() {
    let stale = SLOT.replace("{\n", "{\n  ; COUNT: 3 ret\n  ; PRESENT: alloca\n  ; OUTPUT: old\n  ; OUTPUT: older\n");
    let folder = Folder::with(&[("stale.ll", stale.replace('\n', "\r\n").as_str()), ("bare.ll", SLOT)]);
    let told = folder.shell("hornopt rules test --update .; hornopt rules test --update .").success();
    assert!(told.ends_with("0 passed, 2 updated, 0 failed\n2 tests: 2 passed, 0 updated, 0 failed\n"), "{told}");
    let fresh =
        "{\n  ; COUNT: 1 ret\n  ; ABSENT: alloca\n  ; OUTPUT: define i32 @f(i32 %x) {\n  ; OUTPUT: ret i32 %x\n";
    assert_eq!(folder.read("stale.ll"), SLOT.replace("{\n", fresh).replace('\n', "\r\n"));
    let output = "\n; OUTPUT: define i32 @f(i32 %x) {\n; OUTPUT: ret i32 %x\n; OUTPUT: }\n";
    assert_eq!(folder.read("bare.ll"), format!("{SLOT}{output}"));
}

fn a_miscompile_is_never_refreshed() {
    let text = "; RUN: --passes licm --disable-rule exit_not_dominated\n; UNCHANGED
        define void @f(i1 %stop, ptr %p) {
        entry:
          br label %loop
        loop:
          %old = load i32, ptr %p
          br i1 %stop, label %exit, label %body
        body:
          store i32 1, ptr %p
          %again = icmp eq i32 %old, 0
          br i1 %again, label %loop, label %exit
        exit:
          ret void
        }";
    let folder = Folder::with(&[("t.ll", text)]);
    let outcome = folder.shell("hornopt rules test --update t.ll");
    assert!(outcome.status == Some(1) && outcome.stdout.contains("does not do what the input does"), "{outcome:?}");
    assert_eq!(folder.read("t.ll"), text);
}
