//! `hornopt advise` on source files, on CMake and Cargo projects, and on bad input.

use libtest_mimic::Trial;
use serde_json::Value;

use super::explain::{json_lines, snapshot};
use super::process::{Folder, llvm_trial};
use crate::trials;

pub fn trials() -> Vec<Trial> {
    let mut all = trials!(llvm_trial, "advise":
        wording, copies_are_one_finding, deeper_loops_come_first, a_fix_takes_the_finding_away, a_cmake_project,
        a_database_of_gcc, a_profile_ranks, a_baseline_fails_only_on_what_is_new, bad_input_is_named, ir_is_read_as_it_is,
        the_guide_runs);
    all.extend(trials!(Trial::test, "advise": a_cargo_project, a_rule_directory_adds_a_fix));
    let lacks_schema = std::env::var_os("HORNOPT_SARIF_SCHEMA").is_none();
    all.extend(
        trials!(llvm_trial, "advise": sarif_meets_its_schema).into_iter().map(|it| it.with_ignored_flag(lacks_schema)),
    );
    all
}

pub fn folder() -> Folder {
    Folder::with(&[
        ("loops.c", include_str!("../advice/loops.c")),
        ("encoder.cpp", include_str!("../advice/encoder.cpp")),
        ("src/lib.rs", include_str!("../advice/lib.rs")),
    ])
}

fn findings(folder: &Folder, arguments: &str) -> Vec<Value> {
    json_lines(&folder.shell(&format!("hornopt advise --format json {arguments}")).success())
}

fn texts<'a>(findings: &'a [Value], key: &str) -> Vec<&'a str> {
    findings.iter().map(|finding| finding[key].as_str().expect("a string")).collect()
}

fn wording() {
    snapshot("advice", &folder(), &["hornopt advise loops.c", "hornopt advise encoder.cpp --top 3"]);
}

fn copies_are_one_finding() {
    let found = findings(&folder(), "loops.c -- -O3 -funroll-loops");
    assert_eq!(texts(&found, "function").iter().filter(|&&name| name == "clear").count(), 1);
    assert!(
        !texts(&found, "function").iter().any(|name| [
            "given_away",
            "asked_for",
            "first_copy",
            "two_ways_round",
            "lent_by_a_choice"
        ]
        .contains(name))
    );
    let manual = include_str!("../../docs/advice.md");
    found[0]
        .as_object()
        .expect("an object")
        .keys()
        .for_each(|key| assert!(manual.contains(&format!("`{key}`")), "{key}"));
}

fn deeper_loops_come_first() {
    assert_eq!(texts(&findings(&folder(), "loops.c --top 1 -- -fno-vectorize"), "function"), ["deep"]);
}

fn a_fix_takes_the_finding_away() {
    let fixes = [
        ("out[row]", "restrict", "sed -i 's/float .out/float *restrict out/' loops.c", ""),
        ("*count", "flag", "true", "-fno-math-errno"),
        ("scale", "attribute", "sed -i 's/^int lookup(int)/& __attribute__((const))/' loops.c", ""),
    ];
    for (expression, kind, edit, flag) in fixes {
        let (folder, is_it) = (folder(), |finding: &&Value| finding["expression"] == expression);
        let before = findings(&folder, "loops.c");
        let fixes = before.iter().find(is_it).and_then(|finding| finding["fixes"].as_array()).expect(expression);
        assert!(texts(fixes, "kind").contains(&kind), "{fixes:?}");
        folder.shell(edit).success();
        assert_eq!(findings(&folder, &format!("loops.c -- {flag}")).iter().find(is_it), None);
    }
}

