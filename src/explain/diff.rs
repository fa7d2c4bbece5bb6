//! The verdicts that differ between two rule sets.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Verdict;
use super::model::Extent;
use super::text::{BAD, FAINT, GOOD};

/// One candidate under both rule sets. It may be a candidate under only one, since rewrites make and remove them.
#[derive(Serialize)]
pub struct Change {
    pub change: Direction,
    file: String,
    function: String,
    pass: String,
    subject: String,
    before: Option<Verdict>,
    after: Option<Verdict>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Gained,
    Lost,
    /// It is refused under both, for different reasons.
    Reason,
}

pub fn changes(before: Vec<Verdict>, after: Vec<Verdict>) -> Vec<Change> {
    let mut pairs = BTreeMap::<_, [Option<Verdict>; 2]>::new();
    for (side, verdicts) in [before, after].into_iter().enumerate() {
        for verdict in verdicts {
            let key = (verdict.span.start, verdict.key.clone());
            pairs.entry(key).or_default()[side] = Some(verdict);
        }
    }
    let change = |[before, after]: [Option<Verdict>; 2]| {
        let extent = |side: &Option<Verdict>| side.as_ref().map_or(Extent::Refused, Verdict::extent);
        let change = match extent(&after).cmp(&extent(&before)) {
            std::cmp::Ordering::Greater => Direction::Gained,
            std::cmp::Ordering::Less => Direction::Lost,
            _ if before.as_ref()?.reason != after.as_ref()?.reason => Direction::Reason,
            _ => return None,
        };
        let Verdict { file, function, pass, subject, .. } = after.as_ref().or(before.as_ref())?.clone();
        Some(Change { change, file, function, pass, subject, before, after })
    };
    pairs.into_values().filter_map(change).collect()
}

impl Change {
    pub fn text(&self) -> String {
        let sign = match self.change {
            Direction::Gained => format!("{GOOD}+{GOOD:#}"),
            Direction::Lost => format!("{BAD}-{BAD:#}"),
            Direction::Reason => "~".to_owned(),
        };
        let Some(shown) = self.after.as_ref().or(self.before.as_ref()) else { return String::new() };
        let headline = if self.after.is_some() { shown.headline() } else { format!("no longer: {}", shown.headline()) };
        let mut text = format!("{sign} {FAINT}{}{FAINT:#} {}: {headline}\n", shown.place(), self.pass);
        for (when, side) in [("before", &self.before), ("now   ", &self.after)] {
            let state = side.as_ref().map_or_else(
                || "not a candidate".to_owned(),
                |it| it.grounds().unwrap_or_else(|| "promoted".to_owned()),
            );
            text += &format!("    {FAINT}{when}{FAINT:#}  {state}\n");
        }
        let needed = self.after.iter().flat_map(|after| &after.would_fire);
        text.extend(needed.map(|rules| format!("            it needs `{rules}`, which is switched off\n")));
        text
    }
}
