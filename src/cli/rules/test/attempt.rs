//! Runs one test file, in a folder of its own.

use std::ffi::OsStr;
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Output};
use std::{fs, io};

use bstr::ByteSlice;
use clap::CommandFactory;

use super::expectations::{Claim, Failure, Run, TestFile};
use crate::cli::cleanup;

/// On how many inputs each function of an output is held to the input's.
const CHECKED_INPUTS: &str = "64";

pub struct Attempt<'a> {
    /// The name of the file, without its folder.
    pub name: &'a str,
    pub rules: Option<&'a Path>,
    pub with_llvm: bool,
    pub folder: &'a Path,
}

#[derive(Default)]
pub struct Findings {
    pub failures: Vec<Failure>,
    /// Lines of the file, and the directives that would hold in their place.
    pub refreshed: Vec<(Range<usize>, Vec<String>)>,
    /// What the runs that failed printed.
    pub transcript: String,
}

impl Attempt<'_> {
    pub fn run(&self, text: &[u8]) -> io::Result<Findings> {
        let file = match TestFile::parse(text) {
            Ok(file) => file,
            Err(failure) => return Ok(Findings { failures: vec![failure], ..Findings::default() }),
        };
        fs::write(self.folder.join(self.name), &file.input)?;
        fs::write(self.folder.join("after"), &file.after)?;
        let input = file.input.to_str_lossy();
        let mut findings = Findings::default();
        for run in &file.runs {
            self.judge(run, input.trim_start_matches('\u{feff}'), &mut findings)?;
        }
        Ok(findings)
    }

    fn judge(&self, run: &Run, input: &str, findings: &mut Findings) -> io::Result<()> {
        let (arguments, known) = (run.arguments(self.name), findings.failures.len());
        let rules = self.rules.filter(|_| takes_rules(&arguments)).map(|rules| ["--rules".as_ref(), rules.as_os_str()]);
        let words = arguments.iter().map(OsStr::new).chain(rules.into_iter().flatten());
        let output = self.output(Command::new(std::env::current_exe()?).args(words))?;
        let (stdout, stderr) = (output.stdout.to_str_lossy(), output.stderr.to_str_lossy());
        if output.status.code() == Some(run.status()) {
            for expectation in &run.expectations {
                let message = match expectation.mismatch(input, &stdout, &stderr) {
                    Ok(None) => continue,
                    Ok(Some(mismatch)) => {
                        findings.refreshed.extend(mismatch.instead.map(|new| (expectation.lines.clone(), new)));
                        mismatch.message
                    }
                    Err(message) => message,
                };
                findings.failures.push(Failure { line: expectation.lines.start, message });
            }
            let fault = if run.prints_ir() { self.fault_of_ir(run, &output.stdout)? } else { None };
            findings.failures.extend(fault.map(|message| Failure { line: run.line, message }));
        } else {
            let message = format!("hornopt ended with {}, not {}", output.status, run.status());
            findings.failures.push(Failure { line: run.line, message });
        }
        if findings.failures.len() > known {
            findings.transcript += &format!("$ hornopt {}\n{stdout}{stderr}", arguments.join(" "));
        }
        Ok(())
    }

    /// IR must be valid, and do what the input does.
    fn fault_of_ir(&self, run: &Run, ir: &[u8]) -> io::Result<Option<String>> {
        fs::write(self.folder.join("output"), ir)?;
        let hornopt = std::env::current_exe()?;
        let mut steps: Vec<(&str, &OsStr, Vec<&str>)> = vec![
            ("the output is not valid", hornopt.as_ref(), vec!["--passes", "none", "--verify", "output"]),
            (
                "the output does not do what the input does",
                hornopt.as_ref(),
                vec!["check", "--inputs", CHECKED_INPUTS, self.name, "output"],
            ),
        ];
        if self.with_llvm && !run.claims(&Claim::NotForLlvm) {
            steps.push((
                "LLVM finds fault with the output",
                OPT.as_ref(),
                vec!["-passes=verify", "-disable-output", "output"],
            ));
            steps.extend(run.claims(&Claim::Runs).then(|| ("`main` does not return 0", LLI.as_ref(), vec!["output"])));
        }
        for (fault, program, arguments) in steps {
            let Output { status, stdout, stderr } = self.output(Command::new(program).args(arguments))?;
            // To opt, broken debug information is only a warning.
            if !status.success() || program == OPT && !stderr.is_empty() {
                return Ok(Some(format!("{fault}\n{}{}", stdout.as_bstr(), stderr.as_bstr())));
            }
        }
        Ok(None)
    }

    fn output(&self, command: &mut Command) -> io::Result<Output> {
        command.current_dir(self.folder).env("NO_COLOR", "1").env_remove("FORCE_COLOR").env_remove("CLICOLOR_FORCE");
        cleanup::capture(command)
    }
}

pub const OPT: &str = "opt-22";
pub const LLI: &str = "lli-22";

/// Whether the command that `arguments` start with has `--rules`, and they do not give it.
fn takes_rules(arguments: &[String]) -> bool {
    let mut main = crate::cli::Arguments::command();
    // A subcommand has no arguments until it is built.
    main.build();
    let (mut command, mut words) = (&main, arguments.iter());
    while let Some(inner) = words.next().and_then(|word| command.find_subcommand(word)) {
        command = inner;
    }
    command.get_arguments().any(|argument| argument.get_long() == Some("rules"))
        && !arguments.iter().any(|word| word == "--rules" || word.starts_with("--rules="))
}
