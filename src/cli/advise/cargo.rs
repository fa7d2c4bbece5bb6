//! Asks Cargo for the libraries and programs of a project.

use std::path::{Path, PathBuf};
use std::process::Command;

use miette::{IntoDiagnostic, Result, bail, miette};
use serde::Deserialize;

use super::unit::{Unit, run};

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    workspace_default_members: Vec<String>,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    #[serde(default, rename = "required-features")]
    required_features: Vec<String>,
}

/// A command of Cargo, run where the project's own settings are found.
pub fn command(verb: &str, manifest: &Path) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(manifest.with_file_name("")).args([verb, "--quiet", "--manifest-path"]).arg(manifest);
    cargo
}

/// What `cargo build` would build for the manifest at `path`, or in that folder or one above it.
pub fn targets(path: &Path) -> Result<Vec<Unit>> {
    let start = std::fs::canonicalize(path).map_err(|error| miette!("cannot read {}: {error}", path.display()))?;
    let manifest = start.ancestors().map(|folder| folder.join("Cargo.toml")).find(|manifest| manifest.is_file());
    let manifest = manifest.ok_or_else(|| miette!("there is no Cargo.toml in {} or above it", start.display()))?;
    let metadata = run(command("metadata", &manifest).args(["--no-deps", "--format-version=1"]))?;
    let metadata = metadata.map_err(|errors| miette!("Cargo cannot read {}:\n{errors}", manifest.display()))?;
    let workspace: Workspace = serde_json::from_slice(&metadata).into_diagnostic()?;
    // A folder of its own leaves the user's builds as they are.
    let (target_folder, mut units) = (workspace.target_directory.join("hornopt"), Vec::new());
    for package in workspace.packages.iter().filter(|it| workspace.workspace_default_members.contains(&it.id)) {
        for target in package.targets.iter().filter(|target| target.required_features.is_empty()) {
            let words = match target.kind.first().map(String::as_str) {
                Some("bin") => vec!["--bin".to_owned(), target.name.clone()],
                Some(kind) if kind.ends_with("lib") => vec!["--lib".to_owned()],
                _ => continue,
            };
            units.push(Unit::Cargo {
                manifest: package.manifest_path.clone(),
                words,
                target_folder: target_folder.clone(),
            });
        }
    }
    if units.is_empty() {
        bail!("{} has no library or program", manifest.display());
    }
    Ok(units)
}
