//! Examples in the README and the manual. `.ci/install-check` builds the first Rust one.

use crate::sandbox::{Sandbox, repository};

#[test]
fn the_first_program_prints_what_the_page_says() {
    let first = |language| block("docs/getting-started.md", language);
    let outcome = Sandbox::with(&[("hello.br", &first("brook"))]).brcc("run hello.br");
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    assert_eq!(outcome.success().replace(" \n", "\n"), first("text"));
}

/// The first block of a language on a page.
fn block(page: &str, language: &str) -> String {
    let page = std::fs::read_to_string(repository(page)).unwrap();
    page.split("```")
        .find_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .unwrap()
        .to_owned()
}

#[test]
fn the_readme_s_first_command_prints_what_it_says() {
    let command = block("README.md", "sh");
    let program = std::fs::read_to_string(repository(
        command.trim().strip_prefix("cargo run -- run ").unwrap(),
    ))
    .unwrap();
    assert!(program.contains(&block("README.md", "brook")));
    assert_eq!(
        Sandbox::with(&[("first.br", &program)]).brcc("run first.br").success(),
        block("README.md", "text")
    );
}

#[test]
fn the_shader_beside_the_kernel_is_the_one_that_is_emitted() {
    let sandbox = Sandbox::with(&[("scale.br", &block("docs/back-ends.md", "brook"))]);
    let shader = sandbox.brcc("emit scale.br --stage fragment --target wgsl").success();
    assert!(shader.contains(&block("docs/back-ends.md", "wgsl")), "{shader}");
}

#[test]
fn the_crate_for_the_web_is_the_one_that_the_browser_tests() {
    for (language, file) in [("brook", "kernels.br"), ("rust", "lib.rs")] {
        let source = std::fs::read_to_string(repository("brook-examples/web/src").join(file));
        assert!(source.unwrap().ends_with(&block("docs/web.md", language)));
    }
}
