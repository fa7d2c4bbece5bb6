//! Options that several subcommands share.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use miette::{IntoDiagnostic, Result};

use super::{WrongUsage, files, tell};
use crate::{Pass, RuleSet};

// Taken wherever rules run.
#[derive(clap::Args)]
pub struct RuleOptions {
    /// `none`, or passes that the rules declare, such as mem2reg, sroa and licm, with commas between them
    #[arg(long, value_name = "LIST", default_value_t = Passes(Pass::DEFAULT.to_vec()))]
    passes: Passes,
    #[command(flatten)]
    pub choice: RuleChoice,
}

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
            rules.add_facts(&path.display().to_string(), &files::text(path)?)?;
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
        let words = list.split([',', '(', ')', '<', '>']).map(str::trim);
        Ok(Self(words.filter(|word| !fillers.contains(word)).map(Pass::named).collect()))
    }
}

impl Passes {
    pub fn check(&self, rules: &RuleSet) -> Result<()> {
        Ok(self.0.iter().try_for_each(|pass| rules.pass(pass.name()).map(drop)).map_err(WrongUsage::UnknownPass)?)
    }
}

impl fmt::Display for Passes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.iter().map(Pass::to_string).collect::<Vec<_>>().join(","))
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
