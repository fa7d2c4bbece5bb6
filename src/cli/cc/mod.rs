//! `hornopt cc`: a C and C++ compiler with clang's command line.
//!
//! clang's driver says which jobs a command line means, so no flag is interpreted here. Each job that generates code
//! is split in two around hornopt, and the others run as they are.

mod clang;
mod job;

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use miette::{IntoDiagnostic, Result, WrapErr, miette};

use self::clang::Clang;
use self::job::{Compilation, Job};
use super::options::{OptimizeOptions, start_threads};
use super::tell;

const ENVIRONMENT: &str = "\
Environment:
  HORNOPT_FLAGS  hornopt's own options, such as `--passes sroa --verify`. With `--llvm-passes`,
                 LLVM's optimiser runs after hornopt, and not only its back end
  HORNOPT_CLANG  The clang to use [default: the newest of clang-22 to clang-15 on PATH, or clang]

Examples:
  hornopt cc -O2 main.c -o main
  HORNOPT_FLAGS='--passes mem2reg' make CC='hornopt cc' CXX='hornopt c++'";

#[derive(clap::Args)]
#[command(disable_help_flag = true, arg_required_else_help = true, after_help = ENVIRONMENT)]
pub struct Arguments {
    /// Anything that clang takes
    #[arg(value_name = "CLANG-ARGS", trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

/// The options in `HORNOPT_FLAGS`.
#[derive(Parser)]
#[command(name = "HORNOPT_FLAGS", no_binary_name = true)]
struct Flags {
    #[command(flatten)]
    options: OptimizeOptions,
    /// Run LLVM's optimiser after hornopt, and not only its back end
    #[arg(long)]
    llvm_passes: bool,
}

/// Whether hornopt stands in for clang or for clang++.
#[derive(PartialEq)]
pub enum Driver {
    C,
    Cxx,
}

pub fn run(Arguments { mut words }: Arguments, driver: Driver) -> Result<ExitCode> {
    if words == ["--help"] || words == ["-h"] {
        super::Arguments::parse_from(["hornopt", "help", "cc"]);
    }
    let flags = read_flags()?;
    let clang = Clang::find()?;
    let scratch = tempfile::tempdir().into_diagnostic().wrap_err("cannot make a temporary folder")?;
    if driver == Driver::Cxx {
        words.insert(0, "--driver-mode=g++".into());
    }
    let mut plan = clang.plan(&words, scratch.path())?;
    if let Some(libraries) = plan.jobs.last().filter(|_| driver == Driver::C).and_then(|link| cxx_library(link, &words))
    {
        words.extend(libraries);
        plan = clang.plan(&words, scratch.path())?;
    }
    if !plan.jobs.iter().any(|job| job.compilation().is_some()) || words.iter().any(|word| word == "-###") {
        return clang.run(&words);
    }
    if flags.options.remarks.is_some() && plan.jobs.iter().filter_map(Job::compilation).count() > 1 {
        return Err(miette!(
            help = "compile them one by one",
            "`--remarks` names one file, but there are several sources"
        ));
    }
    start_threads(flags.options.jobs)?;
    let verbose = plan.jobs.iter().any(|job| job.has("-v"));
    plan.banner.iter().filter(|_| verbose).chain(&plan.warnings).for_each(tell);
    let mut succeeded = true;
    for job in &plan.jobs {
        if verbose {
            tell(job);
        }
        // Like clang, report the errors of every source, but then link nothing.
        succeeded &= match job.compilation() {
            Some(compilation) => compile(&compilation, &flags, scratch.path())?,
            None => succeeded && job.run()?,
        };
    }
    Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn read_flags() -> Result<Flags> {
    let text = std::env::var_os("HORNOPT_FLAGS").unwrap_or_default();
    let words = shlex::split(&text.to_string_lossy()).ok_or_else(|| miette!("HORNOPT_FLAGS has an unclosed quote"))?;
    Ok(Flags::parse_from(super::with_opt_spellings(words.into_iter().map(OsString::from).collect())))
}

/// What lets one command link C++ objects too: the C++ library, if it is installed, and only where it is needed.
fn cxx_library(link: &Job, words: &[OsString]) -> Option<[OsString; 4]> {
    let library = if words.iter().any(|word| word == "-stdlib=libc++") { "c++" } else { "stdc++" };
    let installed = link.library_folders().any(|folder| folder.join(format!("lib{library}.so")).exists());
    let flags = ["-Wl,--push-state,--as-needed", &format!("-l{library}"), "-lm", "-Wl,--pop-state"];
    (installed && link.has("-lc") && !words.iter().any(|word| word == "--")).then(|| flags.map(OsString::from))
}

/// Returns whether clang's steps succeeded. It has printed its own errors if not.
fn compile(compilation: &Compilation, flags: &Flags, scratch: &Path) -> Result<bool> {
    let (emitted, optimized) = (scratch.join("emitted.ll"), scratch.join("optimized.ll"));
    if !compilation.front_end(&emitted).run()? {
        return Ok(false);
    }
    let name = format!("the IR of {}", compilation.source().display());
    let read = || Ok(crate::text::read(&name, fs::read(&emitted).into_diagnostic()?)?);
    flags.options.optimize(read, &optimized, true)?;
    for job in compilation.back_end(&optimized, flags.llvm_passes) {
        if !job.run()? {
            return Ok(false);
        }
    }
    Ok(true)
}
