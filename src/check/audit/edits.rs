//! How some rules differ from the built-in ones, and what they would be without some of those edits.

use std::sync::OnceLock;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::probe::Probe;
use crate::datalog::front::problem::{Source, Sources};
use crate::datalog::front::syntax::Item;
use crate::datalog::{Program, Relation, RelationId, RuleId, front};
use crate::pipeline::RuleSet;

/// The kind of an item, and its name.
type Key = (&'static str, String);

/// What the name of a rule's built-in version ends with, while it stands beside the edited one.
const BUILT_IN: &str = " (as released)";

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Added,
    Changed,
    Deleted,
    SwitchedOff,
}

/// One item that is not as it is built in. An item that is added and is no rule does nothing by itself.
pub struct Edit {
    pub kind: &'static str,
    pub name: String,
    pub change: Change,
    pub place: String,
    /// It is an optional rule that is off.
    pub is_dormant: bool,
    /// The words that only one of its versions has, and those that both have.
    pub(super) new_words: Vec<String>,
    pub(super) kept_words: Vec<String>,
    sign: Sign,
    without: OnceLock<Option<RuleSet>>,
}

/// How a round shows that an edit has had a say in it. The ids are those of [`Edits::watched`].
enum Sign {
    /// The rule gives other rows than its built-in version. One of the two may be missing.
    Differs([Option<RuleId>; 2]),
    /// A rule that names the item fires.
    IsRead(Vec<RuleId>),
}

pub struct Edits<'a> {
    pub list: Vec<Edit>,
    pub rules: &'a RuleSet,
    /// The same, noting what they are asked. The built-in version of each edited rule is among them, and is off.
    pub(super) watched: RuleSet,
    /// Those again, answering everywhere, for the meanings.
    pub(super) observed: RuleSet,
    /// The built-in rules, with the same optional ones.
    pub(super) builtin: RuleSet,
    /// The files of both sets of items.
    sources: Sources,
    own: IndexMap<Key, Item>,
    released: IndexMap<Key, Item>,
}

fn keyed(items: Vec<Item>) -> IndexMap<Key, Item> {
    items.into_iter().map(|item| ((item.namespace().keyword(), item.header().name.text.clone()), item)).collect()
}

/// The words that say what an item does, without its comments and marks.
fn essence(sources: &Sources, item: &Item) -> Vec<String> {
    let start = if let Item::Rule(rule) = item { rule.head.span } else { item.header().name.span };
    let (mut words, mut kept) = (front::words(sources.text(start.to(item.header().span))), Vec::new());
    while let Some(word) = words.next() {
        match word {
            "#" => _ = words.find(|&word| word == "]"),
            _ => kept.push(word.to_owned()),
        }
    }
    kept
}

/// The rules that only invariants rest on. They judge the others, and are not judged.
fn checking_rules(program: &Program) -> FxHashSet<&str> {
    let reached = |is_root: fn(&Relation) -> bool| {
        program.reached_from(program.relations.iter().filter(|(_, it)| is_root(it)).map(|(id, _)| id), |_| true)
    };
    let (checked, used) = (reached(|it| it.header.marks.has("invariant")), reached(|it| it.is_result() || it.public));
    let only_checks = program.rules.values().filter(|rule| checked[rule.head.relation] && !used[rule.head.relation]);
    only_checks.map(|rule| rule.name()).collect()
}

/// Whether `rules` have a rule of this name, and it is on.
fn is_on(rules: &RuleSet, name: &str) -> Option<bool> {
    rules.program().rule_ids.get(name).map(|&id| rules.engine().enabled[id])
}

/// Switches each rule that `is_on` has an answer for.
fn switched(mut rules: RuleSet, is_on: impl Fn(&crate::datalog::Rule) -> Option<bool>) -> RuleSet {
    let answers = rules.program().rules.iter().filter_map(|(id, rule)| Some((id, is_on(rule)?)));
    for (id, on) in answers.collect::<Vec<_>>() {
        if on != rules.engine().enabled[id] {
            rules.switch(id, on);
        }
    }
    rules
}

