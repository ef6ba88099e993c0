//! What users are told: the example of each code, and the mistakes that newcomers make.

use brcc::testing::{COMPILER_FAULT, Code, Report, all_codes, compiler_fault};

use crate::folder::Folder;

#[test]
fn each_example_raises_its_code_and_each_cure_compiles() {
    let file = |code: &Code| {
        // No program is known to raise a fault of the compiler.
        let text = if code == COMPILER_FAULT { compiler_fault() } else { checked_example(code) };
        (format!("{}.txt", code.id), text)
    };
    Folder::new("codes").assert_holds(all_codes().map(file));
}

/// What is reported for the first program in a code's explanation. The second is its cure.
fn checked_example(code: &Code) -> String {
    let (id, explanation) = (code.id, code.explanation());
    let fences = explanation.split("```").skip(1).step_by(2);
    let reports: Vec<_> =
        fences.filter_map(|fence| fence.strip_prefix("brook\n")).map(Report::of).collect();
    let [example, cure] = &reports[..] else { panic!("{id} needs an example and a cure") };
    let is_raised_alone = !example.codes.is_empty() && example.codes.iter().all(|&it| it == id);
    assert!(is_raised_alone, "the example of {id} gives:\n{}", example.text);
    assert!(cure.codes.is_empty(), "the cure of {id} gives:\n{}", cure.text);
    example.text.clone()
}

/// Each mistake is a paragraph of `mistakes.br`, whose first line ends with words of the fix.
#[test]
fn a_newcomer_is_led_to_the_fix() {
    let (folder, mut shown) = (Folder::new("mistakes"), String::new());
    for mistake in folder.source().split("\n\n").skip(1) {
        let (heading, source) = mistake.split_once('\n').unwrap();
        let (_, fix) = heading.split_once(" => ").unwrap();
        let report = Report::of(source);
        let text = format!("{heading}\n{}", report.text);
        assert!(report.codes.len() == 1 && report.advice.contains(fix), "{text}");
        shown += &text;
    }
    folder.assert_holds([("diagnostics.txt".to_owned(), shown)]);
}
