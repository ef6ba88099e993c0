//! What users are told: each code's example and cure, the index of codes, and newcomers' mistakes.

use super::codes::{self, Code};
use crate::testing::{Report, fenced, keep_current};

#[test]
fn each_example_raises_its_code_and_each_cure_compiles() {
    let mut faults = Vec::new();
    // No program is known to raise this one: the next test shows it.
    for code in codes::all().filter(|&code| code != codes::emit::COMPILER_FAULT) {
        let explanation = code.explanation();
        let [example, cure] = fenced(&explanation, "brook")[..] else {
            faults.push(format!("{} needs an example and a cure", code.id));
            continue;
        };
        let (example, cure) = (Report::of(example), Report::of(cure));
        if example.codes.is_empty() || example.codes.iter().any(|&raised| raised != code.id) {
            faults.push(format!("the example of {} gives:\n{}", code.id, example.text));
        }
        if !cure.codes.is_empty() {
            faults.push(format!("the cure of {} gives:\n{}", code.id, cure.text));
        }
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(code.id, example.text);
        });
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_fault_of_the_compiler_does_not_blame_the_user() {
    let (_, sources, _) = crate::parse::parse_text("kernel void f(out float r<>) { r = 1; }");
    let (file, _) = sources.files().find(|(_, file)| !file.is_built_in).unwrap();
    let fault = super::Diagnostic::compiler_fault(crate::source::Span::new(file, 12..13), "why");
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(fault.code.id, super::render::text(&fault, &sources, false));
    });
}

#[test]
fn a_fault_is_shown_whatever_its_line_is_numbered() {
    for (number, shown) in [(0, 1), (u32::MAX, u32::MAX)] {
        let report = Report::of(&format!("#line {number} \"x.br\"\nint a = oops;"));
        assert!(report.text.contains(&format!("x.br:{shown}:9")), "{}", report.text);
    }
}

#[test]
fn the_index_of_codes_is_current() {
    let mut all: Vec<&Code> = codes::all().collect();
    all.sort_by_key(|code| code.id);
    let (warnings, errors): (Vec<&Code>, _) = all.iter().partition(|code| code.id.starts_with('W'));
    let section =
        |code: &&Code| format!("\n### {} {}\n\n{}", code.id, code.name(), code.explanation());
    let sections = |codes: Vec<&Code>| codes.iter().map(section).collect::<String>();
    let text = format!("## Errors\n{}\n## Warnings\n{}", sections(errors), sections(warnings));
    keep_current("diagnostics.md", "## Errors\n", None, &text);
}

/// Each mistake is a paragraph of `mistakes.br`, whose first line ends with words of the way out.
#[test]
fn a_newcomer_is_led_to_the_fix() {
    let (mut shown, mut faults) = (String::new(), Vec::new());
    for mistake in include_str!("mistakes.br").replace("\r\n", "\n").split("\n\n").skip(1) {
        let (heading, source) = mistake.split_once('\n').unwrap();
        let (_, fix) = heading.split_once(" => ").unwrap();
        let report = Report::of(source);
        if report.codes.len() != 1 || !report.advice.contains(fix) {
            faults.push(format!("{heading}\n{}", report.text));
        }
        shown += &format!("{heading}\n{}", report.text);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("mistakes", shown);
    });
}