impl<'a> Edits<'a> {
    /// Unless it `watches_all`, a round shows only what the edited rules give.
    pub fn of(rules: &'a RuleSet, watches_all: bool) -> Edits<'a> {
        let mut sources = rules.sources().clone();
        let mut padded = Sources { files: vec![Source { name: "".into(), text: "".into() }; sources.files.len()] };
        padded.files.extend(RuleSet::builtin_sources().files);
        sources.files.extend(RuleSet::builtin_sources().files);
        let released = keyed(front::parse(&padded).expect("the built-in rules parse"));
        let own = rules.items().map_or_else(|| released.clone(), |items| keyed(items.to_vec()));
        let builtin = switched(RuleSet::builtin(), |rule| is_on(rules, rule.name()).filter(|_| rule.is_optional()));
        let mut edits = Edits {
            list: Vec::new(),
            rules,
            watched: rules.clone(),
            observed: rules.clone(),
            builtin,
            sources,
            own,
            released,
        };
        let keys = edits.own.keys().chain(edits.released.keys().filter(|key| !edits.own.contains_key(*key)));
        let checks = checking_rules(rules.program());
        let is_check = |(kind, name): &Key| *kind == "rule" && checks.contains(name.as_str());
        edits.list = keys.filter(|key| !is_check(key)).filter_map(|key| edits.edit_of(key)).collect();
        edits.watched = edits.with_built_in_versions().unwrap_or_else(|| rules.clone());
        let signs: Vec<_> = edits.list.iter().map(|edit| edits.sign_of(edit)).collect();
        edits.list.iter_mut().zip(signs).for_each(|(edit, sign)| edit.sign = sign);
        let edited = edits.edited_relations();
        edits.watched = edits.watched.watched(|relation| watches_all || edited.contains(&relation));
        edits.observed = edits.watched.clone().exhaustive();
        edits
    }

    fn edit_of(&self, key @ (kind, name): &Key) -> Option<Edit> {
        let (own, released) = (self.own.get(key), self.released.get(key));
        let [new, old] = [own, released].map(|item| item.map(|item| essence(&self.sources, item)).unwrap_or_default());
        let (header, is_rule) = (own.or(released)?.header(), *kind == "rule");
        let is_off = is_rule && is_on(self.rules, name) == Some(false);
        let is_dormant = is_off && header.marks.has("optional");
        let change = match (own, released) {
            (Some(_), Some(_)) if is_off && !is_dormant => Change::SwitchedOff,
            (Some(_), Some(_)) if new != old => Change::Changed,
            (Some(_), None) if is_rule && (is_dormant || !is_off) => Change::Added,
            (None, _) if is_rule && is_on(&self.builtin, name) == Some(true) => Change::Deleted,
            _ => return None,
        };
        let is_kept = |word: &String| change == Change::Changed && new.contains(word) && old.contains(word);
        let (kept_words, new_words) = new.iter().chain(&old).cloned().partition(is_kept);
        let (place, sign) = (self.sources.place(header.name.span), Sign::IsRead(Vec::new()));
        Some(Edit {
            kind,
            name: name.clone(),
            change,
            place,
            is_dormant,
            new_words,
            kept_words,
            sign,
            without: OnceLock::new(),
        })
    }

    /// The user's items, and what the built-in rules need besides.
    fn complete_items(&self) -> IndexMap<Key, Item> {
        let mut items = self.own.clone();
        for (key, item) in self.released.iter().filter(|(key, _)| key.0 != "rule") {
            items.entry(key.clone()).or_insert_with(|| item.clone());
        }
        items
    }

    fn with_built_in_versions(&self) -> Option<RuleSet> {
        let is_replaced =
            |edit: &&Edit| edit.kind == "rule" && matches!(edit.change, Change::Changed | Change::Deleted);
        let mut items: Vec<_> = self.complete_items().into_values().collect();
        let count = items.len();
        for edit in self.list.iter().filter(is_replaced) {
            if let Some(Item::Rule(mut rule)) = self.released.get(&edit.key()).cloned() {
                rule.header.name.text += BUILT_IN;
                items.push(Item::Rule(rule));
            }
        }
        let rules = RuleSet::from_items(self.sources.clone(), Some(items).filter(|items| items.len() > count)?).ok()?;
        Some(switched(rules, |rule| is_on(self.rules, rule.name()).or(Some(false))))
    }

    fn sign_of(&self, edit: &Edit) -> Sign {
        let program = self.watched.program();
        let id = |name: &str| program.rule_ids.get(name).copied();
        if edit.kind == "rule" {
            let versions = [id(&edit.name), id(&format!("{}{BUILT_IN}", edit.name))];
            return Sign::Differs(if edit.is_dormant { [None; 2] } else { versions });
        }
        let rules = self.own.iter().filter(|(key, _)| key.0 == "rule");
        let readers = rules.filter(|(_, item)| essence(&self.sources, item).contains(&edit.name));
        Sign::IsRead(readers.filter_map(|(key, _)| id(&key.1)).collect())
    }

    /// The rules without the edits that `is_reverted` picks by their index, unless those would be no rule set.
    pub(super) fn reverting(&self, is_reverted: impl Fn(usize) -> bool) -> Option<RuleSet> {
        let reverted: Vec<_> = (0..).zip(&self.list).filter(|(index, _)| is_reverted(*index)).map(|it| it.1).collect();
        let mut items = self.complete_items();
        for key in reverted.iter().map(|edit| edit.key()) {
            match self.released.get(&key) {
                Some(item) => items.insert(key, item.clone()),
                None => items.shift_remove(&key),
            };
        }
        let rules = RuleSet::from_items(self.sources.clone(), items.into_values().collect()).ok()?;
        let is_restored = |name: &str| reverted.iter().any(|edit| edit.kind == "rule" && edit.name == name);
        let source = |name: &str| if is_restored(name) { &self.builtin } else { self.rules };
        Some(switched(rules, |rule| is_on(source(rule.name()), rule.name())))
    }

    /// The rules with every edit but one.
    pub(super) fn without(&self, edit: usize) -> Option<&RuleSet> {
        self.list[edit].without.get_or_init(|| self.reverting(|other| other == edit)).as_ref()
    }

    /// The relations in which an edit can show.
    pub(super) fn edited_relations(&self) -> Vec<RelationId> {
        let rules = self.list.iter().flat_map(|edit| match &edit.sign {
            Sign::Differs(versions) => versions.iter().flatten().copied().collect(),
            Sign::IsRead(readers) => readers.clone(),
        });
        rules.map(|rule| self.watched.program().rules[rule].head.relation).collect()
    }
}

impl Edit {
    fn key(&self) -> Key {
        (self.kind, self.name.clone())
    }

    /// Whether it derives anything else than the built-in rules do, in a round of [`Edits::watched`].
    pub(super) fn fires(&self, probe: &Probe) -> bool {
        match &self.sign {
            Sign::Differs([Some(one), Some(other)]) => probe.rows(*one) != probe.rows(*other),
            Sign::Differs(versions) => versions.iter().flatten().any(|&rule| probe.fires(rule)),
            Sign::IsRead(readers) => readers.iter().any(|&rule| probe.fires(rule)),
        }
    }
}
