//! `why`, `query` and remarks: their wording, their formats, and their agreement with the optimiser.

use std::collections::BTreeSet;
use std::path::Path;

use libtest_mimic::{Failed, Trial};
use serde_json::Value;

use super::process::{Folder, hornopt, llvm_trial};
use crate::trials;

/// Names that are markup, YAML and JSON.
pub const AWKWARD: &str = r#"declare void @keep(ptr)
define void @"</script><img id=planted src=x>: 'f'"() {
  %"<b id=planted> #x: \22" = alloca i32 ; <!-- </script><i id=planted>
  call void @keep(ptr %"<b id=planted> #x: \22")
  ret void
}
"#;

pub fn trials() -> Vec<Trial> {
    let mut all = trials!(Trial::test, "explain":
        wording, source_lines, near_misses_get_suggestions, json_has_the_documented_keys, depth_unfolds_proofs, help_is_given_only_if_it_cures,
 every_failed_obligation_is_listed, true_causes_are_named, new_passes_are_explained,
        goes_through_folders_and_past_failures, queries, a_query_may_have_more_columns_than_a_relation);
    all.extend(trials!(llvm_trial, "explain": llvm_reads_the_remarks));
    all
}

/// A folder with `cases.ll`, and `source.ll` with its `source.cpp`.
pub fn folder() -> Folder {
    Folder::with(&[
        ("cases.ll", include_str!("../explain/cases.ll")),
        ("source.ll", include_str!("../explain/source.ll")),
        ("source.cpp", include_str!("../explain/source.cpp")),
    ])
}

/// Holds a transcript of `commands` to its snapshot. Lines in `rules/` are left out, since any edit moves them.
pub fn snapshot(name: &str, folder: &Folder, commands: &[impl AsRef<str>]) {
    let transcript = commands.iter().map(AsRef::as_ref).map(|command| {
        let outcome = folder.shell(command);
        let status = outcome.status.filter(|&status| status != 0).map(|status| format!("exit status {status}\n"));
        format!("$ {command}\n{}{}{}\n", outcome.stdout, outcome.stderr, status.unwrap_or_default())
    });
    let lines = regex::Regex::new(r"(rules/\S+\.dl):\d+").expect("it is a regex");
    let transcript = lines.replace_all(&transcript.collect::<String>(), "$1").into_owned();
    insta::with_settings!({ snapshot_path => "../explain", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, transcript);
    });
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).expect("each line is JSON")).collect()
}

/// Every alloca has one verdict, which says what the optimiser does, and every refusal points into the input.
pub fn verdicts_agree(path: &Path) -> Result<(), Failed> {
    let folder = Folder::with(&[("in.ll", std::fs::read(path)?)]);
    let run = |arguments: &[&str]| folder.run(hornopt().args(arguments));
    if run(&["--passes", "none", "in.ll"]).status != Some(0) {
        return Ok(());
    }
    // A rule directory has every relation answer everywhere, and that must change no decision.
    folder.write("mine/idle.dl", "/// Nothing reads it.\nconst IDLE = 0;");
    for passes in [&["in.ll"][..], &["in.ll", "--all-rules", "--passes", "sroa,licm,rle,dse"]] {
        assert_eq!(run(&[passes, &["--rules", "mine"]].concat()).success(), run(passes).success());
    }
    let allocas = |after| run(&["query", "in.ll", "instruction(\"alloca\", slot)", "--after", after]).success();
    let line_count = String::from_utf8_lossy(&std::fs::read(path)?).lines().count() as u64;
    for (passes, pass) in [("mem2reg", "mem2reg"), ("sroa,licm", "sroa")] {
        let all = json_lines(&run(&["why", "in.ll", "--format", "json", "--depth", "4", "--passes", passes]).success());
        for verdict in &all {
            let culprits = verdict["culprits"].as_array().ok_or("no culprits")?;
            assert!(culprits.iter().all(|it| it["line"].as_u64().is_some_and(|line| (1..=line_count).contains(&line))));
            let refused = verdict["promoted"] == false;
            assert_eq!((verdict["reason"].is_string(), !culprits.is_empty()), (refused, refused), "{verdict}");
            assert_ne!(verdict["reason"], "no_plan", "{verdict}");
        }
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let of_allocas = || all.iter().filter(|verdict| verdict["pass"] == pass);
        let function = |verdict: &Value| match text(&verdict["function"]) {
            name if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-$._".contains(&byte)) => {
                format!("@{name}")
            }
            name => format!("@\"{name}\""),
        };
        let row = |verdict: &Value| format!("{}\t{}", function(verdict), text(&verdict["subject"]));
        let mut judged: Vec<_> = of_allocas().map(row).collect();
        let mut present: Vec<_> = allocas("none").lines().map(str::to_owned).collect();
        judged.sort();
        present.sort();
        assert_eq!(judged, present, "with {passes}");

        // A piece is named after its alloca, but an alloca may have no name, so functions are compared too.
        let left = allocas(passes);
        let refused = || of_allocas().filter(|verdict| verdict["promoted"] == false);
        let with_refusals: BTreeSet<_> = refused().map(function).collect();
        let with_allocas: BTreeSet<_> =
            left.lines().filter_map(|row| Some(row.split_once('\t')?.0.to_owned())).collect();
        assert_eq!(with_refusals, with_allocas, "with {passes}");
        assert!(refused().count() <= left.lines().count(), "with {passes}");
        for verdict in of_allocas().filter(|verdict| verdict["promoted"] == true) {
            let row = row(verdict);
            assert!(!left.lines().any(|left| left == row || left.starts_with(&format!("{row}.at"))), "{verdict}");
        }
    }
    Ok(())
}

