//! Finds a suitable clang, and asks its driver which jobs a command line means.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output};

use bstr::ByteSlice;
use miette::{IntoDiagnostic, Result, WrapErr, bail, miette};

use super::job::Job;
use crate::cli::cleanup;
use crate::cli::files::{LLVM_VERSIONS, find_llvm_tool};

const HELP: &str = "install clang 15 or later (Debian: clang-22), or set HORNOPT_CLANG to its path";

pub struct Clang(PathBuf);

/// What the driver would print and run.
#[derive(Default)]
pub struct Plan {
    /// The lines that `-v` starts with.
    pub banner: Vec<String>,
    pub warnings: Vec<String>,
    /// Empty when the driver rejects the command line.
    pub jobs: Vec<Job>,
}

impl Clang {
    pub fn find() -> Result<Self> {
        let path = match std::env::var_os("HORNOPT_CLANG").filter(|name| !name.is_empty()) {
            Some(name) => which::which(&name)
                .map_err(|_| miette!(help = HELP, "HORNOPT_CLANG names {}, which is no program", name.display()))?,
            None => find_llvm_tool("clang")
                .ok_or_else(|| miette!(help = HELP, "this needs clang, and there is none on PATH"))?,
        };
        Ok(Self(path))
    }

    pub fn command(&self) -> Command {
        Command::new(&self.0)
    }

    /// Hands the whole command line to clang.
    pub fn run(&self, words: &[OsString]) -> Result<ExitCode> {
        let output = cleanup::run(self.command().args(words)).into_diagnostic().wrap_err_with(|| self.failure())?;
        Ok(output.status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
    }

    /// Returns what it prints on stdout. Its warnings are those of the plan.
    pub fn run_quietly(&self, words: &[OsString], scratch: &Path) -> Result<Vec<u8>> {
        let output = self.output(self.command().args(words).env("TMPDIR", scratch))?;
        if !output.status.success() {
            bail!("{}: {}", self.failure(), output.stderr.trim_ascii().as_bstr());
        }
        Ok(output.stdout)
    }

    /// The jobs' temporary files are named within `scratch`.
    pub fn plan(&self, words: &[OsString], scratch: &Path) -> Result<Plan> {
        // The driver cannot see the terminal from here. A later flag of the user's overrides this one.
        let colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let mut command = self.command();
        let own_flags = if colour { "-### -fcolor-diagnostics" } else { "-###" };
        command.args(own_flags.split(' ')).args(words).env("TMPDIR", scratch);
        let output = self.output(&mut command)?;
        self.require_version(&output.stderr)?;
        let mut plan = Plan::default();
        let mut rest = output.stderr.as_slice();
        while let Some(line) = rest.lines_with_terminator().next() {
            if line.starts_with(b" \"") {
                plan.jobs.push(Job::parse(&mut rest).without_recorded(own_flags));
                continue;
            }
            rest = &rest[line.len()..];
            if line.contains_str("warning: ") || line.contains_str("note: ") {
                plan.warnings.push(line.to_str_lossy().into_owned());
            } else if line.contains_str("error: ") {
                return Ok(Plan::default());
            } else {
                plan.banner.push(line.to_str_lossy().into_owned());
            }
        }
        Ok(plan)
    }

    /// An older clang emits typed pointers, and could not read them back once hornopt had upgraded them.
    fn require_version(&self, banner: &[u8]) -> Result<()> {
        let version = match major_version(banner) {
            None => major_version(&self.output(self.command().arg("--version"))?.stdout),
            known => known,
        };
        match version {
            None => Err(miette!(help = HELP, "{} is not clang", self.0.display())),
            Some(old) if old < *LLVM_VERSIONS.start() => {
                Err(miette!(help = HELP, "{} is clang {old}, which is too old", self.0.display()))
            }
            Some(_) => Ok(()),
        }
    }

    fn output(&self, command: &mut Command) -> Result<Output> {
        cleanup::capture(command).into_diagnostic().wrap_err_with(|| self.failure())
    }

    fn failure(&self) -> String {
        format!("cannot run {}", self.0.display())
    }
}

fn major_version(banner: &[u8]) -> Option<u32> {
    let (_, version) = banner.split_once_str("clang version ")?;
    version.split_str(".").next()?.to_str().ok()?.parse().ok()
}
