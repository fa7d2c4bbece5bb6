//! Each budget lets work of a usual size through, and `why` names it where it refuses.

use libtest_mimic::Trial;

use super::process::Folder;
use crate::trials;

pub fn trials() -> Vec<Trial> {
    trials!(Trial::test, "budgets": pairs_of_accesses, one_object_makes_no_pairs, flags, chains_of_selects, lifetime_markers, places_for_advice, nests_for_advice)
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

fn one_object_makes_no_pairs() {
    let fields = each(600, |i| format!("%at{i} = getelementptr i32, ptr %p, i64 {i}"));
    let folder = function(&fields, &each(600, |i| format!("store i32 {i}, ptr %at{i}, !tbaa !3")));
    assert!(verdict(&folder, "--passes licm", "licm: 600").contains("600 of 600"));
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

fn nests_for_advice() {
    let notes = |depth: usize| {
        let inward = each(depth, |i| format!("br label %in{i}\nin{i}:\nstore volatile i32 0, ptr %p"));
        let outward = each(depth, |i| format!("br i1 %c, label %in{}, label %out{i}\nout{i}:", depth - 1 - i));
        function("", &(inward + &outward)).shell("hornopt advise in.ll 2>&1").success()
    };
    assert!(!notes(100).contains("budget"));
    assert!(notes(1500).contains("@f gets no advice, since its loops nest beyond the budget `MOST_NESTED_ACCESSES`"));
}

fn places_for_advice() {
    // The store moves, so it is no place, and is the one obstacle to each load.
    let findings = |count| {
        let start = "%i = phi i64 [ 0, %entry ], [ %next, %loop ]\n%next = add i64 %i, 1\n";
        let store = "%at = getelementptr i8, ptr %p, i64 %i\nstore i8 0, ptr %at\n";
        let body = format!("{start}{}{store}", each(count, |i| format!("%v{i} = load i32, ptr %r{i}")));
        function(&pointers(count), &body).shell("hornopt advise in.ll --top 0 --format json").success().lines().count()
    };
    assert_eq!((findings(400), findings(999)), (400, 250));
}
