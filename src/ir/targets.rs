//! The data layouts of well-known targets, for input that has a triple but no layout.

use super::DataLayout;

const X86_SPACES: &str = "p270:32:32-p271:32:32-p272:64:64";

impl DataLayout {
    /// Whether LLVM 22 adds `i128:128` to this layout string as it reads it, while older versions do not.
    pub(crate) fn is_outdated(layout: &str, triple: &str) -> bool {
        let families =
            ["x86_64", "amd64", "i386", "i486", "i586", "i686", "sparc", "mips64", "powerpc64", "ppc64", "wasm"];
        !layout.contains("i128:") && families.iter().any(|family| triple.starts_with(family))
    }

    /// The layout that LLVM 22 gives a target triple, if it is one of those known here.
    pub fn of_target(triple: &str) -> Option<Self> {
        let architecture = triple.split('-').next()?;
        let has = |word: &str| triple.contains(word);
        let elf = has("linux") && !has("android");
        let text = match architecture {
            // These run with narrower pointers than their architecture suggests.
            _ if has("x32") || has("ilp32") || has("nacl") => return None,
            "x86_64" | "amd64" => format!("e-{X86_SPACES}-i64:64-i128:128-f80:128-n8:16:32:64"),
            "i386" | "i486" | "i586" | "i686" if elf => {
                format!("e-p:32:32-{X86_SPACES}-i128:128-f64:32:64-f80:32-n8:16:32")
            }
            "aarch64" | "arm64" if has("apple") || has("windows") => format!("e-{X86_SPACES}-i64:64-i128:128-n32:64"),
            "aarch64" | "arm64" => format!("e-{X86_SPACES}-i8:8:32-i16:16:32-i64:64-i128:128-n32:64"),
            "riscv64" | "powerpc64le" => "e-i64:64-i128:128-n32:64".to_owned(),
            "riscv32" => "e-p:32:32-i64:64-n32".to_owned(),
            "wasm32" if !has("emscripten") => "e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-ni:1:10:20".to_owned(),
            _ => return None,
        };
        Self::parse(&text).ok()
    }
}
