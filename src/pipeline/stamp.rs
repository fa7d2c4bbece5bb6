//! The stamp of an export: a hash of each item. What differs from it is the user's edit.

use std::collections::BTreeMap;
use std::hash::Hasher;

use miette::{Result, miette};

use super::RuleErrors;
use crate::datalog::front;
use crate::datalog::front::problem::Sources;
use crate::datalog::front::syntax::Item;

/// What the rules were when they were exported.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Stamp {
    format: u32,
    pub(super) hornopt: String,
    /// Hashes by the kind and name of each item, as in `rule store_guaranteed`.
    pub(super) items: BTreeMap<String, String>,
}

impl Stamp {
    pub const FILE: &str = "stamp.json";
    const FORMAT: u32 = 1;

    pub fn of(sources: &Sources) -> Result<Stamp, RuleErrors> {
        let items = parse(sources)?.iter().map(|item| (key(item), hash(sources, item))).collect();
        Ok(Stamp { format: Stamp::FORMAT, hornopt: env!("CARGO_PKG_VERSION").to_owned(), items })
    }

    /// The stamp that the rules had before they declared any pass, for a copy of those that has none.
    pub(super) fn before_passes() -> Stamp {
        serde_json::from_str(include_str!("stamp-before-passes.json")).expect("a test reads it")
    }

    pub fn parse(text: &str) -> Result<Stamp> {
        let invalid = |error: serde_json::Error| miette!("{error}");
        let json: serde_json::Value = serde_json::from_str(text).map_err(invalid)?;
        match json["format"].as_u64() {
            Some(format) if format > Stamp::FORMAT.into() => {
                Err(miette!("it has format {format}, from a later hornopt; this one reads format {}", Stamp::FORMAT))
            }
            _ => serde_json::from_value(json).map_err(invalid),
        }
    }
}

pub(super) fn parse(sources: &Sources) -> Result<Vec<Item>, RuleErrors> {
    front::parse(sources).map_err(|problems| RuleErrors::new(sources, &problems))
}

pub(super) fn key(item: &Item) -> String {
    format!("{} {}", item.keyword(), item.header().name.text)
}

pub(super) fn hash(sources: &Sources, item: &Item) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(front::words(sources.text(item.header().span)).collect::<Vec<_>>().join(" ").as_bytes());
    format!("{:016x}", hasher.finish())
}
