//! Where `hornopt cc` puts remarks. A build runs many commands with the same `--remarks`, so each object or program
//! gets a file of its own too.

use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;
use miette::Result;

use super::job::Job;
use crate::cli::identity::{Identity, STDIN, STDOUT};
use crate::cli::optimize::OptimizeOptions;
use crate::cli::{WrongUsage, files, identity};

/// `opt-viewer` looks for files that end like this.
const ENDING: &str = ".opt.yaml";

pub struct Remarks<'a> {
    /// The value of `--remarks`.
    place: &'a Path,
    jobs: &'a [Job],
    texts: IndexMap<PathBuf, Vec<u8>>,
}

impl<'a> Remarks<'a> {
    /// Fails if a file of remarks is one that a job reads or writes.
    pub fn plan(place: &'a Path, jobs: &'a [Job], options: &OptimizeOptions) -> Result<Self> {
        let remarks = Self { place, jobs, texts: IndexMap::new() };
        for index in (0..jobs.len()).filter(|&index| jobs[index].compilation().is_some()) {
            for path in remarks.files_of(index) {
                options.spare_rules(&path)?;
                let Some(own) = Identity::of(&path, STDOUT) else { continue };
                let is_same =
                    |other: &&Path| [STDIN, STDOUT].iter().any(|&it| Identity::of(other, it).as_ref() == Some(&own));
                if let Some(other) = jobs.iter().flat_map(Job::paths).find(is_same) {
                    let (path, other) = (path.display(), other.display());
                    return Err(WrongUsage::Overwrites(format!(
                        "the remarks in {path} would overwrite clang's {other}"
                    ))
                    .into());
                }
            }
        }
        Ok(remarks)
    }

    /// The files that get the remarks of a compiling job.
    fn files_of(&self, index: usize) -> Vec<PathBuf> {
        let product = self.product(index).map(|product| {
            let mut name = product.as_os_str().to_owned();
            name.push(ENDING);
            PathBuf::from(name)
        });
        if !self.place.is_dir() && !self.place.as_os_str().as_encoded_bytes().ends_with(b"/") {
            let is_another = |own: &PathBuf| Identity::of(own, STDOUT) != Identity::of(self.place, STDOUT);
            return product.filter(is_another).into_iter().chain([self.place.to_owned()]).collect();
        }
        // Objects in different folders may have one name.
        let whole = identity::destination(&product.unwrap_or_else(|| format!("stdout{ENDING}").into()));
        vec![
            self.place
                .join(whole.components().filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>()),
        ]
    }

    /// The object or program that a job's output ends up in, unless that is a stream or a device.
    fn product(&self, index: usize) -> Option<&'a Path> {
        let mut product = self.jobs[index].output()?;
        for job in &self.jobs[index + 1..] {
            if job.paths().any(|path| path == product) {
                product = job.output().unwrap_or(product);
            }
        }
        let is_file = !product.exists() || product.is_file() && identity::open_stream(product).is_none();
        (is_file && !files::is_standard_stream(product)).then_some(product)
    }

    pub fn add(&mut self, index: usize, text: &[u8]) {
        for path in self.files_of(index) {
            self.texts.entry(path).or_default().extend(text);
        }
    }

    pub fn write(self) -> Result<()> {
        for (path, text) in self.texts {
            if path == self.place {
                files::write(&path, |out| out.write_all(&text))?;
            } else {
                files::write_with_folders(&path, &text)?;
            }
        }
        Ok(())
    }
}
