//! Applies the edits in a rule directory on top of this release's rules, whichever release exported it.
//!
//! A directory holds the whole of its own release, so what an edit needs and today's rules lack is taken from there.

use std::collections::{BTreeMap, BTreeSet};

use super::stamp::{Stamp, hash, key, parse};
use super::{RuleErrors, RuleSet};
use crate::datalog::bears_on_legality;
use crate::datalog::front::problem::{Problem, Sources};
use crate::datalog::front::syntax::{ConditionKind, Item, Namespace};

/// Ends the name of a built-in item whose own name the user has taken for something else.
pub const HIDDEN: &str = " (built in)";

/// The items of one side, each under its key and with the hash of its text.
type Side = BTreeMap<String, (String, Item)>;

/// How a directory differs from its stamp. Each item is given by its kind and name.
#[derive(Default)]
pub struct Edits {
    pub changed: Vec<String>,
    pub added: Vec<String>,
    pub deleted: Vec<String>,
    /// The version that made the export, if this release's rules are different ones.
    pub rebased_from: Option<String>,
    /// What both the user and this release have changed. The user's version holds.
    /// Each comes with the relations that this release's version tests for legality, and the user's does not.
    pub contested: Vec<(String, Vec<String>)>,
    /// Edits of what this release no longer has, which therefore bear on nothing.
    pub idle: Vec<String>,
    /// What the user deleted, and this release's new rules need.
    pub restored: Vec<String>,
}

impl RuleSet {
    /// The rules of a directory. Without a stamp they add to the built-in rules, unless they are a whole rule set.
    pub(crate) fn from_directory(mut sources: Sources, stamp: Option<&Stamp>) -> Result<(RuleSet, Edits), RuleErrors> {
        let own_files = sources.files.len();
        sources.files.extend(RuleSet::builtin_sources().files);
        let (mut own, released): (Vec<_>, Vec<_>) =
            parse(&sources)?.into_iter().partition(|item| item.header().span.file < own_files);
        let side =
            |items: Vec<Item>| -> Side { items.into_iter().map(|it| (key(&it), (hash(&sources, &it), it))).collect() };
        let release = side(released);
        plan_only_promoted_slots(&mut own);
        let (version, mut exported) = exported(stamp, &mut own, &release, &sources);
        let is_other_release = !exported.iter().eq(release.iter().map(|(key, it)| (key, &it.0)));
        let mut edits = Edits { rebased_from: version.filter(|_| is_other_release), ..Edits::default() };
        give_todays_names(&mut own, &mut exported, &release);
        let mut seen = BTreeSet::new();
        let (own, twice): (Vec<_>, Vec<_>) = own.into_iter().partition(|item| seen.insert(key(item)));
        let mut merge = Merge::new(side(own), &exported, release, &mut edits);
        merge.complete(&mut edits);
        let missing = merge.missing(&sources);
        if !missing.is_empty() {
            return Err(RuleErrors::new(&sources, &missing));
        }
        // Rules keep the order of the text, in which proofs are looked for. A second item of one name is an error there.
        let mut items: Vec<_> = merge.kept.into_values().chain(twice).collect();
        let place = |item: &Item| merge.places.get(&key(item)).copied();
        items.sort_by_cached_key(|item| {
            (place(item).is_none(), place(item), item.header().span.file, item.header().span.start)
        });
        let rules = RuleSet::from_items(sources, items)?;
        // What an earlier release accepted still opens, and `rules check` warns of it.
        let mut idle = if edits.rebased_from.is_some() { Vec::new() } else { rules.idle_names() };
        idle.retain(|problem| problem.severity == miette::Severity::Error);
        if idle.is_empty() { Ok((rules, edits)) } else { Err(RuleErrors::new(rules.sources(), &idle)) }
    }
}

/// The version and the hashes of what the directory held before the user's edits.
fn exported(
    stamp: Option<&Stamp>,
    own: &mut Vec<Item>,
    release: &Side,
    sources: &Sources,
) -> (Option<String>, BTreeMap<String, String>) {
    let of_stamp = |stamp: &Stamp| (Some(stamp.hornopt.clone()), stamp.items.clone());
    let of_release = release.iter().map(|(key, (hash, _))| (key.clone(), hash.clone()));
    let has = |name: &str| own.iter().any(|item| key(item) == name);
    match stamp {
        Some(stamp) => of_stamp(stamp),
        None if has("type Value") && has("rewrite promote") => (None, of_release.collect()),
        None if has("type Value") => of_stamp(&Stamp::before_passes()),
        None => {
            // A rule for the same relation, a constant or a pass takes the place of its namesake. Any other item hides it.
            let replaces = |item: &Item| match (item, release.get(&key(item))) {
                (Item::Rule(ours), Some((_, Item::Rule(theirs)))) => {
                    ours.head.relation.text == theirs.head.relation.text
                        && !has(&format!("relation {}", ours.head.relation.text))
                }
                (item, theirs) => {
                    matches!(item.namespace(), Namespace::Pass | Namespace::Constant)
                        || theirs.is_some_and(|it| it.0 == hash(sources, item))
                }
            };
            let namesakes: BTreeMap<_, _> = own.iter().map(|item| (key(item), replaces(item))).collect();
            let exported = of_release.filter(|(key, _)| namesakes.get(key) != Some(&false)).collect();
            let hides = |name: &String| namesakes.get(name) == Some(&false) && release.contains_key(name);
            let untouched =
                release.iter().filter(|(key, _)| !namesakes.contains_key(*key)).map(|(_, (_, item))| item.clone());
            own.extend(untouched.map(|mut item| {
                hide(&mut item, hides);
                item
            }));
            (None, exported)
        }
    }
}

