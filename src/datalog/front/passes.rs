//! Checks the declarations of passes, and of the rewrites that the host carries out.

use super::declarations::{check_marks, declared_twice, find_relation};
use super::problem::{Checked, Problem};
use super::program::*;
use super::syntax::Word;

pub fn add_rewrite(program: &mut Program, header: Header, triggers: &[Word]) -> Checked<()> {
    check_marks(&header.marks, &["reads"])?;
    if program.rewrites.values().any(|rewrite| rewrite.header.name.text == header.name.text) {
        return Err(declared_twice(&header.name, "rewrite"));
    }
    let plan = |name: &Word| match find_relation(program, name)? {
        id if program.relations[id].plan_key.is_some() => Ok(id),
        _ => Err(Problem::new(name.span, format!("`{}` is not marked as a plan", name.text))),
    };
    let others = header.marks.0.iter().flat_map(|reads| &reads.arguments);
    let plans = triggers.iter().chain(others).map(plan).collect::<Checked<_>>()?;
    program.rewrites.push(Rewrite { header, triggers: triggers.len(), plans });
    Ok(())
}

pub fn add_pass(program: &mut Program, header: Header, steps: &[Vec<Word>]) -> Checked<()> {
    check_marks(&header.marks, &[])?;
    if program.pass(&header.name.text).is_some() {
        return Err(declared_twice(&header.name, "pass"));
    }
    let steps = steps.iter().map(|names| step(program, names)).collect::<Checked<_>>()?;
    program.passes.push(Pass { header, steps });
    Ok(())
}

fn step(program: &Program, names: &[Word]) -> Checked<Step> {
    let mut step = Step { name: names[0].text.clone(), edits: Vec::new(), rewrites: Vec::new() };
    for name in names {
        let relation = program.find_relation(&name.text);
        let edit = relation.filter(|&id| program.relations[id].header.marks.has("edit"));
        let rewrite = program.rewrites.iter().find(|(_, rewrite)| rewrite.header.name.text == name.text);
        match (edit, rewrite) {
            (Some(edit), _) if !step.edits.contains(&edit) => step.edits.push(edit),
            (None, Some((rewrite, _))) if !step.rewrites.contains(&rewrite) => step.rewrites.push(rewrite),
            (None, None) if relation.is_some() => {
                let problem = Problem::new(name.span, format!("`{}` is not an edit", name.text));
                return Err(problem.help("say what its rows do with a mark such as `#[edit(erase)]`"));
            }
            (None, None) => {
                let edits = program.relations.values().filter(|it| it.header.marks.has("edit")).map(Relation::name);
                let rewrites = program.rewrites.values().map(|rewrite| rewrite.header.name.text.as_str());
                let problem = Problem::new(name.span, format!("there is no edit or rewrite called `{}`", name.text));
                return Err(problem.suggest(&name.text, edits.chain(rewrites)));
            }
            _ => return Err(Problem::new(name.span, format!("this step lists `{}` twice", name.text))),
        }
    }
    Ok(step)
}
