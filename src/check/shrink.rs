//! Makes the text of a module as small as a predicate allows.
//!
//! The edits are textual and need not give valid IR: the predicate, which has to read the text anyway, rejects those.

use rustc_hash::{FxHashMap, FxHashSet};

/// Shrinking stops when so many bytes have been tried, which only a large function comes to.
const MOST_BYTES: usize = 30 << 20;

/// A smaller module of which `is_interesting` still holds. It must hold of `module`, and not of text that is invalid.
/// What the function called `root` does not lead to is tried without first.
pub fn shrink(module: &str, root: &str, mut is_interesting: impl FnMut(&str) -> bool) -> String {
    let mut lines: Vec<String> = module.lines().map(str::to_owned).collect();
    let tried = std::cell::Cell::new(0);
    let mut attempt = |lines: &mut Vec<String>, candidate: Vec<String>| {
        let text = text(&candidate);
        tried.set(tried.get() + text.len());
        let accepted = candidate != *lines && is_interesting(&text);
        if accepted {
            *lines = candidate;
        }
        accepted
    };
    let bare =
        lines.iter().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with(';')).cloned().collect();
    attempt(&mut lines, bare);
    let needed = needed_by(&lines, &format!("@{root}"));
    attempt(&mut lines, needed);
    tried.set(0);
    let mut progressed = true;
    while std::mem::take(&mut progressed) {
        for edit in [without_entity, with_simpler_branch, without_instruction, with_fewer_words] {
            // Going backwards, users go before what they use.
            let mut index = lines.len();
            while let Some(previous) = index.min(lines.len()).checked_sub(1).filter(|_| tried.get() < MOST_BYTES) {
                index = previous;
                while index < lines.len() && edit(&lines, index).into_iter().any(|each| attempt(&mut lines, each)) {
                    progressed = true;
                }
            }
        }
    }
    text(&lines)
}

fn text(lines: &[String]) -> String {
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

type Candidates = Vec<Vec<String>>;

fn spliced(lines: &[String], range: std::ops::Range<usize>, new: impl IntoIterator<Item = String>) -> Vec<String> {
    lines[..range.start].iter().cloned().chain(new).chain(lines[range.end..].iter().cloned()).collect()
}

/// The lines from `define` to the closing brace, if `index` is among them.
fn function_around(lines: &[String], index: usize) -> Option<std::ops::Range<usize>> {
    let start = lines[..=index].iter().rposition(|line| line.starts_with("define"))?;
    let end = start + lines[start..].iter().position(|line| line.starts_with('}'))?;
    (index <= end).then_some(start..end + 1)
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || "%@!._-$".contains(character)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|character| !is_name_character(character)).filter(|word| !word.is_empty())
}

fn replace_word(line: &str, old: &str, new: &str) -> String {
    let pieces = line.split_inclusive(|character| !is_name_character(character));
    pieces
        .map(|piece| if words(piece).next() == Some(old) { piece.replacen(old, new, 1) } else { piece.to_owned() })
        .collect()
}

fn label(line: &str) -> Option<String> {
    let (name, _) = line.split_once(':').filter(|(name, _)| name.chars().all(is_name_character))?;
    Some(format!("%{name}"))
}

fn targets(line: &str) -> impl Iterator<Item = &str> {
    words(line).zip(words(line).skip(1)).filter(|pair| pair.0 == "label").map(|pair| pair.1)
}

