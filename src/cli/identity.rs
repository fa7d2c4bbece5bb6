//! Tells which file a path leads to, so that no output overwrites an input or another output.

use std::fs::{self, File};
use std::iter::successors;
use std::path::{Path, PathBuf};

use super::files::is_standard_stream;

/// As in Linux.
const MOST_LINKS: usize = 40;

pub const STDIN: i32 = 0;
pub const STDOUT: i32 = 1;
pub const STDERR: i32 = 2;

/// What is the same for every name of one file. A device has none, since it can take any number of outputs.
#[derive(PartialEq)]
pub enum Identity {
    /// A device number and an inode.
    Node(u64, u64),
    Path(PathBuf),
}

impl Identity {
    /// `-` stands for the descriptor `standard`.
    pub fn of(path: &Path, standard: i32) -> Option<Self> {
        if is_standard_stream(path) {
            return Self::of_descriptor(standard);
        }
        match fs::metadata(path) {
            #[cfg(unix)]
            Ok(metadata) => Self::of_node(&metadata),
            _ => Some(Self::Path(destination(path))),
        }
    }

    #[cfg(unix)]
    pub fn of_descriptor(number: i32) -> Option<Self> {
        Self::of_node(&duplicate(number)?.metadata().ok()?)
    }

    #[cfg(not(unix))]
    pub fn of_descriptor(_: i32) -> Option<Self> {
        None
    }

    #[cfg(unix)]
    fn of_node(metadata: &fs::Metadata) -> Option<Self> {
        use std::os::unix::fs::{FileTypeExt, MetadataExt};
        (!metadata.file_type().is_char_device()).then(|| Self::Node(metadata.dev(), metadata.ino()))
    }
}

/// Whether `input` is a regular file that stdout is redirected to. A socket may well be both.
pub fn is_overwritten_by_stdout(input: &Path) -> bool {
    let is_file = duplicate(STDOUT).and_then(|file| file.metadata().ok()).is_some_and(|metadata| metadata.is_file());
    is_file && Identity::of(input, STDIN) == Identity::of_descriptor(STDOUT)
}

/// `path`, and then each path that a link leads to, all with their folders resolved.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let resolved = |path: PathBuf| {
        let within = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
        let ends_in_slash = path.as_os_str().as_encoded_bytes().ends_with(b"/");
        within().filter(|_| !ends_in_slash).unwrap_or(path)
    };
    let first = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let next = move |link: &PathBuf| Some(resolved(link.parent()?.join(fs::read_link(link).ok()?)));
    successors(Some(resolved(first)), next).take(MOST_LINKS)
}

/// The file that writing to `path` makes or changes.
pub fn destination(path: &Path) -> PathBuf {
    links(path).last().unwrap_or_default()
}

/// The open file of this process that `path` leads to, as `/dev/stdout` and `/dev/fd/3` do. Others write to it too, so
/// it must be written where they have left off, and not be opened again or replaced.
pub fn open_stream(path: &Path) -> Option<File> {
    let own = Identity::of(path, STDOUT).filter(|_| path.exists())?;
    let descriptors = fs::canonicalize("/dev/fd").ok();
    let named = links(path).find(|link| link.parent() == descriptors.as_deref());
    let number = named.and_then(|link| link.file_name()?.to_str()?.parse().ok());
    let is_same = |&number: &i32| Identity::of_descriptor(number).is_some_and(|stream| stream == own);
    duplicate(number.into_iter().chain([STDOUT, STDERR]).find(is_same)?)
}

#[cfg(unix)]
fn duplicate(number: i32) -> Option<File> {
    use std::os::fd::FromRawFd;
    // SAFETY: the call fails if the descriptor is not open, and otherwise makes one that nothing else owns.
    unsafe {
        let copy = libc::fcntl(number, libc::F_DUPFD_CLOEXEC, 0);
        (copy >= 0).then(|| File::from_raw_fd(copy))
    }
}

#[cfg(not(unix))]
fn duplicate(_: i32) -> Option<File> {
    None
}
