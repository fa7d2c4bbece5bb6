//! Damaged and random input: seeded mutations of the project's own files, and the output of llvm-stress.

use std::panic::catch_unwind;
use std::path::Path;

use libtest_mimic::Trial;
use regex::bytes::Regex;

use super::process::{Folder, llvm_trial};
use crate::trials;

pub fn trials() -> Vec<Trial> {
    let mut all = trials!(Trial::test, "hostile": damaged_modules, damaged_rules);
    all.extend(trials!(llvm_trial, "hostile": llvm_stress));
    all
}

/// `HORNOPT_FUZZ=N` makes these tests N times as long.
pub fn scaled(count: u64) -> u64 {
    count * std::env::var("HORNOPT_FUZZ").map_or(1, |factor| factor.parse().expect("HORNOPT_FUZZ is a number"))
}

fn damaged_modules() {
    damage("tests", "ll", scaled(2000), hornopt::fuzz::module);
}

fn damaged_rules() {
    damage("rules", "dl", scaled(300), hornopt::fuzz::rules);
}

const EXTREMES: [&str; 12] = [
    "0",
    "1",
    "3",
    "-1",
    "255",
    "65536",
    "8388608",
    "2147483648",
    "4294967295",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551616",
];

fn damage(folder: &str, extension: &str, count: u64, target: fn(&[u8]) -> bool) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let paths = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().map(|entry| entry.expect("it is readable"));
    let paths = paths.filter(|entry| entry.path().extension() == Some(extension.as_ref()));
    let comment = Regex::new(r"(?m)^\s*(;|// ).*\n").expect("it is valid");
    let read = |entry: walkdir::DirEntry| std::fs::read(entry.path()).expect("it is readable");
    let files: Vec<_> = paths.map(|entry| comment.replace_all(&read(entry), b"").into_owned()).collect();
    let pieces =
        [r"(?-u)\d+", r"(?-u)[\w%@.]+", r"(?-u).*\n", r"(?-u)\S"].map(|each| Regex::new(each).expect("it is valid"));
    let (mut accepted, mut failed) = (0, Vec::new());
    for seed in 0..count {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = files[random.usize(..files.len())].clone();
        for _ in 0..random.u32(1..3) {
            let kind = random.usize(..pieces.len());
            let places: Vec<_> = pieces[kind].find_iter(&text).map(|found| found.range()).collect();
            let Some((place, other)) = random.choice(&places).zip(random.choice(&places)) else { continue };
            let new = match random.u32(..8) {
                _ if kind == 0 => EXTREMES[random.usize(..EXTREMES.len())].into(),
                0 | 1 => Vec::new(),
                2 => vec![random.u8(..)],
                _ => text[other.clone()].to_vec(),
            };
            text.splice(place.clone(), new);
        }
        match catch_unwind(|| target(&text)) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => {
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("damaged-{seed}.{extension}"));
                std::fs::write(&path, text).expect("the target folder can be written");
                failed.push(path);
            }
        }
    }
    assert!(failed.is_empty(), "these inputs cause a panic: {failed:#?}");
    assert!(accepted > count / 50 && accepted < count, "{accepted} of {count} were accepted");
}

fn llvm_stress() {
    let folder = Folder::empty();
    for seed in 0..scaled(5) {
        folder.shell(&format!("llvm-stress-22 -seed {seed} -size 300 -o in.ll")).success();
        for passes in ["mem2reg", "sroa,licm", "licm"] {
            let run = format!("hornopt --verify --passes {passes} in.ll -o out.ll");
            folder
                .shell(&format!(
                    "{run} && opt-22 -passes=verify -disable-output out.ll && hornopt check --inputs 8 in.ll out.ll"
                ))
                .success();
        }
    }
}