fn a_cmake_project() {
    let folder = folder();
    folder.write("only.c", "#ifndef FROM_CMAKE\n#error the project's flags are missing\n#endif\nint only;\n");
    let project = "cmake_minimum_required(VERSION 3.13)\nproject(p C CXX)\nadd_library(p loops.c encoder.cpp only.c)
        target_compile_definitions(p PRIVATE \"FROM_CMAKE=\\\"a b\\\"\")\n";
    folder.write("CMakeLists.txt", project);
    folder.shell("cmake -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON").success();
    let found = findings(&folder, "-p build");
    assert!(
        ["r->source->rest", "this->counts->bytes"].iter().all(|it| texts(&found, "expression").contains(it)),
        "{found:?}"
    );
    assert!(findings(&folder, "-p build encoder.cpp").iter().all(|finding| finding["source"]["file"] == "encoder.cpp"));
    folder.shell("touch new.c; hornopt advise -p build new.c").failure(1, "does not list");
    let stale = folder.shell("rm encoder.cpp; hornopt advise -p build");
    ["is stale", "encoder.cpp", "1 of 3 files failed"].iter().for_each(|text| stale.failure(1, text));
    assert!(stale.stdout.contains("r->source->rest"));
}

fn a_database_of_gcc() {
    let folder = folder();
    let words =
        r#"["ccache", "gcc", "-O0", "-fconserve-stack", "-flto", "-MD", "-MF", "x.d", "-c", "loops.c", "-o", "x.o"]"#;
    folder.write(
        "compile_commands.json",
        format!("\u{feff}[{{\"directory\": \".\", \"file\": \"loops.c\", \"arguments\": {words}}}]\r\n"),
    );
    assert_eq!(findings(&folder, "-p ."), findings(&folder, "loops.c"));
    assert!(!folder.path("x.d").exists() && !folder.path("x.o").exists());
}

fn a_cargo_project() {
    let folder = folder();
    folder.write("Cargo.toml", "[package]\nname = \"sink\"\nedition = \"2021\"\n[profile.release]\nlto = true\n");
    folder.write("src/main.rs", "fn main() {}\n");
    // The second run finds everything built, and must get the IR all the same.
    for _ in 0..2 {
        let found =
            json_lines(&folder.shell("unset CARGO_TARGET_DIR; cd src; hornopt advise --cargo --format json").success());
        assert_eq!((texts(&found, "expression"), &found[0]["source"]["line"]), (vec!["self.at"], &11.into()));
        assert_eq!(
            (texts(&found, "function"), &found[0]["fixes"][0]["kind"]),
            (vec!["sink::Sink::fill"], &"local_copy".into())
        );
    }
    assert_eq!(texts(&findings(&folder, "src/lib.rs"), "expression"), ["self.at"]);
    folder.shell("CARGO=absent-cargo hornopt advise --cargo").failure(1, "cannot run absent-cargo");
    Folder::empty().shell("hornopt advise --cargo").failure(1, "there is no Cargo.toml");
}

fn a_profile_ranks() {
    let folder = folder();
    let main = "int scale; int lookup(int i) { return i; } void refill(void *s) {} int retry(void) { return 0; } int beside_a_call(int);
        void deep(void *, const long *, int); long reader[40], values[3];
        int main(void) { deep(reader, values, 3); return beside_a_call(5000); }";
    folder.write("main.c", main);
    let record = "clang-22 -O2 -fprofile-instr-generate loops.c main.c -lm; LLVM_PROFILE_FILE=run.profraw ./a.out";
    folder.shell(&format!("{record}; llvm-profdata-22 merge run.profraw -o run.profdata")).success();
    let found = findings(&folder, "loops.c --profile run.profdata");
    assert_eq!(found[0]["expression"], "scale");
    assert!((1000.0..10_000.0).contains(&found[0]["weight"].as_f64().expect("a number")), "{found:?}");
    assert!(!texts(&found, "function").contains(&"beside_errno"));
    folder.shell("hornopt advise loops.c --profile run.profraw").failure(1, "llvm-profdata merge");
    folder.shell("hornopt advise encoder.cpp --profile run.profdata").failure(1, "has no counts for any");
}

fn a_baseline_fails_only_on_what_is_new() {
    let folder = folder();
    folder
        .shell("hornopt advise loops.c --format json >known.json; sed -i '1i // Every line moves.' loops.c")
        .success();
    assert_eq!(folder.shell("hornopt advise loops.c --baseline known.json").success(), "");
    folder.write(
        "loops.c",
        folder.read("loops.c") + "void more(int *a, int *b) { for (int i = 0; i < 99; i++) *a += b[i]; }",
    );
    let outcome = folder.shell("hornopt advise loops.c --baseline known.json -- -fno-vectorize");
    outcome.failure(1, "new finding");
    assert!(outcome.stdout.contains("warning: *a is") && !outcome.stdout.contains("r->source"), "{outcome:?}");
    folder.shell("hornopt advise loops.c --baseline loops.c").failure(1, "cannot read the baseline");
}

fn bad_input_is_named() {
    let folder = folder();
    folder.write("broken.c", "int f( {");
    let outcome = folder.shell("hornopt advise broken.c loops.c absent.c");
    ["cannot compile broken.c", "absent.c", "2 of 3 files failed"].iter().for_each(|text| outcome.failure(1, text));
    assert!(outcome.stdout.contains("out[row]"));
    folder.shell("HORNOPT_CLANG=absent-clang hornopt advise loops.c").failure(1, "absent-clang, which is no program");
    folder.shell("hornopt advise -p .").failure(1, "CMAKE_EXPORT_COMPILE_COMMANDS");
    folder.shell("echo '[{' >compile_commands.json; hornopt advise -p .").failure(1, "line 2");
    folder.shell("hornopt advise").failure(2, "required");
}

fn ir_is_read_as_it_is() {
    let folder = folder();
    folder.shell("clang-22 -O2 -g -S -emit-llvm loops.c; clang-22 -O2 -S -emit-llvm loops.c -o bare.ll").success();
    assert_eq!(findings(&folder, "loops.ll"), findings(&folder, "loops.c"));
    let bare = folder.shell("hornopt advise bare.ll");
    assert!(bare.stderr.contains("has no debug info") && bare.stdout.contains("bare.ll:"), "{bare:?}");
}

fn a_rule_directory_adds_a_fix() {
    let folder = folder();
    let rule = "/// A caller may check the length first.\n#[rule(advise_check)]
        advised(lp, access, _, _, \"check\", \"test the length before <it> is used\", \"it is known\") <-- fix_works(lp, access, \"local_copy\");";
    folder.write("mine/check.dl", rule);
    assert!(
        folder
            .shell("hornopt advise src/lib.rs --rules mine")
            .success()
            .contains("test the length before self.at is used, if it is known")
    );
}

fn sarif_meets_its_schema() {
    let folder = folder();
    let validate = "check-jsonschema --regex-variant python --schemafile \"$HORNOPT_SARIF_SCHEMA\"";
    folder
        .shell(&format!("mv loops.c 'a #1.c'; hornopt advise *.c *.cpp --format sarif >log.json; {validate} log.json"))
        .success();
    assert!(folder.read("log.json").contains(r#""uri":"a%20%231.c""#));
    assert_eq!(
        folder.shell(&format!("sed -i 's/\"warning\"/\"loud\"/' log.json; {validate} log.json")).status,
        Some(1)
    );
}

fn the_guide_runs() {
    assert!(super::rules::run_guide(&super::rules::with_examples(), include_str!("../../docs/advice.md")) >= 3);
}
