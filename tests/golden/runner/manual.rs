//! The parts of the manual that are made from the compiler's own tables.

use std::path::Path;

use brcc::testing::{Code, INTRINSICS, all_codes};
use expect_test::expect_file;

#[test]
fn the_manual_explains_every_code() {
    let mut codes: Vec<_> = all_codes().collect();
    codes.sort_by_key(|code| code.id);
    let section = |it: &Code| format!("\n### {} {}\n\n{}", it.id, it.name(), it.explanation());
    let sections = |letter| -> String {
        codes.iter().copied().filter(|code| code.id.starts_with(letter)).map(section).collect()
    };
    let text = format!("{}\n## Warnings\n{}", sections('E'), sections('W'));
    assert_passage("diagnostics.md", "## Errors\n", None, &text);
}

#[test]
fn the_manual_lists_every_intrinsic() {
    let rows = INTRINSICS.iter().map(|it| format!("\n| `{}` | {} |", it.signature(), it.doc));
    let head = "| Intrinsic | Gives |\n|---|---|";
    assert_passage("functions.md", head, Some("\n\n"), &rows.collect::<String>());
}

/// Checks that a page has `text` after `start`, as far as `end` or the end of the page.
fn assert_passage(page: &str, start: &str, end: Option<&str>, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(page);
    let mut content = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let from = content.find(start).unwrap() + start.len();
    let to = end.map_or(content.len(), |end| from + content[from..].find(end).unwrap());
    content.replace_range(from..to, text);
    expect_file![path].assert_eq(&content);
}

#[test]
fn the_architecture_page_quotes_the_golden_files() {
    let read = |path: &str| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
        std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
    };
    let page = read("../../docs/architecture.md");
    // The first block is the diagram.
    let quotes = page.split("```").skip(3).step_by(2).map(|it| it.split_once('\n').unwrap().1);
    let saxpy = |ending| format!("programs/saxpy/saxpy.{ending}");
    let [source, checked, optimised, lanes, shader] =
        ["br", "ir", "optimised.ir", "lanes.ir", "compute.wgsl"].map(saxpy);
    let files =
        [source, checked, optimised, lanes, "schedules/fused_chain/h100.schedule".into(), shader];
    assert_eq!(quotes.clone().count(), files.len());
    for (quote, file) in quotes.zip(files) {
        assert!(read(&file).contains(quote), "{file} no longer has:\n{quote}");
    }
}
