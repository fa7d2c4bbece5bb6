//! `hornopt rules diff`: lists the verdicts that an edit or a switch changes.

use std::process::ExitCode;

use miette::Result;

use crate::RuleSet;
use crate::cli::corpus::{Answer, Corpus, json_line};
use crate::cli::options::RuleOptions;
use crate::cli::tell;
use crate::explain::diff::{Direction, changes};
use crate::explain::{Question, counted, explain};

const EXAMPLES: &str = "\
Examples:
  hornopt rules diff input.ll --rules my-rules
  hornopt rules diff build/ --disable-rule store_dominates_exits";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    corpus: Corpus,
    /// How to print the changes
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    rules: RuleOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    /// A line of JSON per change
    Json,
}

pub fn run(Arguments { corpus, format, rules }: Arguments) -> Result<ExitCode> {
    if rules.choice.is_default() {
        tell("error: there is nothing to compare; give --rules, --disable-rule, --enable-rule or --all-rules");
        return Ok(ExitCode::from(2));
    }
    let question = Question { passes: rules.passes(), function: corpus.function.clone(), ..Question::default() };
    let (builtin, edited) = (RuleSet::builtin(), rules.rule_set()?);
    let known = question.passes.iter().copied().filter(|pass| builtin.pass(pass.name()).is_ok());
    let before = Question { passes: known.collect(), ..question.clone() };
    let mut directions = Vec::new();
    let outcome = corpus.study(|module, _| {
        let after = explain(module, &edited, &Question { alternatives: true, ..question.clone() })?;
        let changes = changes(explain(module, &builtin, &before)?, after);
        directions.extend(changes.iter().map(|change| change.change));
        let texts =
            changes.iter().map(|change| if format == Format::Json { json_line(change) } else { Ok(change.text()) });
        texts.collect::<Result<_>>().map(Answer::Text)
    })?;
    let [gained, lost, other] = [Direction::Gained, Direction::Lost, Direction::Reason]
        .map(|wanted| directions.iter().filter(|&&direction| direction == wanted).count());
    outcome.close(&match format {
        Format::Json => String::new(),
        Format::Text if directions.is_empty() => "no verdict changes\n".to_owned(),
        Format::Text => {
            format!("\n{} gained, {lost} lost, {other} refused for another reason\n", counted(gained, "promotion"))
        }
    })
}
