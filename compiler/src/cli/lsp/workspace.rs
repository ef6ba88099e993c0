//! The files that the editor has open, which stand in for those on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{DidChangeTextDocumentParams, DidOpenTextDocumentParams, LspNotificationMethod};
use lsp_types::{
    PublishDiagnosticsParams, TextDocumentContentChangeEvent, TextDocumentIdentifier, Uri,
};
use serde_json::{Value, from_value};

use super::document::Document;
use super::uri::path_of;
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
    version: i32,
}

impl Buffer {
    fn opened(mut params: Value) -> Option<Self> {
        // Every file is read as Brook, so an editor need not name the language.
        params["textDocument"].as_object_mut()?.insert("languageId".into(), "brook".into());
        let DidOpenTextDocumentParams { text_document: file } = from_value(params).ok()?;
        Some(Self { path: path_of(&file.uri), text: file.text, version: file.version })
    }

    /// The server asks for whole texts, so only the last change counts.
    fn changed(params: Value) -> Option<Self> {
        let DidChangeTextDocumentParams { text_document: file, mut content_changes } =
            from_value(params).ok()?;
        let text = match content_changes.pop()? {
            TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(it) => it.text,
            TextDocumentContentChangeEvent::TextDocumentContentChangePartial(it) => it.text,
        };
        Some(Self {
            path: path_of(&file.text_document_identifier.uri),
            text,
            version: file.version,
        })
    }
}

/// The folders that relative paths start from. The protocol puts `workspaceFolders` before `rootUri`.
fn roots(setup: &Value) -> Vec<PathBuf> {
    let folders = setup["workspaceFolders"].as_array().filter(|folders| !folders.is_empty());
    let uris =
        folders.map_or(vec![&setup["rootUri"]], |all| all.iter().map(|it| &it["uri"]).collect());
    uris.iter()
        .map(|uri| uri.as_str().map(|uri| path_of(&uri.into())).unwrap_or_default())
        .collect()
}

impl Workspace {
    /// Takes further options from the parameters of the `initialize` request.
    pub fn new(mut options: Options, setup: &Value) -> Self {
        let settings = &setup["initializationOptions"];
        let roots = roots(setup);
        for folder in
            settings["includeDirs"].as_array().into_iter().flatten().filter_map(Value::as_str)
        {
            options.include_dirs.extend(roots.iter().map(|root| root.join(folder)));
        }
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

    /// Follows a notification about a file. Gives `None` for any other, and for a malformed one.
    pub fn notice(&mut self, method: LspNotificationMethod, params: Value) -> Option<()> {
        let TextDocumentIdentifier { uri } = from_value(params["textDocument"].clone()).ok()?;
        match method {
            LspNotificationMethod::TextDocumentDidOpen => {
                _ = self.buffers.insert(uri.to_string(), Buffer::opened(params)?);
            }
            LspNotificationMethod::TextDocumentDidChange => {
                _ = self.buffers.insert(uri.to_string(), Buffer::changed(params)?);
            }
            LspNotificationMethod::TextDocumentDidClose => _ = self.buffers.remove(&uri.0),
            LspNotificationMethod::TextDocumentDidSave => {}
            _ => return None,
        }
        self.invalidate(&uri);
        Some(())
    }

    /// Forgets the checks that a change of the file at `uri` may have made stale.
    fn invalidate(&mut self, uri: &Uri) {
        // A file with errors may lack the very header that has just appeared.
        let changed = Disk.identity(&path_of(uri));
        self.documents.retain(|key, document| {
            let reads_it =
                document.analysis.inputs().iter().any(|input| Disk.identity(input) == changed);
            let is_stale = reads_it || document.analysis.program.is_none();
            self.unpublished.extend(is_stale.then(|| key.clone()));
            !is_stale
        });
        self.unpublished.insert(uri.to_string());
    }

    /// The open file at `uri`, checked as it is now.
    pub fn checked(&mut self, uri: &Uri) -> Option<&Document> {
        if !self.documents.contains_key(&uri.0) {
            let document = Document::new(uri, &self.buffers.get(&uri.0)?.path, self, &self.options);
            self.documents.insert(uri.to_string(), document);
        }
        self.documents.get(&uri.0)
    }

    /// The parameters of each `publishDiagnostics` that is due.
    pub fn new_diagnostics(&mut self) -> Vec<PublishDiagnosticsParams> {
        let due = std::mem::take(&mut self.unpublished);
        let publish = |uri: Uri| {
            let diagnostics = self.checked(&uri).map(Document::diagnostics).unwrap_or_default();
            let version = self.buffers.get(&uri.0).map(|buffer| buffer.version);
            PublishDiagnosticsParams { uri, version, diagnostics }
        };
        due.into_iter().map(Uri).map(publish).collect()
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
