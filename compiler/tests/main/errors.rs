//! Each program of `tests/conformance/errors` is refused at its marked line, in its marked word.

use serde_json::Value;

use crate::sandbox::{Outcome, Sandbox, repository};

#[test]
fn each_faulty_program_gets_one_error_that_names_its_fault() {
    let sandbox = Sandbox::with(&[]);
    let entries = std::fs::read_dir(repository("tests/conformance/errors")).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let source = std::fs::read_to_string(&path).unwrap();
        let marked = |(number, line): (u64, &str)| {
            Some((number, line.split_once("// error: ")?.1.to_owned()))
        };
        let (line, word) = (1..).zip(source.lines()).find_map(marked).unwrap();
        let outcome =
            Outcome::of(sandbox.command(&["check", "--message-format", "json"]).arg(&path));
        let context = format!("{}:\n{}", path.display(), outcome.stderr);
        assert_eq!(outcome.status, Some(1), "{context}");
        let all = outcome.stderr.lines().map(|line| line.parse::<Value>().unwrap());
        let errors: Vec<_> = all.filter(|it| it["severity"] == "error").collect();
        let [error] = &errors[..] else { panic!("{context}") };
        let own_words =
            ["message", "label", "notes", "hint"].map(|key| error[key].to_string()).concat();
        assert!(error["line"] == line && own_words.contains(word.trim()), "{context}");
    }
}
