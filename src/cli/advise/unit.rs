//! One thing to compile, and how to get its optimised IR with debug info.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use miette::{Result, bail, miette};

use crate::cli::cc::Clang;
use crate::cli::{cleanup, files};
use crate::ir::Module;

/// What a folder is searched for.
pub const EXTENSIONS: &[&str] = &["ll", "bc", "c", "cc", "cpp", "cxx"];

/// Flags that would write other files, or put the optimiser off until the link.
const DROPPED: &[&str] = &["-c", "-S", "-E", "-M", "-MM", "-MD", "-MMD", "-MP", "-Werror", "--coverage", "-pipe"];
const DROPPED_WITH_VALUE: &[&str] = &["-o", "-MF", "-MT", "-MQ", "-MJ"];
const DROPPED_STARTS: &[&str] =
    &["-flto", "-save-temps", "-Werror=", "-Wp,-M", "-gsplit-dwarf", "-ftime-trace", "-MF", "-MT"];

/// What the command line adds to every compilation.
pub struct Build<'a> {
    pub flags: &'a [OsString],
    pub profile: Option<PathBuf>,
}

pub enum Unit {
    Ir(PathBuf),
    /// The words have the file among them, and are meant for `folder`.
    Clang {
        file: PathBuf,
        folder: PathBuf,
        words: Vec<OsString>,
        listed_in: Option<PathBuf>,
    },
    Rust(PathBuf),
    /// The words choose one target of the package.
    Cargo {
        manifest: PathBuf,
        words: Vec<String>,
        target_folder: PathBuf,
    },
}

impl Unit {
    pub fn of_file(file: PathBuf) -> Unit {
        match file.extension().and_then(|extension| extension.to_str()) {
            None | Some("ll" | "bc") => Unit::Ir(file),
            Some("rs") => Unit::Rust(file),
            _ => Unit::Clang { words: vec![file.clone().into()], file, folder: ".".into(), listed_in: None },
        }
    }

    pub fn name(&self) -> String {
        match self {
            Unit::Ir(file) | Unit::Clang { file, .. } | Unit::Rust(file) => file.display().to_string(),
            Unit::Cargo { manifest, words, .. } => format!("{} {}", manifest.display(), words.join(" ")),
        }
    }

    /// Why IR that the user made may give poor advice.
    pub fn shortcoming(&self, module: &Module) -> Option<String> {
        let is_bare = matches!(self, Unit::Ir(_)) && module.context.named_metadata("llvm.dbg.cu").next().is_none();
        is_bare
            .then(|| format!("{} has no debug info, so the advice names its IR; compile it with `-O2 -g`", self.name()))
    }

    pub fn module(&self, build: &Build) -> Result<Module> {
        let scratch = files::scratch_folder()?;
        let output = scratch.path().join("unit.ll");
        let for_rustc = || {
            let profile = build.profile.iter().map(|path| format!("-Cprofile-use={}", path.display()));
            // One unit of code gives one file of IR.
            let own = [
                "-Cdebuginfo=2".to_owned(),
                "-Ccodegen-units=1".to_owned(),
                format!("--emit=llvm-ir={}", output.display()),
            ];
            profile.chain(own)
        };
        match self {
            Unit::Ir(file) => return files::read_module(file),
            Unit::Clang { file, folder, words, listed_in } => {
                if let Some(database) = listed_in.as_ref().filter(|_| !file.is_file() || !folder.is_dir()) {
                    let (gone, help) =
                        (if file.is_file() { folder } else { file }, "run the build system again, to write it anew");
                    bail!(
                        help = help,
                        "{} is stale: it lists {}, which does not exist",
                        database.display(),
                        gone.display()
                    );
                }
                self.run_clang(folder, words, build, &output)?;
            }
            Unit::Rust(file) => {
                let text = files::bytes(file)?;
                let is_program = memchr::memmem::find(&text, b"fn main(").is_some();
                let has = |flag: &str| build.flags.iter().any(|word| word.to_string_lossy().starts_with(flag));
                let defaults = [
                    ("--crate-type", if is_program { "bin" } else { "lib" }),
                    ("--edition", "2021"),
                    ("--crate-name", "advised"),
                ];
                let defaults =
                    defaults.into_iter().filter(|(flag, _)| !has(flag)).flat_map(|(flag, value)| [flag, value]);
                let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
                rustc.args(["-O", "--cap-lints=allow"]).args(defaults).arg(file).args(build.flags).args(for_rustc());
                self.require(run(rustc.arg("--out-dir").arg(scratch.path()))?)?;
            }
            Unit::Cargo { manifest, words, target_folder } => {
                let mut cargo = super::cargo::command("rustc", manifest);
                let has_profile =
                    build.flags.iter().any(|it| it == "--release" || it.to_string_lossy().starts_with("--profile"));
                cargo.args((!has_profile).then_some("--release")).args(words).arg("--target-dir").arg(target_folder);
                // With LTO, rustc would leave most of the optimising to the link.
                cargo.env("CARGO_PROFILE_RELEASE_LTO", "false").args(build.flags).arg("--").args(for_rustc());
                self.require(run(&mut cargo)?)?;
            }
        }
        let text = std::fs::read(&output).map_err(|_| miette!("compiling {} gave no IR", self.name()))?;
        Ok(crate::text::read(&format!("the IR of {}", self.name()), text)?)
    }

    fn run_clang(&self, folder: &Path, words: &[OsString], build: &Build, output: &Path) -> Result<()> {
        let (clang, mut kept) = (Clang::find()?, Vec::new());
        let mut words = words.iter().chain(build.flags);
        while let Some(word) = words.next() {
            match &*word.to_string_lossy() {
                flag if DROPPED_WITH_VALUE.contains(&flag) => _ = words.next(),
                flag if DROPPED.contains(&flag) || DROPPED_STARTS.iter().any(|start| flag.starts_with(start)) => {}
                _ => kept.push(word.clone()),
            }
        }
        // Nobody ships a build without optimisation.
        let level = kept.iter().rfind(|word| word.to_string_lossy().starts_with("-O"));
        kept.extend(level.is_none_or(|level| level == "-O0").then(|| "-O2".into()));
        kept.extend(build.profile.iter().map(|path| format!("-fprofile-use={}", path.display()).into()));
        let own = ["-g", "-fstandalone-debug", "-w", "-S", "-emit-llvm", "-o"];
        let compile = |words: &[OsString]| run(clang.command().current_dir(folder).args(words).args(own).arg(output));
        let Err(errors) = compile(&kept)? else { return Ok(()) };
        // A project that is built with GCC has flags that clang does not know.
        let given = kept.len();
        let is_unknown =
            |word: &OsString, line: &str| line.contains("unknown argument") && line.split('\'').nth(1) == word.to_str();
        kept.retain(|word| build.flags.contains(word) || !errors.lines().any(|line| is_unknown(word, line)));
        self.require(if kept.len() < given { compile(&kept)? } else { Err(errors) })
    }

    fn require(&self, outcome: Result<Vec<u8>, String>) -> Result<()> {
        outcome.map(drop).map_err(|errors| miette!("cannot compile {}:\n{errors}", self.name()))
    }
}

/// What a program prints on stdout, or if it fails, on stderr.
pub fn run(command: &mut Command) -> Result<Result<Vec<u8>, String>> {
    let output = cleanup::capture(command);
    let help = "install it, or put it on PATH";
    let output =
        output.map_err(|error| miette!(help = help, "cannot run {}: {error}", command.get_program().display()))?;
    Ok(if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(String::from_utf8_lossy(&output.stderr).trim().to_owned())
    })
}
