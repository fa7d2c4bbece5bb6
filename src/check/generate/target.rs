//! What generated functions have around them: a data layout, globals, callees and metadata.

use std::sync::LazyLock;

use super::{Builder, Genome};

/// The variables, the callees and the metadata. The defined callees have no attributes, so what they do must be derived.
const SURROUNDINGS: &str = include_str!("surroundings.ll");
/// More than a summary of a callee lists.
const CENSUS: usize = 65;

/// A kind of module.
#[derive(Clone, Copy)]
pub struct Target {
    layout: &'static str,
    pub(super) pointer_size: u64,
    /// What else the module says of itself.
    traits: &'static str,
}

impl Target {
    /// The first is x86-64.
    pub const ALL: [Target; 6] = [
        Target::new("e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", 8, ""),
        Target::new("E-m:e-p271:32:32-i64:64-n32:64", 8, "!llvm.errno.tbaa = !{!4}"),
        Target::new("e-m:e-p:32:32-i64:64-n8:16:32", 4, "target triple = \"i386-unknown-linux-gnu\""),
        Target::new("e-p271:32:32-i64:64-n8:16:32:64-ni:1", 8, ""),
        Target::new("E-p:32:32-i64:64-n32", 4, ""),
        Target::new("e-p271:32:32", 8, "!llvm.module.flags = !{!22}"),
    ];

    const fn new(layout: &'static str, pointer_size: u64, traits: &'static str) -> Target {
        Target { layout, pointer_size, traits }
    }

    /// Pointers into address space 1 have no stable integer form.
    pub(super) fn is_managed(self) -> bool {
        self.layout.contains("ni:1")
    }

    /// Each global that the functions may name, with the text that defines or declares it.
    pub fn definitions() -> &'static [(&'static str, &'static str)] {
        static ALL: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
            let entities =
                |part: &'static str| part.splitn(if part.starts_with("define") { 1 } else { usize::MAX }, '\n');
            let named = |text: &'static str| Some((text.split_once('@')?.1.split([' ', '(']).next()?, text));
            SURROUNDINGS.split("\n\n").flat_map(entities).filter_map(named).collect()
        });
        &ALL
    }

    /// The text of the function `@f{index}`.
    pub fn function(self, index: usize, genome: &Genome) -> String {
        Builder::new(format!("f{index}"), genome.clone(), self).function()
    }

    /// A module with a function for each genome, from `@f0` on, and after them their callees.
    pub fn module(self, genomes: &[Genome]) -> String {
        let functions: String =
            genomes.iter().enumerate().map(|(index, genome)| self.function(index, genome)).collect();
        let (Target { layout, traits, .. }, census, bits) = (self, census(), 8 * self.pointer_size);
        let mask = format!("declare ptr @llvm.ptrmask.p0.i{bits}(ptr, i{bits})");
        format!("target datalayout = \"{layout}\"\n{traits}\n{functions}{census}\n{mask}\n\n{SURROUNDINGS}")
    }
}

/// A callee that names many globals.
fn census() -> String {
    let globals: String = (0..CENSUS).map(|index| format!("@tally{index} = global i8 0\n")).collect();
    let load = |index| format!("  %t{index} = load i8, ptr @tally{index}, align 1\n");
    format!(
        "\n{globals}\ndefine dso_local i32 @census() {{\n{}  ret i32 0\n}}\n",
        (0..CENSUS).map(load).collect::<String>()
    )
}
