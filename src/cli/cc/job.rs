//! One command of clang's driver, and how a compiling one splits into a front end and a back end.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::Path;
use std::process::Command;

use bstr::ByteVec;
use miette::{IntoDiagnostic, Result, WrapErr, bail};

/// The actions of `clang -cc1` that generate code.
const ACTIONS: [&str; 4] = ["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"];

/// A program and its arguments.
pub struct Job(Vec<OsString>);

/// A `clang -cc1` job that generates code. It ends with `-x LANGUAGE SOURCE`.
pub struct Compilation<'a> {
    /// Everything before that ending.
    flags: &'a [OsString],
    action: &'a OsStr,
    language: &'a OsStr,
    source: &'a Path,
}

impl Job {
    /// Takes a line of `clang -###` off the front of `text`. Every word is quoted, and may hold line breaks.
    pub fn parse(text: &mut &[u8]) -> Self {
        let mut words = Vec::new();
        let mut bytes = text.iter();
        while bytes.find(|byte| b"\"\n".contains(byte)) == Some(&b'"') {
            let mut word = Vec::new();
            while let Some(byte) = bytes.next().filter(|byte| **byte != b'"') {
                word.extend(if *byte == b'\\' { bytes.next() } else { Some(byte) });
            }
            words.push(word.into_os_string().unwrap_or_default());
        }
        *text = bytes.as_slice();
        Self(words)
    }

    pub fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|word| word == flag)
    }

    pub fn library_folders(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter_map(|word| word.to_str()?.strip_prefix("-L")).map(Path::new)
    }

    pub fn compilation(&self) -> Option<Compilation<'_>> {
        let [flags @ .., dash_x, language, source] = self.0.as_slice() else { return None };
        // The last action wins, and a later one such as -fsyntax-only can come only through -Xclang.
        let action = flags.iter().rfind(|word| ACTIONS.iter().any(|action| word == action))?;
        let compilation = Compilation { flags, action, language, source: Path::new(source) };
        (self.has("-cc1") && dash_x == "-x").then_some(compilation)
    }

    /// Returns whether it succeeded. A job that fails prints its own errors.
    pub fn run(&self) -> Result<bool> {
        let program = Path::new(&self.0[0]);
        let status = Command::new(program).args(&self.0[1..]).status().into_diagnostic();
        let status = status.wrap_err_with(|| format!("cannot run {}", program.display()))?;
        if status.code().is_none() {
            bail!("{} was ended by {status}", program.display());
        }
        Ok(status.success())
    }
}

/// As `clang -v` prints it, which is how CMake learns the implicit libraries.
impl fmt::Display for Job {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().map(|word| word.to_string_lossy()).enumerate().try_for_each(|(position, word)| {
            let quoted = position == 0 || word.contains([' ', '"', '\\']);
            if quoted { write!(out, " {word:?}") } else { write!(out, " {word}") }
        })
    }
}

impl Compilation<'_> {
    pub fn source(&self) -> &Path {
        self.source
    }

    /// Writes unoptimised IR to `output`, and any dependency file as the original job would.
    pub fn front_end(&self, output: &Path) -> Job {
        let flags = ["-disable-llvm-passes", "-disable-O0-optnone"];
        self.job(Some(("-emit-llvm", output)), &flags, self.language, self.source)
    }

    /// Turns `ir` into what the original job would have written.
    pub fn back_end(&self, ir: &Path, llvm_passes: bool) -> Vec<Job> {
        let language = OsStr::new("ir");
        let last = |flags, input| self.job(None, flags, language, input);
        if llvm_passes {
            return vec![last(&[], ir)];
        }
        if self.action == "-emit-llvm" {
            return vec![last(&["-disable-llvm-passes"], ir)];
        }
        // The passes of -O0 optimise nothing, but always_inline, coroutines, sanitizers and profiling need them.
        let lowered = ir.with_extension("bc");
        let lowering = self.job(Some(("-emit-llvm-bc", &lowered)), &["-O0"], language, ir);
        vec![lowering, last(&["-disable-llvm-passes"], &lowered)]
    }

    /// The original job on another input, with more flags, and perhaps another action and output.
    fn job(&self, instead: Option<(&str, &Path)>, more: &[&str], language: &OsStr, input: &Path) -> Job {
        let mut words = self.flags.to_vec();
        if let Some((action, output)) = instead {
            words.retain(|word| !ACTIONS.iter().any(|action| word == action));
            words.extend([action.into(), "-o".into(), output.into()]);
        }
        if input != self.source {
            words.retain(|word| word != "-v");
        }
        words.extend(more.iter().map(OsString::from));
        words.extend(["-x".into(), language.into(), input.into()]);
        Job(words)
    }
}
