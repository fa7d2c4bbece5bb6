//! Generates the parser of LLVM IR from `grammar/`, and the compiled engine from `rules/`.

#[path = "src/datalog/front/mod.rs"]
pub mod front;
#[path = "src/datalog/generate/mod.rs"]
mod generate;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use front::problem::{Source, Sources};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    compile_grammar(&out)?;
    embed("tests/audit", "ll", &out.join("counterexamples.rs"))?;
    compile_rules(&out)
}

fn compile_grammar(out: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=grammar");
    lalrpop::Configuration::new().set_in_dir("grammar").process()?;
    // Each state spells out an allocation for each token that it expects, which would be most of the parser's code.
    let code = fs::read_to_string(out.join("llvm.rs"))?
        .replace("let __expected = alloc::vec![", "let __expected = expected![")
        .replace("###.to_string(),", "###,");
    Ok(fs::write(out.join("grammar.rs"), code)?)
}

/// Reads the files of one kind in a folder, and writes their names and texts to `list` for the crate to include.
fn embed(folder: &str, kind: &str, list: &Path) -> Result<Vec<(String, String)>, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={folder}");
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == kind) {
            files.push((path.to_string_lossy().replace('\\', "/"), fs::read_to_string(&path)?));
        }
    }
    fs::write(list, format!("&{files:?}"))?;
    Ok(files)
}

fn compile_rules(out: &Path) -> Result<(), Box<dyn Error>> {
    let files = embed("rules", "dl", &out.join("files.rs"))?.into_iter();
    let sources =
        Sources { files: files.map(|(name, text)| Source { name: name.into(), text: text.into() }).collect() };
    let checked = front::parse(&sources).and_then(|items| front::check(items, &Default::default()));
    let program = checked.map_err(|problems| {
        problems.iter().for_each(|problem| eprintln!("{:?}", sources.report(problem)));
        "the rule files have mistakes"
    })?;
    let module_strata = program.strata_of_module(|rule| !program.rules[rule].is_optional(), &[]);
    fs::write(out.join("program.bin"), postcard::to_stdvec(&(&program, module_strata))?)?;
    fs::write(out.join("host.rs"), generate::host(&program))?;
    fs::write(out.join("plans.rs"), generate::plans(&program))?;
    fs::write(out.join("strata.rs"), generate::strata(&program, &sources))?;
    Ok(())
}
