//! Converts between paths and the URIs by which an editor names files.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use url::Url;

/// A buffer that is no file gets its URI as a name.
pub fn path_of(uri: &Uri) -> PathBuf {
    let url = Url::parse(uri.as_ref()).ok().filter(|url| url.scheme() == "file");
    url.and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| uri.to_string().into())
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    let url = Url::from_file_path(std::path::absolute(path).ok()?).ok()?;
    Some(url.as_str().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_survives_as_a_uri() {
        let path = std::path::absolute("a b/é#1?%20.br").unwrap();
        assert_eq!(path_of(&uri_of(&path).unwrap()), path);
    }

    #[test]
    fn an_authority_and_a_drive_are_read() {
        let cases: &[_] = match cfg!(windows) {
            true => &[
                ("file:///c%3A/a%20b/k.br", r"c:\a b\k.br"),
                ("file://localhost/C:/k.br", r"C:\k.br"),
                ("file://server/share/k.br", r"\\server\share\k.br"),
            ],
            false => &[("file://localhost/a%20b/k.br", "/a b/k.br"), ("file:/k.br", "/k.br")],
        };
        for &(uri, path) in cases {
            assert_eq!(path_of(&uri.into()), Path::new(path));
            assert_eq!(path_of(&uri_of(path.as_ref()).unwrap()), Path::new(path));
        }
    }

    #[test]
    fn an_unsaved_buffer_is_named_by_its_uri() {
        assert_eq!(path_of(&"untitled:One".into()), Path::new("untitled:One"));
    }
}
