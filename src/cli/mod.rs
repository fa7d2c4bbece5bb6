//! The command line: parses the arguments, runs one subcommand, and reports what went wrong.

mod advise;
mod cc;
mod check;
mod cleanup;
mod completions;
mod corpus;
mod files;
mod generate;
mod identity;
mod lsp;
mod memssa;
mod optimize;
mod options;
mod query;
mod rules;
mod sources;
mod why;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};
use miette::{GraphicalReportHandler, GraphicalTheme, MietteHandlerOpts, Result};

use crate::ir::{is_unprintable, printable_lines};

const EXAMPLES: &str = "\
Examples:
  hornopt input.ll -o output.ll            Run the default passes
  hornopt input.ll --passes sroa --stats   Run one pass, and count what it did
  hornopt advise main.c                    Ask what would make its loops quicker
  hornopt why input.ll --at %buffer        Ask why %buffer stays in memory
  clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm -o - main.c | hornopt
  make CC='hornopt cc' CXX='hornopt c++'   Build a project through hornopt

Exit status: 0 on success, 1 for bad input or a failed check, 2 for wrong usage.";

/// Promotes memory to registers in LLVM IR, by Datalog rules that explain themselves.
#[derive(Parser)]
#[command(name = "hornopt", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
#[command(max_term_width = 100)]
#[group(skip)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    optimize: optimize::Arguments,
}

// Deferring spares each run the options of the other commands. A set of options must then have no doc comment, which
// would take the place of the command's own.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Say what the loops of C, C++ or Rust code keep going to memory for, and what to change
    Advise(advise::Arguments),
    /// Explain why each alloca, loop location or load was promoted, or why not
    Why(why::Arguments),
    /// Print the rows of a relation, or of a conjunction
    Query(query::Arguments),
    /// Search, export, check, format, test and compare the rules
    #[command(subcommand)]
    Rules(rules::Command),
    /// Print each function with its MemorySSA
    Memssa(memssa::Arguments),
    /// Test that AFTER does what BEFORE does, by running both on seeded inputs
    Check(check::Arguments),
    /// Print random functions that are aimed at the promotion passes
    Generate(generate::Arguments),
    /// Compile and link like clang, with hornopt as the optimiser
    Cc(cc::Arguments),
    /// The same, in place of clang++
    #[command(name = "c++")]
    Cxx(cc::Arguments),
    /// Serve an editor of rule files, by the Language Server Protocol
    Lsp(lsp::Arguments),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
}

/// A command line that clap accepts and hornopt cannot. Like those that clap refuses, it gives the exit status 2.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
enum WrongUsage {
    /// An output would take the place of a file that is needed.
    #[error("{0}")]
    #[diagnostic(help("write to another file"))]
    Overwrites(String),
    #[error("{0}")]
    UnknownPass(String),
}

/// Runs the `hornopt` program on this process's arguments.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    // Wrapping would break paths and commands that the user may want to copy.
    let _ = miette::set_hook(Box::new(|_| Box::new(MietteHandlerOpts::new().wrap_lines(false).build())));
    let outcome = run(parse(std::env::args_os().collect()));
    cleanup::yield_to_signal();
    outcome.unwrap_or_else(|error| {
        report(&error);
        if error.is::<WrongUsage>() { ExitCode::from(2) } else { ExitCode::FAILURE }
    })
}

/// Exits if the words are wrong, or ask for help.
fn parse<T: Parser>(words: Vec<OsString>) -> T {
    let words = with_opt_spellings(words);
    let error = match T::try_parse_from(&words) {
        Ok(parsed) => return parsed,
        Err(error) => in_plain_words(error),
    };
    // clap would quote such a word as it is.
    if error.use_stderr() && words.iter().any(|word| word.to_string_lossy().contains(is_unprintable)) {
        tell(error.render());
        std::process::exit(error.exit_code());
    }
    error.exit()
}

/// clap takes any second word for a subcommand, and says that it conflicts with the file.
fn in_plain_words(error: clap::Error) -> clap::Error {
    let word = error.get(ContextKind::InvalidSubcommand).filter(|_| error.kind() == ErrorKind::ArgumentConflict);
    let Some(word) = word else { return error };
    let message =
        format!("unexpected `{word}`: hornopt optimises one file at a time, and a command such as `why` comes first");
    Arguments::command().error(ErrorKind::UnknownArgument, message)
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    match arguments.command {
        None => optimize::run(arguments.optimize),
        Some(Command::Advise(arguments)) => advise::run(arguments),
        Some(Command::Why(arguments)) => why::run(arguments),
        Some(Command::Query(arguments)) => query::run(arguments),
        Some(Command::Rules(command)) => rules::run(command),
        Some(Command::Memssa(arguments)) => memssa::run(arguments),
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Generate(arguments)) => generate::run(arguments),
        Some(Command::Cc(arguments)) => cc::run(arguments, cc::Driver::C),
        Some(Command::Cxx(arguments)) => cc::run(arguments, cc::Driver::Cxx),
        Some(Command::Lsp(arguments)) => lsp::run(arguments),
        Some(Command::Completions(arguments)) => completions::run(arguments),
    }
}

/// opt writes long options with one dash, which clap would read as a run of short ones.
fn with_opt_spellings(mut words: Vec<OsString>) -> Vec<OsString> {
    if words.get(1).is_some_and(|command| command == "cc" || command == "c++") {
        return words;
    }
    let is_long = |text: &str| matches!(text.as_bytes(), [b'-', first @ b'a'..=b'z', _, ..] if !b"jo".contains(first));
    for word in words.iter_mut().take_while(|word| *word != "--") {
        if let Some(text) = word.to_str().filter(|text| is_long(text)) {
            *word = format!("-{text}").into();
        }
    }
    words
}

/// Prints whole lines to stderr, with any control characters escaped.
fn tell(message: impl std::fmt::Display) {
    relay(printable_lines(&message.to_string()));
}

/// Prints a diagnostic. One that quotes control characters has no colour, which could not be told from them.
fn report(error: &miette::Report) {
    let (mut plain, theme) = (String::new(), GraphicalTheme::unicode_nocolor());
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_links(false);
    let _ = handler.render_report(&mut plain, error.as_ref());
    if printable_lines(&plain) == plain { relay(format_args!("{error:?}")) } else { tell(plain) }
}

/// Prints whole lines to stderr as they are. Unlike `eprintln!`, it does not panic when stderr is closed.
fn relay(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{}", message.to_string().trim_end());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_keeps_its_description_when_its_options_are_added() {
        let (listed, mut built) = (Arguments::command(), Arguments::command());
        built.build();
        for command in listed.get_subcommands() {
            assert_eq!(built.find_subcommand(command.get_name()).unwrap().get_about(), command.get_about());
        }
    }
}