fn wording() {
    snapshot(
        "why",
        &folder(),
        &[
            "hornopt why cases.ll",
            "hornopt why cases.ll --at %plain",
            "hornopt why cases.ll --at %pair",
            "hornopt why cases.ll --at %pair --passes mem2reg",
            "hornopt why cases.ll --at %table",
            "hornopt why cases.ll --at %local --passes licm",
            "hornopt why cases.ll --at %limit",
            "hornopt why cases.ll --at %kept",
        ],
    );
}

fn source_lines() {
    let folder = folder();
    snapshot("source", &folder, &["hornopt why source.ll --at total"]);
    let subjects = |flags: &str| -> Vec<_> {
        let verdicts = json_lines(&folder.shell(&format!("hornopt why source.ll --format json {flags}")).success());
        verdicts.iter().map(|verdict| verdict["subject"].clone()).collect()
    };
    for flags in
        ["--at %1", "--at source.cpp:4", "--at ./source.cpp:5:3", "--at source.ll:4", "--function shapes::area"]
    {
        assert_eq!(subjects(flags), ["%1"], "{flags}");
    }
    for name in ["_ZN6shapes4areaEv", "@_ZN6shapes4areaEv", "area", "'shapes::area()'"] {
        assert_eq!(subjects(&format!("--function {name}")), ["%1"], "{name}");
    }
    assert_eq!(subjects("--function geometry::scale"), ["%factor"]);
}

fn near_misses_get_suggestions() {
    let folder = folder();
    folder.shell("hornopt why cases.ll --at %tabel").failure(1, "did you mean `%table`");
    folder.shell("hornopt why source.ll --at totl").failure(1, "did you mean `total`");
    folder.shell("hornopt why source.ll --at source.cpp:2").failure(1, "the nearest is at `source.cpp:4`");
    folder.shell("hornopt why cases.ll --at main.c:2").failure(1, "compile it with `-g`");
    folder.shell("hornopt why source.ll --function shapes::arae").failure(1, "did you mean `shapes::area`");
    folder.shell("hornopt why cases.ll --function keep").failure(1, "has no body for `keep`");
}

fn json_has_the_documented_keys() {
    let verdicts = json_lines(&folder().shell("hornopt why cases.ll --at %pair --format json").success());
    let manual = include_str!("../../docs/command-line.md");
    for key in verdicts[0].as_object().expect("an object").keys() {
        assert!(manual.contains(&format!("`{key}`")), "{key}");
    }
    assert_eq!((&verdicts[0]["reason"], &verdicts[0]["pass"]), (&"pinned".into(), &"sroa".into()));
    let fates = verdicts[0]["bytes"]["partitions"].as_array().expect("partitions");
    assert_eq!(fates.iter().map(|it| it["promoted"] == true).collect::<Vec<_>>(), [true, false]);
}

fn depth_unfolds_proofs() {
    let at_depth = |depth| folder().shell(&format!("hornopt why cases.ll --at %sum --depth {depth}")).success();
    assert!(at_depth(1).contains("store_guaranteed") && !at_depth(1).contains("dominates_every_stop"));
    assert!(at_depth(2).contains("dominates_every_stop"));
    assert!(at_depth(1000).lines().count() > at_depth(4).lines().count());
}

fn goes_through_folders_and_past_failures() {
    let folder = folder();
    folder.write("broken.ll", "define");
    let together = folder.shell("hornopt why . absent.ll --format json");
    for text in ["broken.ll:1", "cannot read absent.ll", "2 of 4 files failed"] {
        together.failure(1, text);
    }
    let shards = "hornopt why ./cases.ll --format json; hornopt why ./source.ll --format json -j 1";
    assert_eq!(together.stdout, folder.shell(shards).success());
    assert!(folder.shell("hornopt why cases.ll source.ll --at total").success().contains("shapes::area"));
    folder.shell("hornopt why cases.ll source.ll --function nowhere").failure(1, "none of the 2 files");
}

fn queries() {
    snapshot(
        "query",
        &folder(),
        &[
            "hornopt query cases.ll partition --function fields --format table",
            "hornopt query cases.ll 'pinned(slot, _, user)' --header",
            "hornopt query cases.ll 'stack_slot(slot)' --function fields --round 2",
            "hornopt query cases.ll 'stack_slot(slot)' --function fields --after sroa",
            "hornopt query cases.ll partiton",
            "hornopt query cases.ll 'stack_slot(slot), !pinned(slot, part, _)'",
        ],
    );
}

