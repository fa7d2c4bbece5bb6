//! One command of clang's driver, and how a compiling one splits into a front end and a back end.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fmt, fs};

use bstr::{ByteSlice, ByteVec};
use miette::{IntoDiagnostic, Result, WrapErr, bail};
use serde_json::json;

use super::side_files::{self, SideFile};
use crate::cli::cleanup;
use crate::cli::files::is_standard_stream;

/// The actions of `clang -cc1` that generate code.
const ACTIONS: [&str; 4] = ["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"];

const NO_PASSES: &str = "-disable-llvm-passes";

/// The flags that add something to a module each time it goes through clang: those for the first job alone, and those
/// for the last. One without `=` has its value in the next word.
const AT_THE_START: [&str; 2] = ["-mlink-bitcode-file", "-mlink-builtin-bitcode"];
const AT_THE_END: [&str; 2] = ["-fembed-bitcode=", "-fembed-offload-object="];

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

    /// Takes the flags that hornopt gave the driver out of the command line that `-frecord-command-line` and
    /// `-grecord-command-line` put in the output.
    pub fn without_recorded(mut self, own_flags: &str) -> Self {
        for index in 1..self.0.len() {
            if self.0[index - 1] == "-record-command-line" || self.0[index - 1] == "-dwarf-debug-flags" {
                let recorded = self.0[index].as_encoded_bytes().replacen(format!(" {own_flags}"), "", 1);
                self.0[index] = recorded.to_os_str_lossy().into_owned();
            }
        }
        self
    }

    pub fn output(&self) -> Option<&Path> {
        self.0.windows(2).rfind(|pair| pair[0] == "-o").map(|pair| Path::new(&pair[1]))
    }

    /// The words, and the values after a `=`, that may name a file.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let words = self.0.iter().map(|word| word.as_encoded_bytes());
        let values = words.filter_map(|word| match word {
            [b'-', _, ..] => Some(word.split_once_str("=")?.1),
            _ => Some(word),
        });
        values.filter_map(|value| value.to_path().ok())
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
        self.run_with(Stdio::inherit())
    }

    fn run_with(&self, stdin: Stdio) -> Result<bool> {
        let program = Path::new(&self.0[0]);
        let output = cleanup::run(Command::new(program).args(&self.0[1..]).stdin(stdin)).into_diagnostic();
        let status = output.wrap_err_with(|| format!("cannot run {}", program.display()))?.status;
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

    /// Whether `earlier` has compiled its input, as with `-save-temps` and `-fembed-bitcode`.
    pub fn continues(&self, earlier: &Job) -> bool {
        earlier.compilation().is_some() && earlier.output() == Some(self.source)
    }

    /// Writes unoptimised IR to `output`, and any dependency file as the original job would.
    pub fn front_end(&self, output: &Path) -> Result<bool> {
        let mut flags = self.flags_for(Some(("-emit-llvm", output)), &AT_THE_END);
        flags.extend([NO_PASSES, "-disable-O0-optnone", "-x"].map(OsString::from));
        flags.extend([self.language.into(), self.source.into()]);
        Job(flags).run()
    }

    /// Turns `ir` into what the original job would have written. Returns whether it succeeded.
    pub fn back_end(&self, ir: &Path, llvm_passes: bool, scratch: &Path) -> Result<bool> {
        let mut last = self.flags_for(None, &AT_THE_START);
        if llvm_passes || last.iter().any(|word| word == NO_PASSES) {
            return self.run_on_ir(last, ir, scratch);
        }
        last.push(NO_PASSES.into());
        if self.action == "-emit-llvm" {
            return self.run_on_ir(last, ir, scratch);
        }
        // The passes of -O0 optimise nothing, but always_inline, coroutines, sanitizers and profiling need them.
        let lowered = scratch.join("lowered.bc");
        let mut lowering =
            self.flags_for(Some(("-emit-llvm-bc", &lowered)), &[&AT_THE_START[..], &AT_THE_END].concat());
        lowering.push("-O0".into());
        Ok(self.run_on_ir(lowering, ir, scratch)? && self.run_on_ir(last, &lowered, scratch)?)
    }

    /// The original flags without those that start like one of `dropped`, and perhaps with another action and output.
    fn flags_for(&self, instead: Option<(&str, &Path)>, dropped: &[&str]) -> Vec<OsString> {
        let (mut flags, mut words) = (Vec::new(), self.flags.iter());
        while let Some(word) = words.next() {
            match dropped.iter().find(|flag| word.as_encoded_bytes().starts_with(flag.as_bytes())) {
                Some(flag) if flag.ends_with('=') => {}
                Some(_) => _ = words.next(),
                None if instead.is_some() && ACTIONS.iter().any(|action| word == action) => {}
                None => flags.push(word.clone()),
            }
        }
        flags.extend(instead.into_iter().flat_map(|(action, output)| [action.into(), "-o".into(), output.into()]));
        flags
    }

    /// LLVM names a module after its file, and that name shows in sanitizers' reports, `-fstack-usage` and elsewhere.
    /// So clang is shown `ir` under the name of the source.
    fn run_on_ir(&self, mut flags: Vec<OsString>, ir: &Path, scratch: &Path) -> Result<bool> {
        flags.retain(|word| word != "-v");
        let side_files = side_files::redirect(&mut flags, scratch);
        let overlay = scratch.join("overlay.json");
        let name = std::path::absolute(self.source).into_diagnostic()?;
        let root = json!({ "type": "file", "name": name.to_str(), "external-contents": ir.to_str() });
        let text = json!({ "version": 0, "use-external-names": false, "roots": [root] }).to_string();
        let has_name =
            ir != self.source && name.to_str().and(ir.to_str()).is_some() && !is_standard_stream(self.source);
        if has_name {
            fs::write(&overlay, text)
                .into_diagnostic()
                .wrap_err_with(|| format!("cannot write {}", overlay.display()))?;
            flags.extend(["-ivfsoverlay".into(), overlay.into()]);
        }
        flags.extend(["-x".into(), "ir".into()]);
        let succeeded = if is_standard_stream(self.source) {
            flags.push("-".into());
            Job(flags).run_with(fs::File::open(ir).into_diagnostic()?.into())?
        } else {
            flags.push(if has_name { self.source } else { ir }.into());
            Job(flags).run()?
        };
        side_files.iter().try_for_each(SideFile::merge)?;
        Ok(succeeded)
    }
}
