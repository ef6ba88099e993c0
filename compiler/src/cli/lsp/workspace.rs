//! The files that the editor has open, which stand in for those on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::document::{Document, path_of};
use crate::options::Options;
use crate::source::{Disk, Files};

pub struct Workspace {
    options: Options,
    /// By URI.
    buffers: BTreeMap<String, Buffer>,
    /// The buffers that have been checked since anything changed.
    documents: BTreeMap<String, Document>,
    /// The URIs whose diagnostics the editor has not been sent.
    unpublished: BTreeSet<String>,
}

struct Buffer {
    path: PathBuf,
    text: String,
    version: Value,
}

impl Workspace {
    /// Takes further options from the parameters of the `initialize` request.
    pub fn new(mut options: Options, setup: &Value) -> Self {
        let settings = &setup["initializationOptions"];
        let root = setup["rootUri"].as_str().map(path_of).unwrap_or_default();
        let folders =
            settings["includeDirs"].as_array().into_iter().flatten().filter_map(Value::as_str);
        options.include_dirs.extend(folders.map(|folder| root.join(folder)));
        for (name, value) in settings["defines"].as_object().into_iter().flatten() {
            options.defines.push((
                name.clone(),
                value.as_str().map_or_else(|| value.to_string(), str::to_owned),
            ));
        }
        options.kernels_only |= settings["kernelsOnly"] == true;
        let (buffers, documents, unpublished) = Default::default();
        Self { options, buffers, documents, unpublished }
    }

    pub fn notice(&mut self, method: &str, params: &Value) {
        let subject = &params["textDocument"];
        let Some(uri) = subject["uri"].as_str() else { return };
        let last_change = params["contentChanges"].as_array().and_then(|changes| changes.last());
        match (method, last_change.unwrap_or(subject)["text"].as_str()) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                let buffer = Buffer {
                    path: path_of(uri),
                    text: text.to_owned(),
                    version: subject["version"].clone(),
                };
                self.buffers.insert(uri.to_owned(), buffer);
            }
            ("textDocument/didClose", _) => _ = self.buffers.remove(uri),
            ("textDocument/didSave", _) => {}
            _ => return,
        }
        // A file with errors may lack the very header that has just appeared.
        let changed = Disk.identity(&path_of(uri));
        self.documents.retain(|key, document| {
            let reads_it =
                document.analysis.inputs().iter().any(|input| Disk.identity(input) == changed);
            let is_stale = reads_it || document.analysis.program.is_none();
            self.unpublished.extend(is_stale.then(|| key.clone()));
            !is_stale
        });
        self.unpublished.insert(uri.to_owned());
    }

    /// The open file at `uri`, checked as it is now.
    pub fn checked(&mut self, uri: &str) -> Option<&Document> {
        if !self.documents.contains_key(uri) {
            let document = Document::new(uri, &self.buffers.get(uri)?.path, self, &self.options);
            self.documents.insert(uri.to_owned(), document);
        }
        self.documents.get(uri)
    }

    /// The parameters of each `publishDiagnostics` that is due.
    pub fn new_diagnostics(&mut self) -> Vec<Value> {
        let due = std::mem::take(&mut self.unpublished);
        let publish = |uri: String| {
            let diagnostics = self.checked(&uri).map(Document::diagnostics).unwrap_or_default();
            let mut params = json!({ "uri": uri, "diagnostics": diagnostics });
            if let Some(buffer) = self.buffers.get(&uri).filter(|buffer| buffer.version.is_number())
            {
                params["version"] = buffer.version.clone();
            }
            params
        };
        due.into_iter().map(publish).collect()
    }
}

impl Files for Workspace {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        let identity = Disk.identity(path);
        match self.buffers.values().find(|buffer| Disk.identity(&buffer.path) == identity) {
            Some(buffer) => Ok(buffer.text.clone().into_bytes()),
            None => Disk.read(path),
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}
