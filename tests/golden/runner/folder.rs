//! A folder of golden files, beside the source that they are made from.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use expect_test::expect_file;

/// A folder under `tests/golden`.
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(name: &str) -> Self {
        Self(Path::new(env!("CARGO_MANIFEST_DIR")).join(name))
    }

    /// The folders inside this one, each of which is a case.
    pub fn cases(&self) -> Vec<Self> {
        let cases: Vec<_> = self.entries().into_iter().map(Self).collect();
        assert!(!cases.is_empty(), "{} has no cases", self.0.display());
        cases
    }

    pub fn name(&self) -> &str {
        self.0.file_name().unwrap().to_str().unwrap()
    }

    /// The name of the `.br` file, which is the folder's own.
    pub fn source_name(&self) -> String {
        format!("{}.br", self.name())
    }

    pub fn source(&self) -> String {
        let path = self.0.join(self.source_name());
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// Checks that the folder holds these files, by name and text, and only its source besides.
    pub fn assert_holds(&self, files: impl IntoIterator<Item = (String, String)>) {
        let mut expected = BTreeMap::new();
        for (name, text) in files {
            assert!(expected.insert(self.0.join(&name), text).is_none(), "two files are {name}");
        }
        for (path, text) in &expected {
            expect_file![path].assert_eq(text);
        }
        let source = self.0.join(self.source_name());
        let is_stale = |path: &PathBuf| *path != source && !expected.contains_key(path);
        for path in self.entries().into_iter().filter(is_stale) {
            let is_updating = std::env::var_os("UPDATE_EXPECT").is_some();
            assert!(is_updating, "{} is stale: set UPDATE_EXPECT=1 to remove it", path.display());
            fs::remove_file(path).unwrap();
        }
    }

    /// What the folder holds, in order, without the hidden files that editors leave.
    fn entries(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.0).unwrap().map(Result::unwrap);
        let visible = entries.filter(|it| !it.file_name().to_string_lossy().starts_with('.'));
        let mut paths: Vec<_> = visible.map(|it| it.path()).collect();
        paths.sort();
        paths
    }
}
