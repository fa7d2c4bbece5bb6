//! The main form: reads a module, optimises it and writes it.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::CommandFactory;
use miette::Result;

use super::identity::{Identity, STDIN, STDOUT};
use super::options::{RuleOptions, start_threads};
use super::{WrongUsage, files, tell};
use crate::Options;
use crate::explain::{Question, explain};
use crate::ir::{Module, printable_lines};
use crate::pipeline::Stamp;

#[derive(clap::Args)]
pub struct Arguments {
    /// LLVM IR, as text or bitcode [default: stdin]
    #[arg(value_name = "FILE|-", value_hint = clap::ValueHint::FilePath)]
    input: Option<PathBuf>,
    /// Write here and not to stdout; the file is replaced only on success
    #[arg(short, long, value_name = "OUT", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    #[command(flatten)]
    options: OptimizeOptions,
    /// Accepted as in opt; the output is always text
    #[arg(short = 'S')]
    text: bool,
    /// Accepted as in opt; the input is always checked
    #[arg(long, hide = true)]
    disable_verify: bool,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    if arguments.input.is_none() && std::io::stdin().is_terminal() {
        tell(super::Arguments::command().render_help());
        return Ok(ExitCode::from(2));
    }
    start_threads(arguments.options.jobs)?;
    let input = arguments.input.clone().unwrap_or_else(|| "-".into());
    let Arguments { output, options, .. } = &arguments;
    options.spare_rules(output)?;
    if let Some(remarks) = &options.remarks {
        options.spare_rules(remarks)?;
        refuse_collisions(remarks, &input, output)?;
    }
    // On a worker, no stage has to wake another thread to start or to end.
    rayon::scope(|_| options.optimize(|| files::read_module(&input), output, options.remarks.as_deref(), false))?;
    Ok(ExitCode::SUCCESS)
}

/// The output alone may be the input, since it takes its place.
fn refuse_collisions(remarks: &Path, input: &Path, output: &Path) -> Result<(), WrongUsage> {
    let Some(own) = Identity::of(remarks, STDOUT) else { return Ok(()) };
    let others = [("input", input, STDIN), ("output", output, STDOUT)];
    match others.into_iter().find(|&(_, path, standard)| Identity::of(path, standard).as_ref() == Some(&own)) {
        Some((role, ..)) => {
            Err(WrongUsage::Overwrites(format!("`--remarks {}` is the same file as the {role}", remarks.display())))
        }
        None => Ok(()),
    }
}

// Taken wherever a module is optimised and written: by the main form, and by `cc` from its environment.
#[derive(clap::Args)]
pub struct OptimizeOptions {
    #[command(flatten)]
    rules: RuleOptions,
    /// Optimise this many functions at once [default: one per core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Check the IR and the rules' invariants after each pass
    #[arg(long)]
    verify: bool,
    /// Print what each pass did, on stderr
    #[arg(long)]
    stats: bool,
    /// Print where the time went, on stderr
    #[arg(long)]
    time: bool,
    /// Print everything from the IR, and not only what changed
    #[arg(long)]
    reprint: bool,
    /// Write the verdicts here, as LLVM's optimisation remarks in YAML
    #[arg(long, value_name = "FILE")]
    pub remarks: Option<PathBuf>,
}

impl OptimizeOptions {
    /// Refuses an output that is one of the files of `--rules`.
    pub fn spare_rules(&self, output: &Path) -> Result<()> {
        let Some(directory) = self.rules.choice.directory.as_ref().filter(|_| output.is_file()) else { return Ok(()) };
        let (own, mut paths) = (Identity::of(output, STDOUT), files::under(directory, &["dl"])?);
        paths.push(directory.join(Stamp::FILE));
        match paths.iter().find(|path| Identity::of(path, STDIN) == own) {
            Some(path) => Err(WrongUsage::Overwrites(format!(
                "{} would overwrite the rules in {}",
                output.display(),
                path.display()
            ))
            .into()),
            None => Ok(()),
        }
    }

    /// Reads a module, optimises it and writes it. Its notes are printed unless `quiet`.
    pub fn optimize(
        &self,
        read: impl FnOnce() -> Result<Module> + Send,
        output: &Path,
        remarks: Option<&Path>,
        quiet: bool,
    ) -> Result<()> {
        let started = Instant::now();
        // Reading starts on one thread, so the rules load beside it.
        let (module, rules) = rayon::join(read, || self.rules.rule_set());
        let (rules, mut module) = (rules?, module?);
        if self.verify {
            crate::text::verify_module(&module)?;
        }
        let question =
            Question { passes: self.rules.passes(), helps: false, whole_quotes: false, ..Question::default() };
        let verdicts = remarks.map(|_| explain(&module, &rules, &question)).transpose()?;
        let was_read = Instant::now();
        let options = Options { passes: self.rules.passes(), verify: self.verify, time: self.time };
        let report = crate::optimize(&mut module, &rules, &options)?;
        let was_optimized = Instant::now();
        // Neither file is replaced until both are written.
        let is_shown = files::is_standard_stream(output) && io::stdout().is_terminal();
        let mut outputs = vec![files::stage(output, |out| self.write(&module, is_shown, out))?];
        if let Some((path, verdicts)) = remarks.zip(verdicts) {
            outputs.push(files::stage(path, |out| crate::explain::remarks::write(&verdicts, out))?);
        }
        outputs.into_iter().try_for_each(files::Staged::commit)?;
        let notes = module.context.notes.iter().chain(&report.notes);
        notes.filter(|_| !quiet).for_each(|note| tell(format_args!("note: {note}")));
        if self.stats {
            tell(&report.statistics);
        }
        if self.time {
            let (reading, optimizing, writing) =
                (was_read - started, was_optimized - was_read, was_optimized.elapsed());
            tell(format_args!(
                "{}reading {reading:.1?}, optimising {optimizing:.1?}, writing {writing:.1?}",
                report.timings
            ));
        }
        // The process is about to end, and freeing a large module piece by piece takes time.
        std::mem::forget((module, rules));
        Ok(())
    }

    /// For a terminal, control characters are escaped. They can only be in strings and comments, so no meaning changes.
    fn write(&self, module: &Module, is_shown: bool, out: &mut dyn Write) -> io::Result<()> {
        if !is_shown {
            return crate::text::write(module, self.reprint, out);
        }
        let mut text = Vec::new();
        crate::text::write(module, self.reprint, &mut text)?;
        out.write_all(printable_lines(&crate::text::ir_text(&text)).as_bytes())
    }
}
