//! Shows how far an audit has got: by a bar on a terminal, and elsewhere by a line now and then.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use miette::{IntoDiagnostic, Result};

use crate::cli::tell;

const SECONDS_BETWEEN_LINES: u64 = 10;

pub struct Progress {
    bar: ProgressBar,
    steps: u64,
    lines: AtomicU64,
}

impl Progress {
    pub fn new(steps: usize) -> Result<Progress> {
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left").into_diagnostic()?;
        let bar = ProgressBar::new(steps as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(Progress { bar, steps: steps as u64, lines: AtomicU64::new(0) })
    }

    pub fn step(&self) {
        self.bar.inc(1);
        let due = self.bar.elapsed().as_secs() / SECONDS_BETWEEN_LINES;
        if self.bar.is_hidden() && self.lines.fetch_max(due, Relaxed) < due {
            let percent = 100 * self.bar.position() / self.steps.max(1);
            tell(format_args!("note: {percent}% done, {} left", HumanDuration(self.bar.eta())));
        }
    }
}