fn hide(item: &mut Item, is_taken: impl Fn(&String) -> bool) {
    item.each_name(&mut |namespace, name| {
        if is_taken(&format!("{} {name}", namespace.keyword())) {
            name.push_str(HIDDEN);
        }
    });
}

/// Renames what the export called by a former name, unless the user has taken the new one.
fn give_todays_names(own: &mut [Item], exported: &mut BTreeMap<String, String>, release: &Side) {
    let (taken, mut renamed): (BTreeSet<_>, _) = (own.iter().map(key).collect(), BTreeMap::new());
    for (_, item) in release.values() {
        let Item::Former { header, namespace, now: Some(now) } = item else { continue };
        let keyword = namespace.keyword().trim_start_matches("former ");
        let [old, new] = [&header.name.text, &now.text].map(|name| format!("{keyword} {name}"));
        if !taken.contains(&new)
            && !exported.contains_key(&new)
            && let Some(hash) = exported.remove(&old)
        {
            exported.insert(new, hash);
            renamed.insert(old, now.text.clone());
        }
    }
    for item in own.iter_mut().filter(|_| !renamed.is_empty()) {
        item.each_name(&mut |namespace, name| {
            renamed.get(&format!("{} {name}", namespace.keyword())).inspect(|&new| name.clone_from(new));
        });
    }
}

/// Before rewrites were declared, a round promoted all that was `promotable`. The rules of that time for the plan would
/// now erase the stores of slots that stay.
fn plan_only_promoted_slots(own: &mut [Item]) {
    const PLANNED: [&str; 3] = ["relation erased_with_slot", "relation load_sees", "relation read_slot"];
    let [is_recent, is_taken] =
        ["rewrite promote", "relation promoted_slot"].map(|name| own.iter().any(|item| key(item) == name));
    let is_planning = |item: &&mut Item| head(item).is_some_and(|head| PLANNED.contains(&head.as_str()));
    for item in own.iter_mut().filter(|_| !is_recent).filter(is_planning) {
        item.each_name(&mut |namespace, name| {
            if namespace == Namespace::Relation && name == "promotable" {
                *name = format!("promoted_slot{}", if is_taken { HIDDEN } else { "" });
            }
        });
    }
}

struct Merge {
    kept: BTreeMap<String, Item>,
    /// The kept items that the user has not seen, since this release added or changed them.
    unseen: BTreeSet<String>,
    /// What the export had and this release has not, and what this release has and the user deleted.
    retired: BTreeMap<String, Item>,
    deleted: BTreeMap<String, Item>,
    /// Where each item stands in this release.
    places: BTreeMap<String, (usize, usize)>,
}

impl Merge {
    fn new(mut own: Side, exported: &BTreeMap<String, String>, release: Side, edits: &mut Edits) -> Merge {
        let is_added = |key: &&String| !exported.contains_key(*key);
        let taken: BTreeSet<_> =
            own.keys().filter(is_added).filter(|key| release.contains_key(*key)).cloned().collect();
        let (kept, unseen, retired, deleted, places) = Default::default();
        let mut merge = Merge { kept, unseen, retired, deleted, places };
        edits
            .idle
            .extend(exported.keys().filter(|key| !own.contains_key(*key) && !release.contains_key(*key)).cloned());
        edits.deleted.extend(exported.keys().filter(|key| !own.contains_key(*key)).cloned());
        for (_, (released, mut theirs)) in release {
            hide(&mut theirs, |key| taken.contains(key));
            let (name, span) = (key(&theirs), theirs.header().span);
            let (was, ours) = (exported.get(&name), own.remove(&name));
            merge.places.insert(name.clone(), (span.file, span.start));
            let is_edited = ours.as_ref().map(|it| &it.0) != was;
            let is_contested = is_edited && was != Some(&released) && ours.as_ref().is_none_or(|it| it.0 != released);
            let lacking = || ours.iter().flat_map(|(_, ours)| lacking_conditions(ours, &theirs)).collect();
            edits.contested.extend(is_contested.then(|| (name.clone(), lacking())));
            edits.changed.extend((is_edited && ours.is_some()).then(|| name.clone()));
            match ours {
                Some((_, ours)) if is_contested => merge.kept.insert(name, reconciled(ours, theirs)),
                Some((hash, ours)) if is_edited || hash == released => merge.kept.insert(name, ours),
                None if is_edited => merge.deleted.insert(name, theirs),
                _ => {
                    merge.unseen.insert(name.clone());
                    merge.kept.insert(name, theirs)
                }
            };
        }
        for (name, (hash, item)) in own {
            match exported.get(&name) {
                Some(was) if *was == hash => {
                    merge.retired.insert(name, item);
                    continue;
                }
                Some(_) => {
                    edits.changed.push(name.clone());
                    edits.idle.push(name.clone());
                }
                None => edits.added.push(name.clone()),
            }
            merge.kept.insert(name, item);
        }
        edits.changed.sort();
        merge
    }

