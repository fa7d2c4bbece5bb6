//! What the server says of a rule set, and of the name under the cursor.

use std::collections::BTreeMap;

use miette::Severity;
use serde_json::{Value, json};

use super::positions::{offset, range};
use super::workspace::{File, Workspace};
use crate::cli::rules::format::checked_layout;
use crate::datalog::editing::{KEYWORDS, Mention, Outline, Role, is_name};
use crate::datalog::front::problem::Problem;
use crate::datalog::front::syntax::Namespace;
use crate::datalog::front::{RELATION_MARKS, RULE_MARKS};

/// The diagnostics of each file that has some or is open.
pub fn diagnostics(workspace: &Workspace) -> BTreeMap<String, Vec<Value>> {
    let mut found: BTreeMap<_, _> = workspace.open.iter().map(|uri| (uri.clone(), Vec::new())).collect();
    for Problem { message, span, help, severity } in workspace.problems() {
        let message = help.into_iter().fold(message, |message, help| format!("{message}\nhelp: {help}"));
        let level = if severity == Severity::Error { 1 } else { 2 };
        let diagnostic = |range| json!({ "range": range, "severity": level, "source": "hornopt", "message": message });
        let places = match workspace.files.get(span.file) {
            Some(file) => vec![(&file.uri, range(&file.text, &span.range()))],
            // The user's files have broken something that is in none of them.
            None if severity == Severity::Error => workspace.open.iter().map(|uri| (uri, range("", &(0..0)))).collect(),
            None => Vec::new(),
        };
        for (uri, range) in places {
            let (list, diagnostic) = (found.entry(uri.clone()).or_default(), diagnostic(range));
            // Each copy that `#[each]` makes has the same mistakes.
            list.extend((list.last() != Some(&diagnostic)).then_some(diagnostic));
        }
    }
    found
}

pub struct Cursor<'a> {
    workspace: &'a Workspace,
    file: &'a File,
    offset: usize,
}

type Place<'a> = (&'a File, &'a Mention);

impl<'a> Cursor<'a> {
    pub fn new(workspace: &'a Workspace, uri: &str, position: &Value) -> Option<Self> {
        let file = workspace.files.iter().find(|file| file.uri == uri)?;
        Some(Cursor { workspace, file, offset: offset(&file.text, position) })
    }