fn a_query_may_have_more_columns_than_a_relation() {
    let atoms: Vec<_> = (0..13).map(|column| format!("entry_block(block{column})")).collect();
    let row = folder().shell(&format!("hornopt query cases.ll '{}' --function fields", atoms.join(", "))).success();
    assert_eq!(row.split('\t').count(), 1 + atoms.len());
}

fn llvm_reads_the_remarks() {
    let folder = folder();
    folder.write("awkward.ll", AWKWARD);
    for file in ["cases.ll", "source.ll", "awkward.ll"] {
        let verdicts = json_lines(&folder.shell(&format!("hornopt why {file} --format json")).success());
        let output = folder.shell(&format!("hornopt {file} --remarks out.yaml")).success();
        assert_eq!(output, folder.shell(&format!("hornopt {file}")).success());
        let has_debug_place = folder.read("out.yaml").contains("File: 'source.cpp', Line: 5");
        assert_eq!(has_debug_place, file == "source.ll");
        let convert = "llvm-remarkutil-22 yaml2bitstream out.yaml -o bits; llvm-remarkutil-22 bitstream2yaml bits";
        let read_back = folder.shell(convert).success();
        let count = |promoted| verdicts.iter().filter(|verdict| verdict["promoted"] == promoted).count();
        assert_eq!(["!Passed", "!Missed"].map(|kind| read_back.matches(kind).count()), [count(true), count(false)]);
    }
}

/// A loop that adds each `@body` value to `%sum`, and tests at the top.
fn top_tested(parameters: &str, body: &str) -> String {
    format!(
        "define void @f({parameters}, i1 %c) {{\nentry:\n  br label %loop\nloop:
          %i = phi i64 [ 0, %entry ], [ %next, %latch ]\n  %more = icmp ult i64 %i, %n\n  br i1 %more, label %body, label %done
        body:\n  %at = getelementptr i32, ptr %values, i64 %i\n  %value = load i32, ptr %at\n  {body}
        add:\n  %old = load i32, ptr %sum\n  %new = add i32 %old, %value\n  store i32 %new, ptr %sum\n  br label %latch
        latch:\n  %next = add i64 %i, 1\n  br label %loop\ndone:\n  ret void\n}}"
    )
}

fn location_in(text: &str, before: &str) -> Value {
    let folder = Folder::with(&[("f.ll", text)]);
    let verdicts = json_lines(&folder.shell(&format!("{before} <f.ll | hornopt why - --format json")).success());
    verdicts.into_iter().find(|verdict| verdict["relation"] == "promoted").expect("a location")
}

fn help_is_given_only_if_it_cures() {
    let help = |parameters, body| location_in(&top_tested(parameters, body), "cat")["hints"].to_string();
    let (apart, together) = ("ptr noalias %sum, ptr %values, i64 %n", "ptr %sum, ptr %values, i64 %n");
    let alone = help(apart, "br label %add");
    assert!(alone.contains("loop-rotate") && !alone.contains("noalias"), "{alone}");
    assert!(help(together, "br label %add").contains("loop-rotate`, with `noalias`"));
    assert_eq!(help(apart, "br i1 %c, label %add, label %latch"), "[]");
    if super::process::has_llvm() {
        assert_eq!(location_in(&top_tested(apart, "br label %add"), "opt-22 -S -passes=loop-rotate")["promoted"], true);
    }
}

fn every_failed_obligation_is_listed() {
    let text = top_tested("ptr %sum, ptr %values, i64 %n", "br label %add");
    let verdict = location_in(&text, "cat");
    let reasons: Vec<_> =
        verdict["obligations"].as_array().expect("a list").iter().map(|it| it["reason"].clone()).collect();
    assert_eq!(reasons, ["start_value_available", "other_reader", "may_store_on_exit"]);
    assert!(
        Folder::with(&[("f.ll", text)])
            .shell("hornopt why f.ll")
            .success()
            .contains("      0      1      0  other_reader")
    );
}

fn true_causes_are_named() {
    let folder = Folder::with(&[("causes.ll", include_str!("../explain/causes.ll"))]);
    snapshot(
        "causes",
        &folder,
        &["hornopt why causes.ll", "hornopt why causes.ll --all-rules --at %lent | grep note:"],
    );
}

fn new_passes_are_explained() {
    let folder = Folder::with(&[
        ("loads.ll", include_str!("../rle/blocks.ll")),
        ("stores.ll", include_str!("../dse/stores.ll")),
    ]);
    let cases = [
        ("loads", "rle", "store_to_load"),
        ("loads", "rle", "may_alias"),
        ("stores", "dse", "overwritten_on_both_arms"),
        ("stores", "dse", "overwritten_on_one_arm"),
    ];
    let ask = |(file, pass, function)| format!("hornopt why {file}.ll --passes {pass} --at @{function} --depth 1");
    snapshot("eliminations", &folder, &cases.map(ask));
}