/// The lines without the globals and the numbered metadata that `root` does not lead to.
fn needed_by(lines: &[String], root: &str) -> Vec<String> {
    let (mut entities, mut start) = (Vec::new(), 0);
    while start < lines.len() {
        let range = lines[start].starts_with("define").then(|| function_around(lines, start)).flatten();
        let end = range.map_or(start + 1, |range| range.end);
        let name = words(&lines[start]).find(|word| word.starts_with(['@', '!']));
        let is_droppable = |name: &&str| name.len() > 1 && (name.starts_with('@') || name[1..].parse::<u32>().is_ok());
        entities.push((name.filter(is_droppable), &lines[start..end]));
        start = end;
    }
    let mut dropped: FxHashMap<_, _> = entities.iter().filter_map(|&(name, lines)| Some((name?, lines))).collect();
    let mut pending: Vec<_> = entities.iter().filter(|entity| entity.0.is_none()).map(|entity| entity.1).collect();
    pending.extend(dropped.remove(root));
    while let Some(kept) = pending.pop() {
        pending.extend(kept.iter().flat_map(|line| words(line)).filter_map(|word| dropped.remove(word)));
    }
    let kept = entities.iter().filter(|(name, _)| name.is_none_or(|name| !dropped.contains_key(name)));
    kept.flat_map(|entity| entity.1).cloned().collect()
}

/// Drops a function, a global, a declaration or a metadata node that nothing else names.
fn without_entity(lines: &[String], index: usize) -> Candidates {
    let range = function_around(lines, index).unwrap_or(index..index + 1);
    if range.start != index {
        return Vec::new();
    }
    let name = words(&lines[index]).find(|word| word.starts_with(['@', '!']));
    let rest = spliced(lines, range, []);
    let is_used =
        name.is_some_and(|name| rest.iter().any(|line| line.contains(name) && words(line).any(|word| word == name)));
    if is_used { Vec::new() } else { vec![rest] }
}

/// Turns a terminator into a jump to one of its targets, or joins a block to the next.
fn with_simpler_branch(lines: &[String], index: usize) -> Candidates {
    let Some(function) = function_around(lines, index) else { return Vec::new() };
    let (line, body) = (&lines[index], &lines[function.clone()]);
    let at = index - function.start;
    let mut bodies: Candidates = Vec::new();
    if let Some(target) = line.trim().strip_prefix("br label ") {
        let own = body[..at].iter().rev().find_map(|line| label(line));
        let start = body.iter().position(|line| label(line).is_some_and(|label| label == target));
        let is_only_way_in = body.iter().flat_map(|line| targets(line)).filter(|each| *each == target).count() == 1;
        if let Some((own, start)) = own.zip(start).filter(|(own, _)| is_only_way_in && own != target) {
            let end = (start + 1..body.len() - 1).find(|&next| label(&body[next]).is_some()).unwrap_or(body.len() - 1);
            let kept = (0..body.len()).filter(|position| !(start..end).contains(position));
            let order = kept.flat_map(|position| if position == at { start + 1..end } else { position..position + 1 });
            bodies.push(order.map(|position| replace_word(&body[position], target, &own)).collect());
        }
    } else {
        let call = line.split_once(" to label ").map(|(call, _)| replace_word(call, "invoke", "call"));
        let jump = |target| call.clone().into_iter().chain([format!("  br label {target}")]);
        bodies.extend(targets(line).map(|target| tidied(&spliced(body, at..at + 1, jump(target)))));
    }
    bodies.into_iter().map(|body| spliced(lines, function.clone(), body)).collect()
}

/// A function without its unreachable blocks, and without the values that phis have for edges that are gone.
fn tidied(body: &[String]) -> Vec<String> {
    let mut current = String::new();
    let block_of = |line: &String| {
        current = label(line).unwrap_or(std::mem::take(&mut current));
        current.clone()
    };
    let blocks: Vec<String> = body.iter().map(block_of).collect();
    let edges: Vec<_> =
        body.iter().zip(&blocks).flat_map(|(line, from)| targets(line).map(move |to| (from.as_str(), to))).collect();
    let mut reached: FxHashSet<&str> = blocks.iter().take(2).map(String::as_str).collect();
    while let Some(&(_, to)) = edges.iter().find(|(from, to)| reached.contains(from) && !reached.contains(to)) {
        reached.insert(to);
    }
    let kept =
        body.iter().zip(&blocks).filter(|(line, block)| reached.contains(block.as_str()) || line.starts_with('}'));
    let pruned = kept.map(|(line, block)| match line.split_once("[ ").filter(|_| line.contains(" = phi ")) {
        Some((head, list)) => {
            let is_edge = |from| reached.contains(from) && edges.contains(&(from, block));
            let incoming =
                list.trim_end_matches(" ]").split(" ], [ ").filter(|each| words(each).last().is_some_and(is_edge));
            format!("{head}[ {} ]", incoming.collect::<Vec<_>>().join(" ], [ "))
        }
        None => line.clone(),
    });
    pruned.collect()
}

