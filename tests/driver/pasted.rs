//! IR that does not read because of how it was copied, and IR that only `--verify` refuses.

use libtest_mimic::Trial;

use super::process::{Folder, llvm_trial};
use crate::trials;

pub fn trials() -> Vec<Trial> {
    let mut all = trials!(Trial::test, "pasted":
        gets_the_cause_and_the_cure, lookalikes_in_strings_and_comments_are_data, a_newer_llvm_is_named,
        verify_refuses_what_is_misplaced);
    all.extend(trials!(llvm_trial, "pasted": llvm_refuses_the_same, a_real_dump_is_recognised));
    all
}

const WHOLE: &str = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n";

#[track_caller]
fn refuses(text: &str, words: &[&str]) {
    let outcome = Folder::with(&[("in.ll", text)]).shell("hornopt in.ll");
    words.iter().for_each(|words| outcome.failure(1, words));
}

fn gets_the_cause_and_the_cure() {
    refuses(&WHOLE.replace("%x\n", "%x, !dbg !12\n"), &["`!12` is not defined", "turn off the filters"]);
    refuses(&format!("```llvm\n{WHOLE}```\n"), &["Markdown code fence", "in.ll:1:1", "remove the fences"]);
    refuses(&WHOLE.replace("  ", "\u{a0}\u{a0}"), &["non-breaking space", "in.ll:2:1", "a plain space"]);
    refuses(&format!("{WHOLE}@s = constant [1 x i8] c“a”\n"), &["curly quote", "in.ll:4:", "a straight"]);
    refuses(&WHOLE.replace("%x\n", "–1\n"), &["typographic dash"]);
    refuses("define void @f(ptr %p) {\n  load %struct.S, ptr %p\n  ret void\n}\n", &["%struct.S", "llvm-extract"]);
    refuses("define void @f() {\n  call void @g()\n  ret void\n}\n", &["`@g` is not defined", "copy the module whole"]);
    for name in ["square(int)", "ns::square(int)", "int max<int>(int, int)", "operator+(A, A)"] {
        refuses(&WHOLE.replace("@f", &format!("@{name}")), &["demangled", "Demangle identifiers"]);
    }
    refuses(&WHOLE.replace("@f", "@\"A::A()\"").repeat(2), &["Demangle identifiers"]);
}

fn lookalikes_in_strings_and_comments_are_data() {
    let text = format!("; “quoted”\u{a0}```\n@s = constant [3 x i8] c\"“\"\n{WHOLE}");
    assert_eq!(Folder::with(&[("in.ll", &text)]).shell("hornopt in.ll").success(), text);
    refuses(&text.replace("ret i32 %x", "ret i32 %y"), &["`%y` is not defined"]);
}

fn a_newer_llvm_is_named() {
    let from = |version: u32| format!("{WHOLE}!llvm.ident = !{{!0}}\n!0 = !{{!\"clang version {version}.1.0\"}}\n");
    refuses(&from(24).replace("ret i32 %x", "ret b32 %x"), &["comes from LLVM 24", "may be why"]);
    Folder::with(&[("in.ll", from(24))]).shell("hornopt in.ll").success();
    let outcome = Folder::with(&[("in.ll", from(22).replace("%x\n", "%y\n"))]).shell("hornopt in.ll");
    assert!(outcome.status == Some(1) && !outcome.stderr.contains("newer"), "{}", outcome.stderr);
}

fn a_real_dump_is_recognised() {
    let line = "opt-22 -passes=sroa,instcombine -print-after-all -disable-output in.ll 2>dump.ll; hornopt dump.ll";
    Folder::with(&[("in.ll", WHOLE)]).shell(line).failure(1, "-print-module-scope");
}

/// The body of a function, and what `--verify` says of it.
const MISPLACED: [(&str, &str); 7] = [
    ("br label %later\nlater:\ncall void (...) @llvm.localescape(ptr %slot)", "must be in the entry block"),
    ("call void (...) @llvm.localescape(ptr %slot)\ncall void (...) @llvm.localescape(ptr %slot)", "only once"),
    ("call void (...) @llvm.localescape(ptr %p)", "only static allocas"),
    ("call void @llvm.lifetime.start.p0(ptr %p)", "only an alloca or poison"),
    ("call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 %flag)", "`immarg` argument must be a constant"),
    ("%error = alloca swifterror ptr\nstore ptr %error, ptr %p", "`swifterror` value may only be"),
    ("call ptr @llvm.threadlocal.address.p0(ptr %p)", "only a global"),
];

fn with_body(body: &str) -> Folder {
    let text = format!(
        "declare void @llvm.localescape(...)\n\
         define void @f(ptr %p, i1 %flag) {{\nentry:\n%slot = alloca i32\n{body}\nret void\n}}\n"
    );
    Folder::with(&[("in.ll", text)])
}

fn verify_refuses_what_is_misplaced() {
    with_body("call void (...) @llvm.localescape(ptr %slot)").shell("hornopt --verify in.ll").success();
    for (body, message) in MISPLACED {
        with_body(body).shell("hornopt --passes none --verify in.ll").failure(1, message);
    }
}

fn llvm_refuses_the_same() {
    for (body, _) in MISPLACED {
        with_body(body).shell("opt-22 -passes=verify -disable-output in.ll").failure(1, "input module is broken");
    }
}
