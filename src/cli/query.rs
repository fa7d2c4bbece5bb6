//! `hornopt query`: prints the rows of a relation or a conjunction.

use std::io::{IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use miette::Result;
use serde_json::{Map, json};

use super::corpus::json_line;
use super::files;
use super::options::{Passes, RuleOptions, start_threads};
use crate::explain::text::drawn;
use crate::explain::{Answer, Query, Row, counted};

/// For how many functions `--why` says what is in the way.
const MOST_ABSENCES: usize = 3;

const EXAMPLES: &str = "\
Examples:
  hornopt query input.ll partition
  hornopt query input.ll 'stack_slot(slot), !promotable(slot)' --function main
  hornopt query input.ll 'used_by(%pair, user, _)' --format json
  hornopt query input.ll 'big(slot) <-- sized_slot(slot, size), if size > 64; big(x), !promotable(x)'
  hornopt query input.ll 'promotable(%pair)' --why
  hornopt query input.ll 'instruction(\"alloca\", slot), alloca_size(slot, size)' --after sroa";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// LLVM IR, as text or bitcode
    #[arg(value_name = "FILE|-", value_hint = clap::ValueHint::FilePath)]
    input: PathBuf,
    /// The name of a relation, or conditions as in the body of a rule, after any helper rules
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
    /// Show the proof of each row, or what is in the way if there is none
    #[arg(long)]
    why: bool,
    /// Unfold every step of those proofs to this depth
    #[arg(long, value_name = "N", requires = "why")]
    depth: Option<usize>,
    #[command(flatten)]
    rules: RuleOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Table,
    Tsv,
    Json,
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
        why: arguments.why,
        depth: arguments.depth,
    };
    let answer = query.answer(&files::read_module(&arguments.input)?, rules)?;
    let default = if std::io::stdout().is_terminal() { Format::Table } else { Format::Tsv };
    match arguments.format.unwrap_or(default) {
        Format::Json => files::print(json(&answer)?.as_bytes())?,
        _ if arguments.why => _ = files::show(&proofs(&answer))?,
        format => {
            let heading = ["function".to_owned()].into_iter().chain(answer.columns).collect();
            let rows: Vec<Vec<_>> = [heading].into_iter().chain(answer.rows.iter().map(Row::words)).collect();
            files::write("-".as_ref(), |out| match format {
                Format::Table => table(&rows, out),
                _ => rows
                    .iter()
                    .skip(usize::from(!arguments.header))
                    .try_for_each(|row| writeln!(out, "{}", row.join("\t"))),
            })?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// An object on each line. Its `row` is null where the `proof` says why there is none.
fn json(answer: &Answer) -> Result<String> {
    let line = |row: &Row, cells: Option<Map<_, _>>| {
        let mut object = json!({ "function": row.symbol, "row": cells });
        row.proof.as_ref().inspect(|proof| object["proof"] = json!(proof));
        json_line(&object)
    };
    let cells = |row: &Row| answer.columns.iter().cloned().zip(row.cells.iter().cloned()).collect();
    let rows = answer.rows.iter().map(|row| line(row, Some(cells(row))));
    rows.chain(answer.absences.iter().map(|absence| line(absence, None))).collect()
}

fn proofs(answer: &Answer) -> String {
    let with_proof = |row: &Row| {
        let words = row.words();
        let cells: String =
            answer.columns.iter().zip(&words[1..]).map(|(name, cell)| format!("  {name} = {cell}")).collect();
        format!("{}{cells}\n{}", words[0], row.proof.as_ref().map(drawn).unwrap_or_default())
    };
    let mut parts: Vec<_> =
        answer.rows.iter().chain(answer.absences.iter().take(MOST_ABSENCES)).map(with_proof).collect();
    if let more @ 1.. = answer.absences.len().saturating_sub(MOST_ABSENCES) {
        parts.push(format!("{} came as close; `--function` picks one\n", counted(more, "other function")));
    }
    parts.join("\n")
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
    writeln!(out, "{}", counted(rows.len() - 1, "row"))
}
