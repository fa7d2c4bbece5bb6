//! The generator and the interpreter, held against hornopt's passes and against LLVM.

use std::fmt::Write;

use libtest_mimic::Trial;
use regex::{Captures, Regex};

use super::hostile::scaled;
use super::process::{Folder, llvm_trial};
use crate::trials;

pub fn trials() -> Vec<Trial> {
    let mut all = trials!(Trial::test, "check": generated_functions_are_not_miscompiled, generation_follows_the_seed);
    all.extend(trials!(llvm_trial, "check": interpreter_agrees_with_lli));
    all
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("it is valid")
}

fn generated(seed: u64, count: usize) -> String {
    Folder::empty().shell(&format!("hornopt generate --seed {seed} --count {count}")).success()
}

/// The generated functions that a report of `hornopt check` does not name, and that therefore passed.
fn passed(report: &str, stem: &str, count: usize) -> Vec<usize> {
    (0..count).filter(|index| !report.contains(&format!("@{stem}{index} "))).collect()
}

fn generated_functions_are_not_miscompiled() {
    // Six seeds in a row have all the data layouts.
    for seed in 0..6 {
        let folder = Folder::with(&[("in.ll", generated(seed, 100))]);
        let report = folder.shell("hornopt --verify in.ll -o out.ll; hornopt check --inputs 32 in.ll out.ll").success();
        assert!(passed(&report, "f", 100).len() >= 85, "too few functions have a defined run:\n{report}");
    }
}

fn generation_follows_the_seed() {
    assert!(generated(1, 3) == generated(1, 3) && generated(1, 3) != generated(7, 3));
}

/// Wraps each function in one that takes nothing and returns all that it left in memory. lli runs those that the
/// interpreter finds defined, and `hornopt check` then compares each with a function that returns what lli printed.
fn interpreter_agrees_with_lli() {
    (0..scaled(1)).for_each(|round| agrees_with_lli(6 * round));
}

