//! The code in the manual's pages on Rust is quoted from files that tests run.

use std::fs::read_to_string;

const PAGES: [&str; 3] = ["../docs/loading.md", "../docs/rust.md", "../docs/tutorial.md"];

const SOURCES: [&str; 9] = [
    "../docs/getting-started.md",
    "examples/edge_detect/edge_detect.br",
    "examples/edge_detect/main.rs",
    "programs/saxpy.br",
    "tests/all/loading.rs",
    "tests/all/rust_api.br",
    "tests/all/rust_api.rs",
    "tests/all/tutorial.br",
    "tests/all/tutorial.rs",
];

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn every_piece_of_code_is_a_quotation() {
    let sources = SOURCES.map(|path| without_spaces(&read_to_string(path).unwrap()));
    for path in PAGES {
        let page = read_to_string(path).unwrap();
        let blocks =
            page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        let code: Vec<_> =
            blocks.filter(|(language, _)| ["brook", "rust"].contains(language)).collect();
        assert!(!code.is_empty(), "{path} has no code");
        for (_, text) in code {
            let is_quoted = sources.iter().any(|source| source.contains(&without_spaces(text)));
            assert!(is_quoted, "no tested file has this, from {path}:\n{text}");
        }
    }
}
