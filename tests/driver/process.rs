//! Runs hornopt and LLVM's tools in temporary folders.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use libtest_mimic::{Failed, Trial};

pub const HORNOPT: &str = env!("CARGO_BIN_EXE_hornopt");

pub fn hornopt() -> Command {
    tool(HORNOPT)
}

/// A command that the caller's settings do not affect.
pub fn tool(name: &str) -> Command {
    let mut command = Command::new(name);
    command.env("NO_COLOR", "1").env_remove("HORNOPT_FLAGS").env_remove("HORNOPT_CLANG");
    command
}

/// Whether LLVM 22 is installed or required.
pub fn has_llvm() -> bool {
    static WANTED: LazyLock<bool> = LazyLock::new(|| has_tools(&["opt-22", "lli-22", "clang-22"]));
    *WANTED
}

/// Whether these programs are installed, or are required along with LLVM.
pub fn has_tools(names: &[&str]) -> bool {
    std::env::var_os("HORNOPT_REQUIRE_LLVM").is_some_and(|value| value == "1")
        || names.iter().all(|name| which::which(name).is_ok())
}

/// A test that is ignored without LLVM.
pub fn llvm_trial(name: impl Into<String>, test: impl FnOnce() -> Result<(), Failed> + Send + 'static) -> Trial {
    Trial::test(name, test).with_ignored_flag(!has_llvm())
}

/// Makes a trial of each function, with `Trial::test` or `llvm_trial`. The functions fail by panicking.
#[macro_export]
macro_rules! trials {
    ($make:path, $group:literal: $($test:ident),+ $(,)?) => {
        vec![$($make(concat!($group, "::", stringify!($test)), || {
            $test();
            Ok(())
        })),+]
    };
}

#[derive(Debug)]
pub struct Outcome {
    /// None after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn require_success(&self, what: &str) -> Result<(), String> {
        match self.status {
            Some(0) => Ok(()),
            status => Err(format!("{what} ended with status {status:?}:\n{}{}", self.stdout, self.stderr)),
        }
    }

    /// stdout, after asserting success.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn failure(&self, status: i32, text: &str) {
        assert!(self.status == Some(status) && self.stderr.contains(text), "{:?}: {}", self.status, self.stderr);
    }
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self::with(&[] as &[(&str, &str)])
    }

    pub fn with(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let folder = Self(tempfile::tempdir().expect("a temporary folder"));
        files.iter().for_each(|(name, contents)| folder.write(name, contents));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        let made = fs::create_dir_all(path.parent().expect("it is in the folder"));
        made.and_then(|()| fs::write(path, contents)).expect("the folder is writable");
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn run(&self, command: &mut Command) -> Outcome {
        let output = command.current_dir(self.0.path()).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Outcome { status: output.status.code(), stdout, stderr }
    }

    /// Runs a line of shell, in which `hornopt` is the program under test, or one that was installed in this folder.
    pub fn shell(&self, line: &str) -> Outcome {
        let own_folder = PathBuf::from(HORNOPT).with_file_name("");
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(
            [self.path("installed/bin"), own_folder].into_iter().chain(std::env::split_paths(&path)),
        );
        self.run(tool("sh").args(["-ec", line]).env("PATH", path.expect("it was split the same way")))
    }
}
