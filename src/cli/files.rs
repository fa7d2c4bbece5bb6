//! Finds and reads files, and writes results without ever leaving half a file.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use miette::{IntoDiagnostic, Result, WrapErr, bail, miette};
use tempfile::{NamedTempFile, TempDir};

use super::{WrongUsage, cleanup, identity, tell};
use crate::ir::{Module, printable_lines};
use crate::text::ir_text;

/// Bitcode begins with one of these, the second when it has a wrapper.
const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

/// The versions of LLVM whose text hornopt gives back in the same dialect.
pub const LLVM_VERSIONS: std::ops::RangeInclusive<u32> = 15..=22;

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads IR text or bitcode from a file, or from stdin for `-`.
pub fn read_module(path: &Path) -> Result<Module> {
    if identity::is_overwritten_by_stdout(path) {
        return Err(WrongUsage::Overwrites(format!("stdout is redirected to the input, {}", path.display())).into());
    }
    let (name, bytes) = if is_standard_stream(path) {
        let mut bytes = Vec::new();
        ("<stdin>".to_owned(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path.display().to_string(), fs::read(path))
    };
    let mut bytes = bytes.into_diagnostic().wrap_err_with(|| format!("cannot read {name}"))?;
    if BITCODE_MAGIC.iter().any(|magic| bytes.starts_with(magic)) {
        bytes = disassemble(&name, &bytes)?;
    }
    Ok(crate::text::read(&name, bytes)?)
}

/// The text of a file that a person may have saved: without a byte-order mark, and with stand-ins for stray bytes.
pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(path)?).trim_start_matches('\u{feff}').to_owned())
}

/// The same, with an error that names the file.
pub fn text(path: &Path) -> Result<String> {
    read_text(path).into_diagnostic().wrap_err_with(|| format!("cannot read {}", path.display()))
}

/// The bytes of a file, with an error that names it.
pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).into_diagnostic().wrap_err_with(|| format!("cannot read {}", path.display()))
}

/// A folder that goes when it is dropped, or when a signal ends hornopt.
pub fn scratch_folder() -> Result<TempDir> {
    cleanup::temporary(tempfile::tempdir).into_diagnostic().wrap_err("cannot make a temporary folder")
}

/// The newest of `TOOL-22` to `TOOL-15` on PATH, or else plain `TOOL`.
pub fn find_llvm_tool(tool: &str) -> Option<PathBuf> {
    let versioned = LLVM_VERSIONS.rev().map(|version| format!("{tool}-{version}"));
    versioned.chain([tool.to_owned()]).find_map(|name| which::which(name).ok())
}

fn disassemble(name: &str, bitcode: &[u8]) -> Result<Vec<u8>> {
    let tool = find_llvm_tool("llvm-dis").ok_or_else(|| {
        let help = format!("install LLVM, or run `llvm-dis {name}` where it is installed and pass the .ll file");
        miette!(help = help, "{name} is LLVM bitcode, and there is no llvm-dis on PATH to turn it into text")
    })?;
    let output = tempfile::tempfile().and_then(|mut file| {
        file.write_all(bitcode)?;
        file.rewind()?;
        cleanup::run(Command::new(&tool).stdin(file).stdout(Stdio::piped()).stderr(Stdio::piped()))
    });
    let output = output.into_diagnostic().wrap_err_with(|| format!("cannot run {}", tool.display()))?;
    if !output.status.success() {
        bail!("cannot read the bitcode in {name}: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(output.stdout)
}

/// Prints text that has no colour. A reader that has had enough is no error.
pub fn print(bytes: &[u8]) -> Result<()> {
    write(Path::new("-"), |out| out.write_all(printable_lines(&ir_text(bytes)).as_bytes()))
}

/// Prints text that may have colour, without it unless stdout wants it. Returns whether anyone is still reading.
pub fn show(text: &str) -> Result<bool> {
    let has_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let text = text.replace("\r\n", "\n");
    let output = stage(Path::new("-"), |out| {
        let mut parts = text.split('\x1b');
        out.write_all(printable_lines(parts.next().unwrap_or_default()).as_bytes())?;
        for part in parts {
            let (escape, rest) = match part.split_at_checked(colour_length(part)) {
                Some((colour, rest)) if !colour.is_empty() => {
                    (if has_colour { ["\x1b", colour] } else { ["", ""] }, rest)
                }
                _ => (["\\1B", ""], part),
            };
            [escape[0], escape[1], &printable_lines(rest)].iter().try_for_each(|it| out.write_all(it.as_bytes()))?;
        }
        Ok(())
    })?;
    Ok(!output.is_unread)
}

/// How much of the text after an escape character sets a colour, as `[1;31m` does.
fn colour_length(text: &str) -> usize {
    let after_numbers =
        text.strip_prefix('[').map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';'));
    after_numbers.and_then(|rest| rest.strip_prefix('m')).map_or(0, |rest| text.len() - rest.len())
}

