//! `hornopt query`: prints the rows of a relation or a conjunction.

use std::io::{IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use miette::Result;

use super::files;
use super::options::{Passes, RuleOptions, start_threads};
use crate::explain::Query;
use crate::ir::printable;

const EXAMPLES: &str = "\
Examples:
  hornopt query input.ll partition
  hornopt query input.ll 'stack_slot(slot), !promotable(slot)' --function main
  hornopt query input.ll 'instruction(\"alloca\", slot), alloca_size(slot, size)' --after sroa";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// LLVM IR, as text or bitcode
    #[arg(value_name = "FILE|-", value_hint = clap::ValueHint::FilePath)]
    input: PathBuf,
    /// The name of a relation, or conditions as in the body of a rule
    body: String,
    /// Look only at this function; its name may be mangled or not
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Run these passes first
    #[arg(long, value_name = "LIST")]
    after: Option<Passes>,
    /// Look at the start of this round, counted through the passes of --passes
    #[arg(long, value_name = "N", default_value = "1")]
    round: NonZeroUsize,
    /// How to print the rows [default: a table on a terminal, and TSV elsewhere]
    #[arg(long)]
    format: Option<Format>,
    /// Start TSV with the names of the columns
    #[arg(long)]
    header: bool,
    #[command(flatten)]
    rules: RuleOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Table,
    Tsv,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    start_threads(None)?;
    let rules = arguments.rules.rule_set()?;
    arguments.after.iter().try_for_each(|after| after.check(&rules))?;
    let query = Query {
        body: &arguments.body,
        function: arguments.function.as_deref(),
        after: arguments.after.map(|after| after.0).unwrap_or_default(),
        passes: arguments.rules.passes(),
        round: arguments.round.get(),
    };
    let rows = query.answer(&files::read_module(&arguments.input)?, rules)?;
    let shown = |row: Vec<String>| row.iter().map(|cell| printable(cell).into_owned()).collect();
    let rows: Vec<Vec<_>> = rows.into_iter().map(shown).collect();
    let is_table = arguments.format.map_or_else(|| std::io::stdout().is_terminal(), |format| format == Format::Table);
    files::write("-".as_ref(), |out| {
        if is_table {
            return table(&rows, out);
        }
        rows.iter().skip(usize::from(!arguments.header)).try_for_each(|row| writeln!(out, "{}", row.join("\t")))
    })?;
    Ok(ExitCode::SUCCESS)
}

/// The first row is the heading.
fn table(rows: &[Vec<String>], out: &mut dyn Write) -> std::io::Result<()> {
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(widest).collect();
    let rule = widths.iter().map(|&width| "─".repeat(width)).collect();
    for row in [&rows[0], &rule].into_iter().chain(&rows[1..]) {
        let padded = |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width - cell.chars().count());
        writeln!(out, "{}", row.iter().zip(&widths).map(padded).collect::<Vec<_>>().join("  ").trim_end())?;
    }
    writeln!(out, "{}", crate::explain::counted(rows.len() - 1, "row"))
}
