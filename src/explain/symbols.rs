//! The names of functions, as the linker and as the programmer know them.

use miette::{Result, miette};

use crate::ir::{Context, Global, Module, printable};
use crate::text::plain_name;

const MOST_SUGGESTIONS: usize = 5;

/// The name in the source of a Rust or C++ symbol, without parameters.
pub fn demangled(symbol: &str) -> Option<String> {
    demangle(symbol, cpp_demangle::DemangleOptions::new().no_params().no_return_type())
}

fn demangle(symbol: &str, options: cpp_demangle::DemangleOptions) -> Option<String> {
    // The demangler of C++ would read a C name such as `f` as a type.
    symbol.starts_with('_').then_some(())?;
    let rust = rustc_demangle::try_demangle(symbol).ok().map(|name| format!("{name:#}"));
    let name = rust.or_else(|| cpp_demangle::Symbol::new(symbol).ok()?.demangle_with_options(&options).ok())?;
    Some(printable(&name).into_owned())
}

/// `a::b<c>::d` as `a::b::d`.
pub fn without_templates(name: &str) -> String {
    let (path, operator) = name.split_at(name.rfind("::operator").unwrap_or(name.len()));
    if path.starts_with('<') || name.starts_with("operator") {
        return name.to_owned();
    }
    let mut depth = 0usize;
    let outside = |letter: &char| {
        let before = depth;
        depth = (depth + usize::from(*letter == '<')).saturating_sub(usize::from(*letter == '>'));
        before == 0 && depth == 0
    };
    path.chars().filter(outside).collect::<String>().trim_end_matches("::").to_owned() + operator
}

/// The name of a global for the linker, without quotes or escapes.
pub fn symbol(context: &Context, global: Global) -> String {
    unmarked(&context.global(global).name)
}

/// A first byte of 1 only tells LLVM to add no prefix to a symbol.
fn unmarked(spelled: &str) -> String {
    plain_name(spelled).trim_start_matches('\u{1}').to_owned()
}

/// Whether what the user typed is `name`, as it is or in any spelling of the IR.
pub fn is_spelling_of(typed: &str, name: &str) -> bool {
    typed == name || typed.contains(['"', '\\', '\u{1}']) && unmarked(typed) == name
}

/// For each function of the module, whether `wanted` names it. An exact symbol excludes looser matches.
pub fn select(module: &Module, wanted: Option<&str>) -> Result<Vec<bool>> {
    let Some(typed) = wanted else { return Ok(vec![true; module.functions.len()]) };
    let (context, bare) = (&module.context, typed.strip_prefix('@').unwrap_or(typed));
    let is_exact = |symbol: &String| symbol == typed || is_spelling_of(bare, symbol);
    let symbols: Vec<_> = module.functions.iter().map(|function| symbol(context, function.global)).collect();
    if symbols.iter().any(is_exact) {
        return Ok(symbols.iter().map(is_exact).collect());
    }
    let wanted = bare.trim_matches('"');
    let squeezed = |name: &str| format!("::{}", name.replace(' ', ""));
    let ending = squeezed(wanted);
    let matches = |symbol: &String| {
        let name = if wanted.contains('(') { demangle(symbol, Default::default()) } else { demangled(symbol) };
        name.is_some_and(|name| [without_templates(&name), name].iter().any(|name| squeezed(name).ends_with(&ending)))
    };
    let selected: Vec<_> = symbols.iter().map(matches).collect();
    if selected.contains(&true) {
        return Ok(selected);
    }
    let file = &context.source.name;
    if context.globals().any(|(global, _)| is_exact(&symbol(context, global))) {
        return Err(miette!("{file} has no body for `{wanted}`"));
    }
    let known = symbols.into_iter().map(|symbol| demangled(&symbol).map_or(symbol, |name| without_templates(&name)));
    let help = suggestions(wanted, known).unwrap_or_else(|| "`hornopt why FILE` lists the functions".to_owned());
    Err(miette!(help = help, "{file} defines no function called `{wanted}`"))
}

/// "did you mean", with those of `known` that are near to `wanted`.
pub fn suggestions(wanted: &str, known: impl Iterator<Item = String>) -> Option<String> {
    let bare = |name: &str| name.trim_start_matches(['%', '@']).to_lowercase();
    let wanted = bare(wanted);
    let score = |name: &str| {
        let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&wanted, name);
        let best = likeness(name).max(likeness(name.rsplit("::").next().unwrap_or(name)));
        if name.contains(&wanted) { best.max(0.6) } else { best }
    };
    let mut near: Vec<_> = known.map(|name| (score(&bare(&name)), name)).filter(|(score, _)| *score >= 0.5).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    near.dedup();
    let near: Vec<_> = near.iter().take(MOST_SUGGESTIONS).map(|(_, name)| format!("`{name}`")).collect();
    (!near.is_empty()).then(|| format!("did you mean {}?", near.join(" or ")))
}