/// Writes to a file, or to stdout for `-`.
pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    stage(path, contents)?.commit()
}

/// Writes a file, and first makes the folders that it is in.
pub fn write_with_folders(path: &Path, bytes: &[u8]) -> Result<()> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.into_diagnostic().wrap_err_with(|| format!("cannot write {}", path.display()))?;
    write(path, |out| out.write_all(bytes))
}

/// An output that has been written, but has not yet replaced its file.
pub struct Staged {
    name: String,
    /// The temporary file and its destination. A stream, a pipe or a device has none, and is written directly.
    replacement: Option<(NamedTempFile, PathBuf)>,
    /// The reader has had enough.
    is_unread: bool,
}

pub fn stage(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Staged> {
    let fill = |out: &mut dyn Write| {
        // Smaller than the buffer of the IR writer, whose blocks then pass through without a copy.
        let mut buffered = io::BufWriter::with_capacity(1 << 15, out);
        contents(&mut buffered).and_then(|()| buffered.flush())
    };
    let (name, written) = if is_standard_stream(path) {
        ("to stdout".to_owned(), fill(&mut io::stdout().lock()).map(|()| None))
    } else {
        (path.display().to_string(), fill_replacement(path, fill))
    };
    match written {
        Ok(replacement) => Ok(Staged { name, replacement, is_unread: false }),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(Staged { name, replacement: None, is_unread: true }),
        Err(error) => Err(error).into_diagnostic().wrap_err(format!("cannot write {name}")),
    }
}

impl Staged {
    pub fn commit(self) -> Result<()> {
        let Some((file, target)) = self.replacement else { return Ok(()) };
        file.persist(target).map(drop).into_diagnostic().wrap_err_with(|| format!("cannot write {}", self.name))
    }
}

fn fill_replacement(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    if let Some(mut stream) = identity::open_stream(path) {
        return fill(&mut stream).map(|()| None);
    }
    let existing = match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return fill(&mut fs::File::create(path)?).map(|()| None),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        other => other.ok(),
    };
    let target = identity::destination(path);
    let folder = target.parent().unwrap_or(&target);
    // Made by hand, so that it gets the usual permissions and not a temporary file's private ones.
    let make = || tempfile::Builder::new().prefix(".hornopt").make_in(folder, |path| fs::File::create_new(path));
    let mut file = cleanup::temporary(make)?;
    if let Some(metadata) = existing {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    fill(file.as_file_mut())?;
    Ok(Some((file, target)))
}

/// The files with one of `extensions` in a folder and those below it, by name. Hidden ones are left out. Links are
/// followed, and a folder that several lead to is read once.
pub fn under(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut seen = HashSet::new();
    let is_wanted = |entry: &walkdir::DirEntry| {
        (entry.depth() == 0 || !is_hidden(entry.path()))
            && (!entry.file_type().is_dir() || fs::canonicalize(entry.path()).map_or(true, |path| seen.insert(path)))
    };
    let has_extension = |path: &Path| extensions.iter().any(|wanted| path.extension() == Some(wanted.as_ref()));
    let mut paths = Vec::new();
    for entry in
        walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted)
    {
        let error = match entry {
            Ok(entry) => {
                paths.extend((!entry.file_type().is_dir() && has_extension(entry.path())).then(|| entry.into_path()));
                continue;
            }
            Err(error) => error,
        };
        let path = error.path().unwrap_or(folder);
        let cause = error.io_error().map_or(error.to_string(), io::Error::to_string);
        match path {
            _ if error.depth() > 0 && is_hidden(path) || error.loop_ancestor().is_some() => {}
            // Reading it will fail, and say why.
            _ if error.depth() > 0 && path.is_symlink() && has_extension(path) => paths.push(path.to_owned()),
            _ if error.depth() > 0 && path.is_symlink() => {
                tell(format_args!("warning: cannot follow the link {}: {cause}", path.display()));
            }
            _ => bail!("cannot read {}: {cause}", path.display()),
        }
    }
    Ok(paths)
}

/// `path` itself, or for a folder the files below it that have one of `extensions`. There must be some.
pub fn expanded(path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    if !path.is_dir() || is_standard_stream(path) {
        return Ok(vec![path.to_owned()]);
    }
    let found = under(path, extensions)?;
    if found.is_empty() {
        bail!("there are no .{} files in {}", extensions.join(" or ."), path.display());
    }
    Ok(found)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