fn agrees_with_lli(seed: u64) {
    const COUNT: usize = 400;
    const WORDS: usize = 28;
    let result = format!("[{WORDS} x i64]");
    // The first layout is x86-64's, which is also right for these types on the other usual hosts.
    let module = generated(seed, 2 * COUNT);
    // The addresses of globals are not the same under lli, it does not show the order of accesses, and it lacks what
    // only some back ends and libraries have.
    let unseen = regex(
        r"(?x)store\s(ptr|[<{].*ptr[\s>])[^,]*,\sptr\s(%|@[ghstf])|volatile|atomic|cmpxchg|fence|@release|@signal
          |,\si1\strue\)|addrspace|bfloat|coro|setjmp|localescape|errno|-sse|@inlined|@imported|@other_name",
    );
    let function = regex(r"(?s)define i32 @f\d+\(.*?\n\}\n");
    let kept = function.find_iter(&module).map(|it| it.as_str()).filter(|text| !unseen.is_match(text));
    let all: Vec<usize> = kept.filter_map(|text| text.split(['f', '(']).nth(2)?.parse().ok()).collect();
    let module = function.replace_all(&module, |it: &Captures| it[0].repeat((!unseen.is_match(&it[0])).into()));
    let module =
        regex(r"declare i32 (@\w+\((?:[^()]|\([^()]*\))*\)).*").replace_all(&module, "define i32 $1 {\n  ret i32 3\n}");
    let module = regex(r"declare (void @\w+\(ptr\)).*").replace_all(&module, "define $1 {\n  ret void\n}");
    let module = regex(r"call void @quit\((.*)\)\s+unreachable").replace_all(&module, "ret $1");
    let module = regex(r#" \[ "(deopt|kcfi)"\(.*?\) \]"#).replace_all(&module, "");
    let module = module.replace("define weak", "define").replace("call noalias ptr @malloc(i64 16)", "alloca i128");
    let module = module.replace("external global [8 x i8]", "global [8 x i8] zeroinitializer");
    let module = module.replace("extern_weak global i32", "global i32 0").replace("weak global", "global");
    let module =
        regex(r"declare (ptr @hands_back)\(.*").replace(&module, "define $1(ptr %p) speculatable {\nret ptr %p\n}");
    let reset = "call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr @table, i64 32, i1 false)
        store i32 7, ptr @h
        store i64 9, ptr @own
        store i64 3, ptr @hidden
        store i64 0, ptr @foreign
        store i32 0, ptr @tentative
        store i32 0, ptr @optional
        call void @llvm.memcpy.p0.p0.i64(ptr @secret, ptr @table, i64 16, i1 false)
        store ptr null, ptr @escaped";
    let mut wrappers = String::new();
    for header in regex(r"define i32 @f(\d+)\((.*%out)\)").captures_iter(&module) {
        let (index, parameters) = (header[1].parse::<u32>().expect("digits"), &header[2]);
        let (n, bits, c, d) = (index % 5, index.wrapping_mul(2_654_435_761), index & 1, index >> 1 & 1);
        let _ = writeln!(
            wrappers,
            "define {result} @run{index}() {{
              %out = alloca {result}, align 16
              %p = getelementptr i8, ptr %out, i64 128
              %q = getelementptr i8, ptr %out, i64 160
              %last = getelementptr i8, ptr %out, i64 192
              %n = add i32 0, {n}
              %bits = add i32 0, {bits}
              %c = add i1 0, {c}
              %d = add i1 0, {d}
              %x = mul i64 {bits}, {bits}
              {reset}
              call void @llvm.memset.p0.i64(ptr %out, i8 0, i64 192, i1 false)
              call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @table, i64 32, i1 false)
              %returned = call i32 @f{index}({parameters})
              call void @llvm.memcpy.p0.p0.i64(ptr %last, ptr @g, i64 32, i1 false)
              %spare = getelementptr i8, ptr %q, i64 16
              store i32 %returned, ptr %spare
              {reset}
              %all = load {result}, ptr %out
              ret {result} %all\n}}"
        );
    }
    let folder = Folder::with(&[("before.ll", format!("{module}{wrappers}"))]);
    let only = |indices: &[usize]| indices.iter().map(|index| format!(" --function run{index}")).collect::<String>();
    let report = folder.shell(&format!("hornopt check --inputs 1 before.ll before.ll{}", only(&all))).success();
    let defined: Vec<_> = all.into_iter().filter(|index| !report.contains(&format!("@run{index} "))).collect();
    assert!(defined.len() > COUNT / 2, "{report}");

    let format = vec!["i64 %lld"; WORDS].join(", ");
    let mut main = format!("@format = constant [{} x i8] c\"{format}\\0A\\00\"\n", format.len() + 2);
    main += "declare i32 @printf(ptr, ...)\ndefine i32 @main() {\n";
    for index in &defined {
        let _ = writeln!(main, "%all{index} = call {result} @run{index}()");
        let mut arguments = String::new();
        for word in 0..WORDS {
            let _ = writeln!(main, "%word{index}.{word} = extractvalue {result} %all{index}, {word}");
            let _ = write!(arguments, ", i64 %word{index}.{word}");
        }
        let _ = writeln!(main, "call i32 (ptr, ...) @printf(ptr @format{arguments})");
    }
    folder.write("main.ll", format!("{module}{wrappers}{main}ret i32 0\n}}\n"));
    let printed = folder.shell("lli-22 -O0 main.ll").success();
    let stub = |(index, words)| format!("define {result} @run{index}() {{\n{reset}\nret {result} [{words}]\n}}\n");
    folder.write("after.ll", module.to_string() + &defined.iter().zip(printed.lines()).map(stub).collect::<String>());
    let report = folder.shell(&format!("hornopt check --inputs 1 before.ll after.ll{}", only(&defined))).success();
    let compared = defined.iter().filter(|index| !report.contains(&format!("@run{index} ")));
    assert!(compared.count() > COUNT * 2 / 5, "{report}");
}
