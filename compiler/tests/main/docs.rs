//! The manual's first program. `.ci/install-check` builds its Rust example.

use crate::sandbox::{Sandbox, repository};

#[test]
fn the_first_program_prints_what_the_page_says() {
    let page = std::fs::read_to_string(repository("docs/getting-started.md")).unwrap();
    let first =
        |language: &str| page.split("```").find_map(|block| block.strip_prefix(language)).unwrap();
    let outcome = Sandbox::with(&[("hello.br", first("brook\n"))]).brcc("run hello.br");
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    assert_eq!(outcome.success().replace(" \n", "\n"), first("text\n"));
}
