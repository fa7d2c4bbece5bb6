//! `hornopt generate`: prints random functions that are aimed at the promotion passes.

use std::process::ExitCode;

use miette::Result;

const EXAMPLE: &str = "\
Example:
  hornopt generate --seed 7 --count 1000 > random.ll
  hornopt random.ll | hornopt check random.ll -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Arguments {
    /// Decides the functions and the data layout
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many functions to print
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    super::files::print(crate::check::generate(arguments.seed, arguments.count as usize).as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