/// Drops an instruction. One of its operands, or a constant, takes the place of its result.
fn without_instruction(lines: &[String], index: usize) -> Candidates {
    let line = &lines[index];
    let is_needed = targets(line).next().is_some() || words(line).next() == Some("ret");
    let Some(function) = function_around(lines, index).filter(|_| line.starts_with([' ', '\t']) && !is_needed) else {
        return Vec::new();
    };
    let rest = spliced(&lines[function.clone()], index - function.start..index - function.start + 1, []);
    let result = words(line)
        .next()
        .filter(|name| name.starts_with('%') && rest.iter().flat_map(|line| words(line)).any(|word| word == *name));
    let Some(result) = result else { return vec![spliced(lines, function, rest)] };
    let operands = words(line).skip(1).filter(|word| word.starts_with(['%', '@']) && *word != result);
    let substituted = |new| spliced(lines, function.clone(), rest.iter().map(|line| replace_word(line, result, new)));
    operands.chain(["0", "1", "%c", "zeroinitializer"]).map(substituted).collect()
}

/// Drops a parameter, an attachment, an attribute or a flag.
fn with_fewer_words(lines: &[String], index: usize) -> Candidates {
    const OPTIONAL: [&str; 16] = [
        "volatile ",
        "inbounds ",
        "nuw ",
        "nsw ",
        "noundef ",
        "noalias ",
        "writable ",
        "dead_on_unwind ",
        "internal ",
        "dso_local ",
        " mustprogress",
        " presplitcoroutine",
        " willreturn",
        " nofree",
        " nosync",
        " personality ptr @personality",
    ];
    let line = &lines[index];
    let mut shorter: Vec<String> =
        OPTIONAL.iter().filter(|word| line.contains(**word)).map(|word| line.replace(word, "")).collect();
    if let Some(((head, _), (_, tail))) =
        line.split_once('(').zip(line.rsplit_once(')')).filter(|_| line.starts_with("define"))
    {
        let parameters: Vec<_> = line
            .get(head.len() + 1..line.len() - tail.len() - 1)
            .unwrap_or_default()
            .split(", ")
            .map(str::to_owned)
            .collect();
        let without =
            |position| format!("{head}({}){tail}", spliced(&parameters, position..position + 1, []).join(", "));
        shorter.extend((0..parameters.len()).map(without));
    } else if line.starts_with([' ', '\t']) {
        let parts: Vec<_> = line.split(", !").map(str::to_owned).collect();
        shorter.extend((1..parts.len()).map(|position| spliced(&parts, position..position + 1, []).join(", !")));
    }
    shorter.into_iter().map(|line| spliced(lines, index..index + 1, [line])).collect()
}

#[cfg(test)]
mod tests {
    use super::shrink;
    use crate::check::generate;

    #[test]
    fn keeps_little_but_what_the_predicate_needs() {
        let is_interesting = |text: &str| {
            text.contains("store volatile") && text.contains(" = phi ") && crate::text::read("", text.into()).is_ok()
        };
        let modules = (0..).map(|seed| generate(seed, 2)).filter(|module| is_interesting(module));
        for module in modules.take(3) {
            let small = shrink(&module, "f0", is_interesting);
            assert!(is_interesting(&small) && small.lines().count() <= 14, "{small}");
        }
    }
}
