//! The rule set that a document belongs to: the files of its directory, with the editor's text for those that are open.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use super::positions::{path_of, uri_of};
use crate::RuleSet;
use crate::cli::files;
use crate::cli::rules::directory;
use crate::datalog::editing::Outline;
use crate::datalog::front::problem::{Problem, Source, Sources, Span};

pub struct Documents {
    /// The folder that the editor has opened.
    project: Option<PathBuf>,
    /// The text of each open document, by its URI.
    open: BTreeMap<String, String>,
    /// The files below each rule directory. A search may be slow, so none is made while the user types.
    listings: BTreeMap<PathBuf, Vec<PathBuf>>,
}

pub struct File {
    /// For a built-in file, its path in the source.
    pub uri: String,
    pub text: String,
    pub is_built_in: bool,
    outline: OnceLock<Outline>,
}

pub struct Workspace {
    pub root: Option<PathBuf>,
    pub files: Vec<File>,
    pub open: Vec<String>,
}

impl Documents {
    pub fn within(project: Option<PathBuf>) -> Documents {
        Documents { project, open: BTreeMap::new(), listings: BTreeMap::new() }
    }

    pub fn uris(&self) -> impl Iterator<Item = String> {
        self.open.keys().cloned()
    }

    pub fn set(&mut self, uri: &str, text: &str) {
        if self.open.insert(uri.to_owned(), text.to_owned()).is_none() {
            self.forget_listings();
        }
    }

    pub fn close(&mut self, uri: &str) {
        self.open.remove(uri);
    }

    pub fn forget_listings(&mut self) {
        self.listings.clear();
    }

    /// Rules that only add to the built-in ones have no stamp. Their directory reaches as far up as rule files do.
    fn root(&self, uri: &str) -> Option<PathBuf> {
        let path = path_of(uri)?;
        let folder = path.parent()?;
        let is_in_project = |above: &Path| self.project.as_ref().is_some_and(|project| above.starts_with(project));
        let above =
            folder.ancestors().skip(1).take_while(|above| is_in_project(above) && directory::has_rule_files(above));
        Some(directory::root_above(folder).or(above.last()).unwrap_or(folder).to_owned())
    }

    pub fn workspace(&mut self, uri: &str) -> Workspace {
        let root = self.root(uri);
        let is_inside =
            |other: &str| path_of(other).zip(root.as_ref()).is_some_and(|(path, root)| path.starts_with(root));
        let open = self.open.iter().filter(|(other, _)| *other == uri || is_inside(other));
        let mut files: BTreeMap<_, _> =
            open.map(|(uri, text)| (path_of(uri), File::new(uri.clone(), text.clone()))).collect();
        let open = files.values().map(|file| file.uri.clone()).collect();
        if let Some(root) = &root {
            let listing = || files::under(root, &["dl"]).unwrap_or_default();
            for path in self.listings.entry(root.clone()).or_insert_with(listing) {
                if let (false, Ok(text)) = (files.contains_key(&Some(path.clone())), files::read_text(path)) {
                    files.insert(Some(path.clone()), File::new(uri_of(path), text));
                }
            }
        }
        Workspace { root, files: files.into_values().collect(), open }
    }
}

impl File {
    pub fn new(uri: String, text: String) -> File {
        File { uri, text, is_built_in: false, outline: OnceLock::new() }
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(&self.text))
    }

    /// A URI that an editor can open. A built-in file is first copied to the user's cache.
    pub fn openable_uri(&self) -> Option<String> {
        if !self.is_built_in {
            return Some(self.uri.clone());
        }
        let cache = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        let folder = cache.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("hornopt");
        for file in BUILT_IN.iter() {
            let path = folder.join(&file.uri);
            if !fs::read(&path).is_ok_and(|old| old == file.text.as_bytes()) {
                files::write_with_folders(&path, file.text.as_bytes()).ok()?;
            }
        }
        Some(uri_of(&folder.join(&self.uri)))
    }
}

static BUILT_IN: LazyLock<Vec<File>> = LazyLock::new(|| {
    let file = |source: Source| File { is_built_in: true, ..File::new(source.name.into(), source.text.into()) };
    RuleSet::builtin_sources().files.into_iter().map(file).collect()
});

impl Workspace {
    /// Its own files, and then the built-in ones, which supply whatever it does not declare.
    pub fn all_files(&self) -> impl Iterator<Item = &File> {
        self.files.iter().chain(BUILT_IN.iter())
    }

    /// The mistakes, or if there are none the lints. Their files are numbered as in [`Self::all_files`].
    pub fn problems(&self) -> Vec<Problem> {
        let source = |file: &File| Source { name: file.uri.clone().into(), text: file.text.clone().into() };
        let sources = Sources { files: self.files.iter().map(source).collect() };
        let stamp = match self.root.as_deref().map(directory::stamp).transpose() {
            Ok(stamp) => stamp.flatten(),
            Err(error) => return vec![Problem::new(Span { file: usize::MAX, start: 0, end: 0 }, format!("{error:#}"))],
        };
        match RuleSet::from_directory(sources, stamp.as_ref()) {
            Ok((rules, _)) => rules.warnings(),
            Err(errors) => errors.found,
        }
    }
}
