//! Reads modules from files or stdin, and writes results without ever leaving half a file.

use std::fs;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use miette::{IntoDiagnostic, Result, WrapErr, bail, miette};

use crate::ir::Module;

/// Bitcode begins with one of these, the second when it has a wrapper.
const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

/// The versions of LLVM whose text hornopt gives back in the same dialect.
pub const LLVM_VERSIONS: std::ops::RangeInclusive<u32> = 15..=22;

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads IR text or bitcode from a file, or from stdin for `-`.
pub fn read_module(path: &Path) -> Result<Module> {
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
        Command::new(&tool).stdin(file).output()
    });
    let output = output.into_diagnostic().wrap_err_with(|| format!("cannot run {}", tool.display()))?;
    if !output.status.success() {
        bail!("cannot read the bitcode in {name}: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(output.stdout)
}

/// Writes to stdout. A reader that has had enough is no error.
pub fn print(bytes: &[u8]) -> Result<()> {
    write(Path::new("-"), |out| out.write_all(bytes))
}

/// Prints text that may have colour, without it unless stdout wants it. Returns whether anyone is still reading.
pub fn show(text: &str) -> Result<bool> {
    let has_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let plain = (!has_colour && text.contains('\x1b')).then(|| anstream::adapter::strip_str(text).to_string());
    deliver(Path::new("-"), |out| out.write_all(plain.as_deref().unwrap_or(text).as_bytes()))
}

/// Writes to a file, or to stdout for `-`.
pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    deliver(path, contents).map(drop)
}

/// Returns whether the reader took it all.
fn deliver(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool> {
    let fill = |out: &mut dyn Write| {
        let mut buffered = io::BufWriter::with_capacity(1 << 16, out);
        contents(&mut buffered).and_then(|()| buffered.flush())
    };
    let (name, written) = if is_standard_stream(path) {
        ("to stdout".to_owned(), fill(&mut io::stdout().lock()))
    } else {
        (path.display().to_string(), replace(path, fill))
    };
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        other => other.map(|()| true).into_diagnostic().wrap_err_with(|| format!("cannot write {name}")),
    }
}

/// Renames a finished file into place. A device or a pipe cannot be replaced, and is written directly.
fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    let is_dangling_link = existing.is_none() && path.is_symlink();
    if is_dangling_link || existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return fill(&mut fs::File::create(path)?);
    }
    let target = if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(&target);
    // Made by hand, so that it gets the usual permissions and not a temporary file's private ones.
    let mut file = tempfile::Builder::new().prefix(".hornopt").make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(metadata) = existing {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    fill(file.as_file_mut())?;
    file.persist(&target)?;
    Ok(())
}

/// The files with one of `extensions` in a folder and those below it, by name. Hidden ones are left out.
pub fn under(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let walk = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let paths = walk.filter_entry(visible).map(|entry| entry.map(walkdir::DirEntry::into_path));
    let mut paths = paths.collect::<Result<Vec<_>, _>>().map_err(|error| {
        let cause = error.io_error().map_or(error.to_string(), io::Error::to_string);
        miette!("cannot read {}: {cause}", error.path().unwrap_or(folder).display())
    })?;
    paths.retain(|path| !path.is_dir() && extensions.iter().any(|wanted| path.extension() == Some(wanted.as_ref())));
    Ok(paths)
}
