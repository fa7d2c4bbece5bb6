//! A user's changes to the rules: an exported directory, and rules switched on or off by name.
//!
//! An export is stamped with a hash of each item. What differs from the stamp is the user's edit, and everything
//! else follows the release that reads the directory.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;

use miette::{Result, miette};

use super::{RuleErrors, RuleSet};
use crate::datalog::front::problem::{Sources, closest};
use crate::datalog::front::syntax::Item;
use crate::datalog::{Polarities, Polarity, Rule, RuleId, front};

/// What the rules were when they were exported.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Stamp {
    format: u32,
    hornopt: String,
    /// Hashes by the kind and name of each item, as in `rule store_guaranteed`.
    items: BTreeMap<String, String>,
}

impl Stamp {
    pub const FILE: &str = "stamp.json";
    const FORMAT: u32 = 1;

    pub fn of(sources: &Sources) -> Result<Stamp, RuleErrors> {
        let items = hashes(sources, &parse(sources)?);
        Ok(Stamp { format: Stamp::FORMAT, hornopt: env!("CARGO_PKG_VERSION").to_owned(), items })
    }

    pub fn parse(text: &str) -> Result<Stamp> {
        let invalid = |error: serde_json::Error| miette!("{error}");
        let json: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(invalid)?;
        match json["format"].as_u64() {
            Some(format) if format > Stamp::FORMAT.into() => {
                Err(miette!("it has format {format}, from a later hornopt; this one reads format {}", Stamp::FORMAT))
            }
            _ => serde_json::from_value(json).map_err(invalid),
        }
    }
}

/// How a directory differs from its stamp. Each item is given by its kind and name.
#[derive(Default)]
pub struct Edits {
    pub changed: Vec<String>,
    pub added: Vec<String>,
    pub deleted: Vec<String>,
    /// The version that made the export, if this release's rules are different ones.
    pub rebased_from: Option<String>,
    /// What both the user and this release have changed. The user's version holds.
    pub contested: Vec<String>,
}

fn parse(sources: &Sources) -> Result<Vec<Item>, RuleErrors> {
    front::parse(sources).map_err(|problems| RuleErrors::new(sources, &problems))
}

fn key(item: &Item) -> String {
    format!("{} {}", item.keyword(), item.header().name.text)
}

fn hashes(sources: &Sources, items: &[Item]) -> BTreeMap<String, String> {
    let hash = |item: &Item| {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(front::words(sources.text(item.header().span)).collect::<Vec<_>>().join(" ").as_bytes());
        format!("{:016x}", hasher.finish())
    };
    items.iter().map(|item| (key(item), hash(item))).collect()
}

impl RuleSet {
    /// The rules of a directory. Without a stamp they are the whole rule set.
    pub(crate) fn from_directory(mut sources: Sources, stamp: Option<&Stamp>) -> Result<(RuleSet, Edits), RuleErrors> {
        let own_files = sources.files.len();
        sources.files.extend(RuleSet::builtin_sources().files);
        let (mut items, released): (Vec<_>, Vec<_>) =
            parse(&sources)?.into_iter().partition(|item| item.header().span.file < own_files);
        let (own, release) = (hashes(&sources, &items), hashes(&sources, &released));
        let exported = stamp.map_or(&release, |stamp| &stamp.items);
        let rebased_from = stamp.filter(|_| *exported != release).map(|stamp| stamp.hornopt.clone());
        let mut edits = Edits { rebased_from, ..Edits::default() };
        let mut updated = BTreeSet::new();
        for name in own.keys().chain(exported.keys()).chain(release.keys()).collect::<BTreeSet<_>>() {
            let (own, exported, release) = (own.get(name), exported.get(name), release.get(name));
            if own == exported {
                updated.extend((own != release).then_some(name));
                continue;
            }
            edits.contested.extend((release != exported && release != own).then(|| name.clone()));
            match (exported, own) {
                (None, _) => edits.added.push(name.clone()),
                (_, None) => edits.deleted.push(name.clone()),
                _ => edits.changed.push(name.clone()),
            }
        }
        items.retain(|item| !updated.contains(&key(item)));
        items.extend(released.into_iter().filter(|item| updated.contains(&key(item))));
        Ok((RuleSet::from_items(sources, items)?, edits))
    }

    /// Switches the rule called `name` on or off. If doing without it can miscompile, the result says why.
    ///
    /// ```
    /// let mut rules = hornopt::RuleSet::builtin();
    /// assert_eq!(rules.switch_rule("promote_under_flag", true).unwrap(), None);
    /// assert!(rules.switch_rule("exit_not_dominated", false).unwrap().is_some());
    /// ```
    pub fn switch_rule(&mut self, name: &str, on: bool) -> Result<Option<String>> {
        let rule = self.find_rule(name)?;
        self.switch(rule, on);
        Ok(if on { None } else { self.risk_without(rule) })
    }

    pub(crate) fn find_rule(&self, name: &str) -> Result<RuleId> {
        let program = self.program();
        program.rule_ids.get(name).copied().ok_or_else(|| {
            let rules = program.relation_ids.get(name).map_or(&[][..], |&id| &program.relations[id].rules);
            let rules: Vec<_> = rules.iter().map(|&rule| program.rules[rule].name()).collect();
            let help = match closest(name, program.rules.values().map(Rule::name)) {
                _ if !rules.is_empty() => format!("that is a relation, derived by: {}", rules.join(", ")),
                Some(near) => format!("did you mean `{near}`?"),
                None => "`hornopt rules list` lists them".to_owned(),
            };
            miette!(help = help, "there is no rule called `{name}`")
        })
    }

    /// Why it may be unsound to do without a rule.
    pub(crate) fn risk_without(&self, rule: RuleId) -> Option<String> {
        let rule = &self.program().rules[rule];
        let role = match Polarities::new(self.program()).of_rule(rule) {
            _ if rule.is_optional() => return None,
            Polarity::Neutral | Polarity::Permits => return None,
            Polarity::Forbids => "finds an obstacle",
            Polarity::Mixed => "helps to find obstacles as well as to permit",
            Polarity::Plans => "is part of a plan",
        };
        Some(format!("`{}` {role}, so without it hornopt can miscompile", rule.name()))
    }
}
