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

fn compile_rules(out: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut sources = Sources::default();
    for entry in walkdir::WalkDir::new("rules").sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "dl") {
            let name = path.to_string_lossy().replace('\\', "/");
            sources.files.push(Source { name: name.into(), text: fs::read_to_string(&path)?.into() });
        }
    }
    let checked = front::parse(&sources).and_then(|items| front::check(items, &Default::default()));
    let program = checked.map_err(|problems| {
        problems.iter().for_each(|problem| eprintln!("{:?}", sources.report(problem)));
        "the rule files have mistakes"
    })?;
    let files: Vec<_> = sources.files.iter().map(|file| (&file.name, &file.text)).collect();
    fs::write(out.join("files.rs"), format!("&{files:?}"))?;
    fs::write(out.join("program.bin"), postcard::to_stdvec(&program)?)?;
    fs::write(out.join("host.rs"), generate::host(&program))?;
    fs::write(out.join("plans.rs"), generate::plans(&program))?;
    fs::write(out.join("strata.rs"), generate::strata(&program, &sources))?;
    Ok(())
}
