//! `hornopt cc`: a C and C++ compiler with clang's command line.
//!
//! clang's driver says which jobs a command line means, so few flags are interpreted here. Each job that generates code
//! is split in two around hornopt, and the others run as they are.

mod clang;
mod job;
mod remarks;
mod side_files;

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use miette::{IntoDiagnostic, Result, miette};

pub use self::clang::Clang;
use self::job::{Compilation, Job};
use self::remarks::Remarks;
use super::optimize::OptimizeOptions;
use super::options::start_threads;
use super::{files, relay, tell};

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
    let scratch = files::scratch_folder()?;
    if driver == Driver::Cxx {
        words.insert(0, "--driver-mode=g++".into());
    }
    let (mut plan, given) = (clang.plan(&words, scratch.path())?, words.len());
    if let Some(libraries) = plan.jobs.last().filter(|_| driver == Driver::C).and_then(|link| cxx_library(link, &words))
    {
        words.extend(libraries);
        plan = clang.plan(&words, scratch.path())?;
    }
    if !plan.jobs.iter().any(|job| job.compilation().is_some()) || words.iter().any(|word| word == "-###") {
        return clang.run(&words);
    }
    let remarks = flags.options.remarks.as_ref().map(|place| Remarks::plan(place, &plan.jobs, &flags.options));
    let remarks = remarks.transpose()?;
    start_threads(flags.options.jobs)?;
    let verbose = plan.jobs.iter().any(|job| job.has("-v"));
    plan.banner.iter().filter(|_| verbose).chain(&plan.warnings).for_each(relay);
    side_files::write_database(&clang, &words[..given], scratch.path())?;
    let succeeded = run_jobs(&plan.jobs, &flags, scratch.path(), remarks)?;
    Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Like clang, this reports the errors of every source, but then links nothing.
fn run_jobs(jobs: &[Job], flags: &Flags, scratch: &Path, mut remarks: Option<Remarks>) -> Result<bool> {
    let (mut succeeded, verbose) = (true, jobs.iter().any(|job| job.has("-v")));
    let latest_remarks = remarks.as_ref().map(|_| scratch.join("remarks.yaml"));
    for (index, job) in jobs.iter().enumerate() {
        if verbose {
            tell(job);
        }
        succeeded &= match job.compilation() {
            Some(compilation) if jobs[..index].iter().any(|earlier| compilation.continues(earlier)) => {
                succeeded && compilation.back_end(compilation.source(), flags.llvm_passes, scratch)?
            }
            Some(compilation) => {
                let is_compiled = compile(&compilation, flags, scratch, latest_remarks.as_deref())?;
                if let Some((remarks, path)) = remarks.as_mut().zip(latest_remarks.as_ref()).filter(|_| is_compiled) {
                    remarks.add(index, &fs::read(path).into_diagnostic()?);
                }
                is_compiled
            }
            None => succeeded && job.run()?,
        };
    }
    remarks.map_or(Ok(()), Remarks::write)?;
    Ok(succeeded)
}

fn read_flags() -> Result<Flags> {
    let text = std::env::var_os("HORNOPT_FLAGS").unwrap_or_default();
    let words = shlex::split(&text.to_string_lossy()).ok_or_else(|| miette!("HORNOPT_FLAGS has an unclosed quote"))?;
    Ok(super::parse(words.into_iter().map(OsString::from).collect()))
}

/// What lets one command link C++ objects too: the C++ library, if it is installed, and only where it is needed.
fn cxx_library(link: &Job, words: &[OsString]) -> Option<[OsString; 4]> {
    let library = if words.iter().any(|word| word == "-stdlib=libc++") { "c++" } else { "stdc++" };
    let installed = link.library_folders().any(|folder| folder.join(format!("lib{library}.so")).exists());
    let flags = ["-Wl,--push-state,--as-needed", &format!("-l{library}"), "-lm", "-Wl,--pop-state"];
    (installed && link.has("-lc") && !words.iter().any(|word| word == "--")).then(|| flags.map(OsString::from))
}

/// Returns whether clang's steps succeeded. It has printed its own errors if not.
fn compile(compilation: &Compilation, flags: &Flags, scratch: &Path, remarks: Option<&Path>) -> Result<bool> {
    let (emitted, optimized) = (scratch.join("emitted.ll"), scratch.join("optimized.ll"));
    if !compilation.front_end(&emitted)? {
        return Ok(false);
    }
    let name = format!("the IR of {}", compilation.source().display());
    let read = || Ok(crate::text::read(&name, fs::read(&emitted).into_diagnostic()?)?);
    flags.options.optimize(read, &optimized, remarks, true)?;
    compilation.back_end(&optimized, flags.llvm_passes, scratch)
}
