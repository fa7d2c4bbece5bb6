//! `hornopt why`: explains what the passes do with each candidate, or with one.

use std::process::ExitCode;

use miette::Result;

use super::corpus::{Answer, Corpus, json_line};
use super::options::RuleOptions;
use super::sources::SourceFiles;
use crate::explain::text::{self, Tallied, Tally};
use crate::explain::{Page, Question, SourcePlace, Verdict, explain_each, no_such_target};
use crate::ir::Module;

const EXAMPLES: &str = "\
Examples:
  hornopt why input.ll                             A line per candidate, and a count by reason
  hornopt why input.ll --function main --at %buf   Why %buf was promoted, or why not
  hornopt why input.ll --at main.c:42              The same for a line of the source
  hornopt why build/ --format json >verdicts.jsonl
  hornopt why input.ll --format html >why.html";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    corpus: Corpus,
    /// Explain this in full: a name in the IR, a loop's label, a variable of the source, or FILE:LINE
    #[arg(long, value_name = "TARGET")]
    at: Option<String>,
    /// How to print the answer
    #[arg(long, default_value = "text")]
    format: Format,
    /// Unfold every step of a proof to this depth
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    #[command(flatten)]
    rules: RuleOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    /// A line of JSON per candidate
    Json,
    /// One self-contained page
    Html,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { corpus, at, format, depth, rules } = arguments;
    let proofs = at.is_some() || depth.is_some() || format == Format::Html;
    let (passes, function, helps) = (rules.passes(), corpus.function.clone(), format == Format::Json);
    let question = Question {
        passes,
        function,
        at,
        proofs,
        depth,
        alternatives: true,
        helps,
        culprits: helps,
        whole_quotes: helps,
        symbols: None,
    };
    let sources = SourceFiles::default();
    let read_line = |input: &str, place: &SourcePlace| sources.line(input, place);
    let rules = rules.rule_set()?;
    let unless_missed = |module: &Module, has_any: bool, report_miss: bool, text| {
        if has_any || question.at.is_none() {
            return Answer::Text(text);
        }
        Answer::Elsewhere(report_miss.then(|| no_such_target(module, &rules, &question)))
    };
    if format == Format::Html {
        let mut page = Page::default();
        let outcome = corpus.study(|module, report_miss| {
            let own = Page::of(module, &rules, &question, &read_line)?;
            let answer = unless_missed(module, own.has_verdicts(), report_miss, String::new());
            page.append(own);
            Ok(answer)
        })?;
        let html = page.ranked().html(&rules, &outcome.failed, &read_line);
        return outcome.close(&html);
    }
    let mut tally = Tally::default();
    let outcome = corpus.study(|module, report_miss| {
        let input = &module.context.source.name;
        let print = |verdict: Verdict| {
            let text = match format {
                Format::Json => json_line(&verdict),
                _ if proofs => Ok(text::answer(module, &verdict, &mut |place| read_line(input, place)) + "\n"),
                _ => Ok(text::line(&verdict)),
            };
            (text, Tallied::from(verdict))
        };
        let texts = explain_each(module, &rules, &question, print)?.map(|(text, tallied)| {
            tally.add(tallied);
            text
        });
        let text: String = texts.collect::<Result<_>>()?;
        Ok(unless_missed(module, !text.is_empty(), report_miss, text))
    })?;
    outcome.close(&if format == Format::Text && !proofs { tally.text() } else { String::new() })
}
