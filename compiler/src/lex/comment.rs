//! Gets the prose out of comments.

use crate::source::readable;

/// The text of a run of comments, without their marks, rules of dashes and common indentation.
pub fn prose(comments: &[&str]) -> Option<String> {
    if comments.is_empty() {
        return None;
    }
    let mut lines = Vec::new();
    for comment in comments {
        match comment.strip_prefix("/*").and_then(|body| body.strip_suffix("*/")) {
            Some(body) => lines.extend(body.trim_end_matches('*').lines().map(without_star)),
            None => lines.push(comment.trim_start_matches('/').trim_start_matches('!')),
        }
    }
    let is_rule = |line: &str| line.chars().all(|c| c.is_whitespace() || "-=*/#".contains(c));
    let lines: Vec<_> = lines.iter().map(|line| if is_rule(line) { "" } else { line }).collect();
    let indent_of = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let indent = lines.iter().filter(|line| !line.is_empty()).map(indent_of).min()?;
    let lines: Vec<_> =
        lines.iter().map(|line| line.get(indent..).unwrap_or("").trim_end()).collect();
    let text = readable(lines.join("\n").trim());
    Some(text.replace(|c: char| c.is_control() && c != '\n', " "))
}

/// A line of a block comment without its margin, which may be a column of stars.
fn without_star(line: &str) -> &str {
    match line.trim_start().strip_prefix('*') {
        Some(rest) => rest.trim_start_matches('*'),
        None => line.trim_start(),
    }
}

#[cfg(test)]
mod tests {
    use super::prose;

    #[test]
    fn marks_and_rules_go() {
        assert_eq!(prose(&["// -----", "// One", "//   two"]).unwrap(), "One\n  two");
        assert_eq!(prose(&["/**\n * One\n *\n * two\n **/"]).unwrap(), "One\n\ntwo");
        assert_eq!(prose(&["/* One\n   two */"]).unwrap(), "One\ntwo");
        assert_eq!(prose(&["/**/", "////"]), None);
    }
}
