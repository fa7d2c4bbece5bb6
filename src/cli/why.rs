//! `hornopt why`: explains what the passes do with each candidate, or with one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use miette::Result;

use super::corpus::{Answer, Corpus, json_line};
use super::options::RuleOptions;
use crate::explain::text::{self, Tally};
use crate::explain::{Page, Question, SourcePlace, explain, no_such_target};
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
    let question =
        Question { passes: rules.passes(), function: corpus.function.clone(), at, proofs, depth, alternatives: true };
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
            Ok(unless_missed(module, page.add(module, &rules, &question)?, report_miss, String::new()))
        })?;
        let html = page.html(&rules, &outcome.failed);
        return outcome.close(&html);
    }
    let (mut tally, mut sources) = (Tally::default(), SourceFiles::default());
    let outcome = corpus.study(|module, report_miss| {
        let verdicts = explain(module, &rules, &question)?;
        verdicts.iter().for_each(|verdict| tally.add(verdict));
        let input = Path::new(&module.context.source.name);
        let texts = verdicts.iter().map(|verdict| match format {
            Format::Json => json_line(verdict),
            _ if proofs => Ok(text::answer(module, verdict, &mut |place| sources.line(input, place)) + "\n"),
            _ => Ok(text::line(verdict)),
        });
        Ok(unless_missed(module, !verdicts.is_empty(), report_miss, texts.collect::<Result<_>>()?))
    })?;
    outcome.close(&if format == Format::Text && !proofs { tally.text() } else { String::new() })
}

/// The files that debug info names, each read once.
#[derive(Default)]
struct SourceFiles(HashMap<PathBuf, Option<String>>);

impl SourceFiles {
    /// A file is looked for where it was compiled, and then beside the IR.
    fn line(&mut self, input: &Path, place: &SourcePlace) -> Option<String> {
        let paths = [Path::new(&place.directory).join(&place.file), input.parent()?.join(&place.file)];
        let read = |path: &PathBuf| Some(String::from_utf8_lossy(&std::fs::read(path).ok()?).into_owned());
        let text = self.0.entry(paths.into_iter().find(|path| path.is_file())?).or_insert_with_key(read).as_ref()?;
        text.lines().nth(place.line - 1).map(str::to_owned)
    }
}
