//! Options that several subcommands share.

use std::fmt;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Instant;

use miette::{IntoDiagnostic, Result, WrapErr};

use super::identity::{Identity, STDIN, STDOUT};
use super::{WrongUsage, files, tell};
use crate::explain::{Question, explain};
use crate::ir::{Module, printable_lines};
use crate::pipeline::Stamp;
use crate::{Options, Pass, RuleSet};

/// Taken wherever rules run.
#[derive(clap::Args)]
pub struct RuleOptions {
    /// `none`, or passes that the rules declare, such as mem2reg, sroa and licm, with commas between them
    #[arg(long, value_name = "LIST", default_value_t = Passes(Pass::DEFAULT.to_vec()))]
    passes: Passes,
    #[command(flatten)]
    pub choice: RuleChoice,
}

/// Which rules to use.
#[derive(clap::Args, Default)]
pub struct RuleChoice {
    /// Use the rule files in this directory; `hornopt rules export` makes one
    #[arg(long = "rules", value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub directory: Option<PathBuf>,
    /// Switch a rule off
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    disable_rule: Vec<String>,
    /// Switch an optional rule on
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    enable_rule: Vec<String>,
    /// Switch every optional rule on
    #[arg(long)]
    all_rules: bool,
    /// Read tab-separated rows for the relations that the rules declare `external`
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    pub facts: Vec<PathBuf>,
}

impl RuleChoice {
    pub fn is_default(&self) -> bool {
        self.directory.is_none() && self.disable_rule.is_empty() && self.enable_rule.is_empty() && !self.all_rules
    }

    pub fn rule_set(&self) -> Result<RuleSet> {
        let mut rules = match &self.directory {
            Some(directory) => super::rules::directory::load(directory)?.0,
            None => RuleSet::builtin(),
        };
        for path in &self.facts {
            let bytes =
                std::fs::read(path).into_diagnostic().wrap_err_with(|| format!("cannot read {}", path.display()))?;
            rules.add_facts(&path.display().to_string(), &String::from_utf8_lossy(&bytes))?;
        }
        if self.all_rules {
            rules.enable_all();
        }
        for name in &self.enable_rule {
            rules.switch_rule(name, true)?.inspect(|remark| tell(format_args!("warning: {remark}")));
        }
        for name in &self.disable_rule {
            rules.switch_rule(name, false)?.inspect(|risk| tell(format_args!("warning: {risk}")));
        }
        Ok(rules)
    }
}

impl RuleOptions {
    pub fn rule_set(&self) -> Result<RuleSet> {
        let rules = self.choice.rule_set()?;
        self.passes.check(&rules).map(|()| rules)
    }

    pub fn passes(&self) -> Vec<Pass> {
        self.passes.0.clone()
    }
}

#[derive(Clone)]
pub struct Passes(pub Vec<Pass>);

impl FromStr for Passes {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        // opt nests its passes and spells out their defaults, as in `function(sroa<modify-cfg>,loop-mssa(licm))`.
        let fillers = ["", "none", "function", "loop", "loop-mssa", "modify-cfg", "allowspeculation"];
        let is_pass = |word: &&str| !fillers.contains(word);
        list.split([',', '(', ')', '<', '>'])
            .map(str::trim)
            .filter(is_pass)
            .map(|name| Ok(Pass::named(name)))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl Passes {
    pub fn check(&self, rules: &RuleSet) -> Result<()> {
        Ok(self.0.iter().try_for_each(|pass| rules.pass(pass.name()).map(drop)).map_err(super::WrongUsage)?)
    }
}

impl fmt::Display for Passes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.iter().map(Pass::to_string).collect::<Vec<_>>().join(","))
    }
}

/// Taken wherever a module is optimised and written: by the main form, and by `cc` from its environment.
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
            Some(path) => {
                Err(WrongUsage(format!("{} would overwrite the rules in {}", output.display(), path.display())).into())
            }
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
        let question = Question { passes: self.rules.passes(), helps: false, ..Question::default() };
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

/// Applies `-j`. Call it once, before anything runs in parallel.
pub fn start_threads(jobs: Option<NonZeroUsize>) -> Result<()> {
    // Deep types and constants recurse, so workers get the stack that a main thread has.
    let builder = rayon::ThreadPoolBuilder::new().stack_size(8 << 20);
    // Idle workers search each other's queues, so thousands of them would do little else.
    let most = || 4 * std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    builder.num_threads(jobs.map_or(0, |jobs| jobs.get().min(most()))).build_global().into_diagnostic()
}