    fn everywhere(&self) -> impl Iterator<Item = Place<'a>> {
        self.workspace.all_files().flat_map(|file| file.outline().mentions.iter().map(move |mention| (file, mention)))
    }

    fn declaration(&self, namespace: Namespace, name: &str) -> Option<Place<'a>> {
        self.everywhere().find(|(_, it)| it.declares && it.role == Role::Item(namespace) && it.name == name)
    }

    /// The role of a mention, once the other items are known.
    fn role(&self, mention: &Mention) -> Role {
        let declared = |namespace| self.declaration(namespace, &mention.name).map(|_| Role::Item(namespace));
        match mention.role {
            Role::Step => declared(Namespace::Rewrite).unwrap_or(Role::Item(Namespace::Relation)),
            Role::Operand => declared(Namespace::Constant).unwrap_or(Role::Operand),
            role => role,
        }
    }

    /// The mentions, in the user's files, of what `target` names.
    fn occurrences(&self, target: &'a Mention) -> Vec<Place<'a>> {
        let role = self.role(target);
        let is_in_scope = |file: &File, mention: &Mention| match role {
            Role::Operand | Role::Column => file.uri == self.file.uri && mention.item == target.item,
            _ => !file.is_built_in,
        };
        let named = self.everywhere().filter(|&(file, it)| it.name == target.name && is_in_scope(file, it));
        named.filter(|(_, mention)| self.role(mention) == role).collect()
    }

    fn target(&self) -> Option<&'a Mention> {
        self.file.outline().at(self.offset)
    }

    /// A variable is defined where the body first has it.
    fn defining(&self, target: &'a Mention) -> Option<Place<'a>> {
        match self.role(target) {
            Role::Item(namespace) => self.declaration(namespace, &target.name).or_else(|| {
                self.declaration(Namespace::FormerRelation, &target.name).filter(|_| namespace == Namespace::Relation)
            }),
            Role::Operand | Role::Column => {
                let body = target.item.start + self.file.text[target.item.clone()].rfind("<--").unwrap_or(0);
                self.occurrences(target).into_iter().min_by_key(|(_, it)| (!it.declares, it.range.start < body))
            }
            _ => None,
        }
    }

    pub fn definition(&self) -> Value {
        self.target().and_then(|target| location(self.defining(target)?)).into()
    }

    pub fn references(&self, with_declaration: bool) -> Value {
        let all = self.target().map(|target| self.occurrences(target)).unwrap_or_default();
        all.into_iter().filter(|(_, mention)| with_declaration || !mention.declares).filter_map(location).collect()
    }

    pub fn hover(&self) -> Value {
        let hover = |target: &'a Mention| {
            let (file, mention) = self.defining(target)?;
            let shown = match mention.role {
                Role::Item(_) => (file, mention),
                // A variable means what the column that binds it does.
                _ => {
                    let atoms = file.outline().mentions.iter().filter(|it| it.role == Role::Item(Namespace::Relation));
                    let earlier =
                        atoms.filter(|it| (mention.item.start..mention.range.start).contains(&it.range.start));
                    let atom = earlier.max_by_key(|it| it.range.start)?;
                    let between = &file.text[atom.range.end..mention.range.start];
                    let is_argument = between.matches('(').count() > between.matches(')').count();
                    self.declaration(Namespace::Relation, &atom.name).filter(|_| is_argument)?
                }
            };
            Some(json!({ "contents": description(shown), "range": range(&self.file.text, &target.range) }))
        };
        self.target().and_then(hover).into()
    }

    /// Whatever could stand at the cursor. The client picks out what fits the letters typed.
    pub fn completion(&self) -> Value {
        let (before, after) = self.file.text.split_at(self.offset);
        let outline = Outline::of(&format!("{before}x{after}"));
        let Some(typed) = outline.at(self.offset + 1).filter(|it| it.range.start <= self.offset) else {
            return json!([]);
        };
        let namespaces: &[_] = match typed.role {
            Role::Item(namespace) if !typed.declares => &[namespace],
            Role::Step => &[Namespace::Relation, Namespace::Rewrite],
            Role::Operand => &[Namespace::Constant, Namespace::Builtin],
            _ => &[],
        };
        let mut items = BTreeMap::new();
        for (file, mention) in self.everywhere().filter(|(_, mention)| mention.declares) {
            if let Role::Item(namespace) = mention.role
                && namespaces.contains(&namespace)
            {
                items.entry(mention.name.as_str()).or_insert_with(|| {
                    let (kind, text) = (kinds(namespace).0, description((file, mention)));
                    json!({ "label": mention.name, "kind": kind, "detail": signature(file, mention), "documentation": text })
                });
            }
        }
        let is_alike = |other: &&Mention| other.role == typed.role;
        let words: Vec<&str> = match typed.role {
            Role::Operand | Role::Column if !typed.declares => {
                let others = outline.mentions.iter().filter(|it| it.item == typed.item && it.range != typed.range);
                others.filter(is_alike).map(|it| it.name.as_str()).collect()
            }
            Role::Mark => [RELATION_MARKS, RULE_MARKS, &["each", "reads", "listed_by"]].concat(),
            Role::Aggregator => self.everywhere().map(|it| it.1).filter(is_alike).map(|it| it.name.as_str()).collect(),
            Role::Item(Namespace::Relation) if !typed.declares => KEYWORDS.to_vec(),
            Role::Item(Namespace::Type) => vec!["Int", "Name", "Min", "Max", "Flat"],
            _ => Vec::new(),
        };
        let kind = if matches!(typed.role, Role::Operand | Role::Column) { VARIABLE } else { KEYWORD };
        words.into_iter().for_each(|word| _ = items.entry(word).or_insert(json!({ "label": word, "kind": kind })));
        items.into_values().collect()
    }

    pub fn rename(&self, new: &str) -> Result<Value, String> {
        let target = self.target().ok_or("there is no name here")?;
        let (old, places) = (&target.name, self.occurrences(target));
        let is_taken = match self.role(target) {
            Role::Item(namespace) => self.declaration(namespace, new).is_some(),
            _ => {
                let mut others = self.file.outline().mentions.iter().filter(|it| it.item == target.item);
                others.any(|it| it.role == target.role && it.name == new)
                    || self.declaration(Namespace::Constant, new).is_some()
            }
        };
        if !is_name(new) {
            return Err(format!("`{new}` cannot be a name"));
        } else if is_taken && new != old {
            return Err(format!("the name `{new}` is taken"));
        } else if self.defining(target).is_none_or(|(file, _)| file.is_built_in) {
            return Err(format!("`{old}` is not declared in these files"));
        } else if places.iter().any(|(_, mention)| mention.is_template) {
            return Err(format!("`{old}` is made by an `#[each]`; rename the words there"));
        }
        if let Some(problem) = self.mistake_after(&places, new) {
            return Err(format!("`{old}` cannot be renamed so: {}", problem.help.unwrap_or(problem.message)));
        }
        let mut changes = BTreeMap::<_, Vec<_>>::new();
        for (file, mention) in places {
            let edit = json!({ "range": range(&file.text, &mention.range), "newText": new });
            changes.entry(&file.uri).or_default().push(edit);
        }
        Ok(json!({ "changes": changes }))
    }

    /// A mistake that sound rules would have with `new` in each place, as when Rust knows an input by its name.
    fn mistake_after(&self, places: &[Place], new: &str) -> Option<Problem> {
        let renamed = |file: &File| {
            let mut ranges: Vec<_> =
                places.iter().filter(|it| it.0.uri == file.uri).map(|it| it.1.range.clone()).collect();
            ranges.sort_by_key(|range| range.start);
            let mut text = file.text.clone();
            ranges.into_iter().rev().for_each(|range| text.replace_range(range, new));
            File::new(file.uri.clone(), text)
        };
        let Workspace { root, files, .. } = self.workspace;
        let after = Workspace { root: root.clone(), files: files.iter().map(renamed).collect(), open: Vec::new() };
        let mistake =
            |workspace: &Workspace| workspace.problems().into_iter().find(|it| it.severity == Severity::Error);
        mistake(&after).filter(|_| mistake(self.workspace).is_none())
    }

    /// Null for a file that does not parse.
    pub fn formatting(&self) -> Value {
        let text = &self.file.text;
        let edits = |new: String| match new == *text {
            true => json!([]),
            false => json!([{ "range": range(text, &(0..text.len())), "newText": new }]),
        };
        checked_layout(&self.file.uri, text).ok().map(edits).into()
    }

    /// The items of the file, or those of the rule set whose names hold `part`.
    pub fn symbols(&self, part: Option<&str>) -> Value {
        let is_wanted = |(file, mention): &Place| match part {
            Some(part) => !file.is_built_in && mention.name.contains(part),
            None => file.uri == self.file.uri,
        };
        let symbol = |(file, mention): Place| match mention.role {
            Role::Item(namespace) if mention.declares => Some(
                json!({ "name": mention.name, "kind": kinds(namespace).1, "location": location((file, mention))? }),
            ),
            _ => None,
        };
        self.everywhere().filter(is_wanted).filter_map(symbol).collect()
    }
}

const VARIABLE: u8 = 6;
const KEYWORD: u8 = 14;

/// The protocol's `CompletionItemKind` and `SymbolKind`.
fn kinds(namespace: Namespace) -> (u8, u8) {
    match namespace {
        Namespace::Type => (7, 5),
        Namespace::Constant => (21, 14),
        Namespace::Relation => (22, 23),
        Namespace::Rule => (2, 6),
        _ => (3, 12),
    }
}

fn location((file, mention): Place) -> Option<Value> {
    Some(json!({ "uri": file.openable_uri()?, "range": range(&file.text, &mention.range) }))
}

/// A declaration from its name on, in one line.
fn signature(file: &File, mention: &Mention) -> String {
    let text = file.text[mention.range.start..mention.item.end].trim_end_matches(';');
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// An item as it is written, in a fence that nothing within it can close.
fn description((file, mention): Place) -> Value {
    let text = &file.text[mention.item.clone()];
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    json!({ "kind": "markdown", "value": format!("{fence}hornopt\n{text}\n{fence}") })
}
