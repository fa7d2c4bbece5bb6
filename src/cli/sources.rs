//! The source files that debug info names, each read once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::files::read_text;
use crate::explain::SourcePlace;

#[derive(Default)]
pub struct SourceFiles(Mutex<HashMap<PathBuf, Vec<String>>>);

impl SourceFiles {
    /// The text of a line. Its file is looked for where it was compiled, and then beside the IR in `input`.
    pub fn line(&self, input: &str, place: &SourcePlace) -> Option<String> {
        let paths = [Path::new(&place.directory).join(&place.file), Path::new(input).parent()?.join(&place.file)];
        let read = |path: &PathBuf| read_text(path).unwrap_or_default().lines().map(str::to_owned).collect();
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let lines = files.entry(paths.into_iter().find(|path| path.is_file())?).or_insert_with_key(read);
        lines.get(place.line.checked_sub(1)?).cloned()
    }
}