    /// Brings back what kept items mention: a retired item for the user's, and a deleted one for this release's.
    fn complete(&mut self, edits: &mut Edits) {
        let mut pending: Vec<_> = self.kept.keys().cloned().collect();
        let heads: Vec<_> = self.kept.iter().filter_map(|(name, item)| Some((name.clone(), head(item)?))).collect();
        // A rule is idle if only retired rules read what it derives.
        edits.idle.retain(|name| heads.iter().all(|(rule, _)| rule != name));
        edits.idle.extend(heads.into_iter().filter(|(_, head)| self.retired.contains_key(head)).map(|(rule, _)| rule));
        while let Some(name) = pending.pop() {
            let is_unseen = self.unseen.contains(&name);
            for wanted in self.kept.get_mut(&name).map(mentions).unwrap_or_default() {
                let is_restored = is_unseen && self.deleted.contains_key(&wanted);
                let from = if is_restored { &mut self.deleted } else { &mut self.retired };
                if !from.contains_key(&wanted) {
                    continue;
                }
                for (name, item) in
                    from.extract_if(.., |name, item| *name == wanted || head(item).as_ref() == Some(&wanted))
                {
                    self.unseen.extend(is_restored.then(|| name.clone()));
                    edits.restored.extend(is_restored.then(|| name.clone()));
                    pending.push(name.clone());
                    self.kept.insert(name, item);
                }
            }
        }
        edits.deleted.retain(|name| !edits.restored.contains(name));
    }

    /// One problem for each file with declarations that the user deleted, and that Rust or the rules cannot do without.
    fn missing(&mut self, sources: &Sources) -> Vec<Problem> {
        let wanted: BTreeSet<_> = self.kept.values_mut().flat_map(mentions).collect();
        let is_needed = |(name, item): &(&String, &Item)| {
            wanted.contains(*name) || item.header().marks.has("plan") || item.namespace() == Namespace::Rewrite
        };
        let mut by_file = BTreeMap::new();
        for (_, item) in self.deleted.iter().filter(is_needed).filter(|(_, item)| item.namespace() != Namespace::Pass) {
            by_file.entry(item.header().span.file).or_insert(&item.header().name);
        }
        let problem = |(file, name): (usize, &crate::datalog::front::syntax::Word)| {
            let file = sources.files[file].name.trim_start_matches("rules/");
            Problem::new(
                name.span,
                format!("the passes need `{}`, which {file} declares, and the directory lacks it", name.text),
            )
            .help(format!("put {file} back, or that declaration; `hornopt rules export` writes a fresh copy"))
        };
        by_file.into_iter().map(problem).collect()
    }
}

/// The key of the relation that a rule derives.
fn head(item: &Item) -> Option<String> {
    let Item::Rule(rule) = item else { return None };
    Some(format!("relation {}", rule.head.relation.text))
}

fn mentions(item: &mut Item) -> Vec<String> {
    let mut keys = Vec::new();
    if !matches!(item, Item::Former { .. }) {
        item.each_name(&mut |namespace, name| keys.push(format!("{} {name}", namespace.keyword())));
    }
    keys
}

/// The relations that the rule `theirs` tests, unless for speed or profit, and `ours` does not mention.
fn lacking_conditions(ours: &Item, theirs: &Item) -> BTreeSet<String> {
    let Item::Rule(theirs) = theirs else { return BTreeSet::new() };
    let known = mentions(&mut ours.clone());
    let needed = theirs.body.iter().filter(|it| bears_on_legality(&it.marks));
    let tested = needed.filter_map(|condition| match &condition.kind {
        ConditionKind::Holds(atom) | ConditionKind::Absent(atom) => Some(atom.relation.text.clone()),
        _ => None,
    });
    tested.filter(|name| !known.contains(&format!("relation {name}"))).collect()
}

/// What both sides have changed. A declaration keeps the user's words, and the form that this release's Rust expects.
fn reconciled(ours: Item, mut theirs: Item) -> Item {
    let has_same_columns = match (&ours, &theirs) {
        (Item::Relation { columns: ours, .. }, Item::Relation { columns: theirs, .. }) => {
            ours.iter().map(|it| &it.name.text).eq(theirs.iter().map(|it| &it.name.text))
        }
        _ => ours.namespace() == Namespace::Type,
    };
    if !has_same_columns {
        return ours;
    }
    let (words, header) = (ours.header(), theirs.header_mut());
    let is_wording = |name: &str| matches!(name, "hint" | "refusal");
    header.doc.clone_from(&words.doc);
    header.marks.0.retain(|mark| !is_wording(&mark.name.text));
    header.marks.0.extend(words.marks.0.iter().filter(|mark| is_wording(&mark.name.text)).cloned());
    theirs
}
