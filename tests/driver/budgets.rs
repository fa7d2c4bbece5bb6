//! Each budget lets work of a usual size through, and `why` names it where it refuses.

use libtest_mimic::Trial;

use super::process::Folder;
use crate::trials;

pub fn trials() -> Vec<Trial> {
    trials!(Trial::test, "budgets": pairs_of_accesses, one_anchor_makes_no_pairs, anchors_of_one_object, flags, chains_of_selects, lifetime_markers, places_for_advice, blockers_of_a_finding, calls_count_for_advice, chains_for_advice, order_without_its_budget, nests_for_advice, deep_nests, write_backs, users_of_a_phi, long_copies, loans, lifetimes_followed, calls_by_globals)
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn function(before: &str, body: &str) -> Folder {
    let start = "define void @f(ptr %p, ptr noalias %own, i1 %c) {\nentry:";
    let tags =
        "!0 = !{!\"root\"}\n!1 = !{!\"int\", !0}\n!2 = !{!\"float\", !0}\n!3 = !{!1, !1, i64 0}\n!4 = !{!2, !2, i64 0}";
    let end = "br i1 %c, label %loop, label %exit\nexit:\nret void\n}";
    Folder::with(&[("in.ll", format!("{start}\n{before}br label %loop\nloop:\n{body}{end}\n{tags}\n"))])
}

/// So many unknown pointers, `%r0` and on.
fn pointers(count: usize) -> String {
    each(count, |i| format!("%cell{i} = getelementptr ptr, ptr %p, i64 {i}\n%r{i} = load ptr, ptr %cell{i}"))
}

/// The first line of `why` that has `words`.
#[track_caller]
fn verdict(folder: &Folder, flags: &str, words: &str) -> String {
    let text = folder.shell(&format!("hornopt why in.ll {flags}")).success();
    text.lines().find(|line| line.contains(words)).unwrap_or_else(|| panic!("{text}")).to_owned()
}

fn pairs_of_accesses() {
    let load_beside = |stores: usize| {
        let loads = each(stores, |i| format!("%v{i} = load i32, ptr %r{}, !tbaa !3", stores + i));
        let writes = each(stores, |i| format!("store volatile float 0.0, ptr %r{i}, !tbaa !4"));
        verdict(&function(&pointers(2 * stores), &(loads + &writes)), "--passes licm", "%v0 ")
    };
    assert!(load_beside(100).contains("is hoisted"));
    let refusal = load_beside(400);
    assert!(refusal.contains("beyond the budget `MOST_PAIRS`"), "{refusal}");
}

fn one_anchor_makes_no_pairs() {
    let fields = each(600, |i| format!("%at{i} = getelementptr i32, ptr %p, i64 {i}"));
    let folder = function(&fields, &each(600, |i| format!("store i32 {i}, ptr %at{i}, !tbaa !3")));
    assert!(verdict(&folder, "--passes licm", "licm: 600").contains("600 of 600"));
}

fn anchors_of_one_object() {
    let rows = |count| {
        let element = |i| {
            let row =
                format!("%row{i} = getelementptr inbounds [4 x i32], ptr %own, i64 {i}\n%n{i} = zext i1 %c to i64");
            format!("{row}\n%at{i} = getelementptr inbounds i32, ptr %row{i}, i64 %n{i}")
        };
        let stores = each(count, |i| format!("store i32 {i}, ptr %at{i}"));
        function(&each(count, element), &(stores + "store i32 0, ptr %p\n"))
    };
    assert!(verdict(&rows(500), "--passes licm", "licm: 501").contains("501 of 501"));
    assert!(verdict(&rows(501), "--passes licm", "%at1 ").contains("`MOST_PAIRS`"));
    assert!(verdict(&rows(501), "--passes licm", "%p ").contains("is kept in a register"));
}

fn flags() {
    let stored_sometimes = |count| {
        let fields = each(count, |i| format!("%at{i} = getelementptr i32, ptr %p, i64 {i}"));
        let stores = each(count, |i| format!("store i32 {i}, ptr %at{i}"));
        function(&fields, &format!("br i1 %c, label %set, label %on\nset:\n{stores}br label %on\non:\n"))
    };
    let flags = "--passes licm --enable-rule promote_under_flag --at %at1";
    assert!(verdict(&stored_sometimes(20), flags, "%at1").contains("kept in a register"));
    assert!(verdict(&stored_sometimes(300), flags, "did not apply").contains("`MOST_LOCATIONS`"));
}

fn chains_of_selects() {
    let chain = |length: usize| {
        let slots = each(length + 1, |i| format!("%slot{i} = alloca i32"));
        let selects = each(length, |i| format!("%at{} = select i1 %c, ptr %slot{}, ptr %at{i}", i + 1, i + 1));
        let before =
            format!("{slots}%at0 = getelementptr i8, ptr %slot0, i64 0\n{selects}%v = load i32, ptr %at{length}\n");
        verdict(&function(&before, ""), "--passes sroa", "%slot1 ")
    };
    assert!(chain(64).contains("leaves memory"));
    assert!(chain(65).contains("`MOST_CHAINED_SELECTS`"));
}

fn lifetime_markers() {
    let lifetimes = |count: usize, last: &str| {
        let mark = |end: &str| format!("call void @llvm.lifetime.{end}.p0(ptr %row)");
        let copy = |i| {
            let read = format!("%at{i} = getelementptr i32, ptr %row, i64 {i}\n%v{i} = load i32, ptr %at{i}");
            format!("{read}\nstore i32 %v{i}, ptr %at{i}")
        };
        let uses = each(count, |i| format!("{}\n{}\n{}", mark("start"), copy(i), mark("end")));
        verdict(&function(&format!("%row = alloca [{count} x i32]\n{uses}{last}"), ""), "--passes sroa", "%row ")
    };
    assert!(lifetimes(40, "").contains("leaves memory"));
    assert!(lifetimes(224, "").contains("`MOST_MARKERS`"));
    let read_elsewhere = "call void %p(ptr readonly captures(none) %row)\n";
    assert!(!lifetimes(40, read_elsewhere).contains("budget"));
    assert!(lifetimes(224, read_elsewhere).contains("to its loads is beyond the budget `MOST_MARKERS`"));
}

fn write_backs() {
    let left_often = |count| {
        let fields = each(count, |i| format!("%at{i} = getelementptr i32, ptr %own, i64 {i}"));
        let stores = each(count, |i| format!("store i32 {i}, ptr %at{i}"));
        let exits = each(count, |i| format!("br i1 %c, label %out{i}, label %on{i}\nout{i}:\nret void\non{i}:"));
        verdict(&function(&fields, &(stores + &exits)), "--passes licm --at %at1", "]")
    };
    assert!(left_often(40).contains("[promote_location"));
    assert!(left_often(510).contains("`MOST_WRITE_BACKS`"));
}

fn users_of_a_phi() {
    let merged = |count| {
        let cases = each(count, |i| format!("i32 {i}, label %way{i}"));
        let ways = each(count, |i| format!("way{i}:\nbr label %join"));
        let inputs: String = (0..count).map(|i| format!(", [ %p, %way{i} ]")).collect();
        let start = format!("%row = alloca [{count} x i32]\nswitch i32 0, label %own_way [\n{cases}]\n{ways}");
        let join = format!("own_way:\nbr label %join\njoin:\n%either = phi ptr [ %row, %own_way ]{inputs}\n");
        let reads = each(count, |i| format!("%at{i} = getelementptr i32, ptr %either, i64 {i}\nload i32, ptr %at{i}"));
        let escape = "call void %p(ptr %at1)\n";
        verdict(&function(&(start + &join + &reads + escape), ""), "--passes sroa", "%row ")
    };
    assert!(!merged(20).contains("budget"));
    assert!(merged(110).contains("`MOST_MOVED_USERS`"));
}

fn long_copies() {
    let row = |fields: usize, bulk: &str| {
        let slots = format!("%row = alloca [{fields} x i32]\n%copy = alloca [{fields} x i32]\n");
        let stores =
            each(fields, |i| format!("%at{i} = getelementptr i32, ptr %row, i64 {i}\nstore i32 1, ptr %at{i}"));
        let reads = "%v = load i32, ptr %row\n%w = load i32, ptr %copy\n";
        verdict(&function(&(slots + &stores + bulk + reads), ""), "--passes sroa", "%row ")
    };
    let fills = |count| "call void @llvm.memset.p0.i64(ptr %row, i8 0, i64 4000, i1 false)\n".repeat(count);
    assert!(row(1000, &fills(5)).contains("leaves memory"));
    assert!(row(1000, &fills(101)).contains("`MOST_LONG_PIECES`"));
    let copy = |bytes| format!("call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %row, i64 {bytes}, i1 false)\n");
    assert!(row(200, &copy(800)).contains("leaves memory"));
    assert!(row(300, &copy(1200)).contains("`MOST_PIECES`"));
}

fn loans() {
    let kept = |count| {
        let slots = each(count, |i| format!("%slot{i} = alloca i32"));
        let calls = each(count, |i| {
            let rare = format!("br i1 %c, label %rare{i}, label %on{i}\nrare{i}:\ncall void %p(ptr %slot{i})");
            format!("store i32 {i}, ptr %slot{i}\n{rare}\nbr label %on{i}\non{i}:")
        });
        function(&(slots + &calls), "")
    };
    let flags = "--passes sroa --enable-rule lend_to_rare_calls --at %slot1";
    assert!(verdict(&kept(50), flags, "%slot1").contains("only around its rare calls"));
    assert!(verdict(&kept(510), flags, "did not apply").contains("`MOST_LOAN_STEPS`"));
}

fn lifetimes_followed() {
    let set_sometimes = |count| {
        let slots = each(count, |i| format!("%slot{i} = alloca i32"));
        let loops = each(count, |i| {
            let start = format!("call void @llvm.lifetime.start.p0(ptr %slot{i})\nbr label %top{i}");
            let set = format!("br i1 %c, label %set{i}, label %on{i}\nset{i}:\nstore i32 1, ptr %slot{i}");
            let again = format!("br label %on{i}\non{i}:\nbr i1 %c, label %top{i}, label %out{i}");
            format!("{start}\ntop{i}:\n%v{i} = load i32, ptr %slot{i}\n{set}\n{again}\nout{i}:")
        });
        let escapes = each(count, |i| format!("call void %p(ptr %slot{i})"));
        function(&(slots + &loops + &escapes), "").shell("hornopt why in.ll --passes licm --at %slot1").success()
    };
    assert!(set_sometimes(20).contains("%slot1 is kept in a register"));
    assert!(set_sometimes(510).contains("`MOST_LIFETIME_STEPS`"));
}

/// With a row for each caller of `@hub` and each global, the larger module would look like a rule that never stops.
fn calls_by_globals() {
    let through_hub = |count| {
        let leaf = |i| format!("define internal void @set{i}() {{\nstore i32 0, ptr @g{i}\nret void\n}}");
        let leaves = each(count, |i| format!("@g{i} = internal global i32 0\n{}", leaf(i)));
        let calls = each(count, |i| format!("call void @set{i}()"));
        let hub = format!("define internal void @hub() {{\n{calls}ret void\n}}\n");
        let callers = each(count, |i| format!("define void @caller{i}() {{\ncall void @hub()\nret void\n}}"));
        let body = "loop:\n%v = load i32, ptr @apart\ncall void @hub()\nbr i1 %c, label %loop, label %exit";
        let user = format!("define void @f(i1 %c) {{\nbr label %loop\n{body}\nexit:\nret void\n}}\n");
        let text = format!("@apart = internal global i32 0\n{leaves}{hub}{callers}{user}");
        let folder = Folder::with(&[("in.ll", text)]);
        verdict(&folder, "--function f --enable-rule globals_by_call_graph", "%v ")
    };
    assert!(through_hub(100).contains("is hoisted"));
    assert!(through_hub(1100).contains("`MOST_CALLS_BY_GLOBALS`"));
}

fn nests_for_advice() {
    let notes = |depth: usize| {
        let inward = each(depth, |i| format!("br label %in{i}\nin{i}:\nstore volatile i32 0, ptr %p"));
        let outward = each(depth, |i| format!("br i1 %c, label %in{}, label %out{i}\nout{i}:", depth - 1 - i));
        let folder = function("", &(inward + &outward));
        let page = folder.shell("hornopt advise in.ll --format html").success();
        let said = folder.shell("hornopt advise in.ll 2>&1").success();
        assert_eq!(page.contains("@f gets no advice"), said.contains("@f gets no advice"));
        said
    };
    assert!(!notes(100).contains("budget"));
    assert!(notes(1500).contains("@f gets no advice, since its loops nest beyond the budget `MOST_NESTED_ACCESSES`"));
}

fn deep_nests() {
    let nest = |depth: usize| {
        let inward = each(depth, |i| format!("br label %in{i}\nin{i}:\n%v{i} = load i32, ptr %own"));
        let outward = each(depth, |i| {
            let store = if i == depth / 2 { "store i32 0, ptr %own\n" } else { "" };
            format!("{store}br i1 %c, label %in{}, label %out{i}\nout{i}:", depth - 1 - i)
        });
        function("", &(inward + &outward))
    };
    let (usual, deep) = (nest(40), nest(480));
    assert!(verdict(&usual, "--passes licm", "%own is kept").contains("loop %loop "));
    assert!(verdict(&deep, "--passes licm", "the nest %loop ").contains("`MOST_NESTED_ACCESSES`"));
    assert!(verdict(&deep, "--passes licm", "%v479 is hoisted").contains("loop %in463 "));
    assert!(verdict(&deep, "--passes licm", "%v0 ").contains("`MOST_NESTED_ACCESSES`"));
    let query = "hornopt query in.ll 'load(load, _, _), invariant(lp, load), !directly_in(lp, _)'";
    assert_eq!(deep.shell(query).success().lines().count(), 480, "a public relation answers beyond the budget");
}

fn places_for_advice() {
    // The store moves, so it is no place, and is the one obstacle to each load.
    let findings = |count| {
        let start = "%i = phi i64 [ 0, %entry ], [ %next, %loop ]\n%next = add i64 %i, 1\n";
        let store = "%at = getelementptr i8, ptr %p, i64 %i\nstore i8 0, ptr %at\n";
        let body = format!("{start}{}{store}", each(count, |i| format!("%v{i} = load i32, ptr %r{i}")));
        let outcome = function(&pointers(count), &body).shell("hornopt advise in.ll --top 0 --format json");
        let has_note = outcome.stderr.contains("in @f, only the 250 heaviest of 999 places were looked into");
        (outcome.stderr.contains("budget"), has_note, outcome.success().lines().count())
    };
    assert_eq!((findings(400), findings(999)), ((false, false, 400), (true, true, 250)));
}

fn blockers_of_a_finding() {
    // Each rival moves, so it is no place itself. The call comes last, and is of another kind.
    let finding = |rivals, copies: usize| {
        let start = "%i = phi i64 [ 0, %entry ], [ %next, %loop ]\n%next = add i64 %i, 1\n%v = load i32, ptr %p\n";
        let store = |i| {
            format!(
                "%at{i} = getelementptr i32, ptr %r{i}, i64 %i\nstore i32 0, ptr %at{i}, !dbg !DILocation(line: {}, scope: !5)",
                i / copies + 2
            )
        };
        let folder = function(&pointers(rivals), &format!("{start}{}call void %r0()\n", each(rivals, store)));
        let scope = "!5 = distinct !DISubprogram(name: \"f\", file: !DIFile(filename: \"f.c\", directory: \"\"))\n";
        folder.write("in.ll", folder.read("in.ll") + scope);
        let line = folder.shell("hornopt advise in.ll --format json").success();
        let finding: serde_json::Value = serde_json::from_str(&line).unwrap();
        (finding["blockers"].as_array().unwrap().len(), finding["because"].as_str().unwrap().to_owned())
    };
    let ((all, counted), (some, uncounted)) = (finding(32, 1), finding(100, 1));
    assert_eq!((all, some), (33, 33));
    assert!(counted.contains(" and 29 more may be the same memory"), "{counted}");
    assert!(uncounted.contains(" and many more may be the same memory"), "{uncounted}");
    assert!(uncounted.contains("; the indirect call on line"), "{uncounted}");
    let (lines, unrolled) = finding(100, 50);
    assert!(lines == 3 && !unrolled.contains("more"), "copies of one store count once: {unrolled}");
}

fn calls_count_for_advice() {
    let loads_beside = |calls| {
        let calls = each(calls, |_| "call void %p()".to_owned());
        function(&pointers(200), &(each(200, |i| format!("%v{i} = load i32, ptr %r{i}")) + &calls))
    };
    let findings =
        |calls| loads_beside(calls).shell("hornopt advise in.ll --top 0 --format json").success().lines().count();
    assert_eq!((findings(10), findings(4800)), (200, 50));
}

fn chains_for_advice() {
    let findings = |steps: usize| {
        let start =
            "%i = phi i64 [ 0, %entry ], [ %next, %loop ]\n%next = add i64 %i, 1\n%n0 = ptrtoint ptr %p to i64\n";
        let chain = each(steps, |i| format!("%n{} = xor i64 %n{i}, 8", i + 1));
        let load = format!("%far = inttoptr i64 %n{steps} to ptr\n%v = load i32, ptr %far\n");
        let store = "%at = getelementptr i8, ptr %p, i64 %i\nstore i8 0, ptr %at\n";
        let folder = function("", &format!("{start}{chain}{load}{store}"));
        folder.shell("hornopt advise in.ll --format json").success().lines().count()
    };
    assert_eq!((findings(98), findings(99)), (1, 0));
}

/// A budget may be deleted, so a search that it has cut short must not count as one that found nothing.
fn order_without_its_budget() {
    let fields = each(256, |i| format!("%at{i} = getelementptr i32, ptr %own, i64 {i}"));
    let stores = each(256, |i| format!("store i32 {i}, ptr %at{i}, !tbaa !3"));
    let rare = "br i1 %c, label %rare, label %on\nrare:\ncall void %r0()\nbr label %on\non:\n";
    let retyped = "store i32 7, ptr %r1, !tbaa !3\n%row = getelementptr float, ptr %r2, i32 %i\nstore float 1.0, ptr %row, !tbaa !4\n";
    let start = "%i = phi i32 [ 0, %entry ], [ %next, %on ]\n%next = add i32 %i, 1\n";
    let folder = function(&(fields + &pointers(3)), &format!("{start}{stores}{rare}{retyped}"));
    assert!(!folder.shell("hornopt why in.ll --passes licm").success().contains("retyped_later"));
    folder.shell("hornopt rules export mine").success();
    let (rules, budget) = (folder.read("mine/licm/flags.dl"), "    #[speed(\"it is a budget\")]\n    !too_busy(lp),\n");
    assert!(rules.contains(budget));
    folder.write("mine/licm/flags.dl", rules.replace(budget, ""));
    let verdict = verdict(&folder, "--passes licm --rules mine --enable-rule promote_around_rare_calls", "%r1 ");
    assert!(verdict.contains("stays in memory"), "{verdict}");
}
