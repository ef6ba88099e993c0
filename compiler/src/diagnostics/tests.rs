//! How places are shown. The golden files hold the text of each diagnostic.

use crate::testing::Report;

#[test]
fn a_fault_is_shown_whatever_its_line_is_numbered() {
    for (number, shown) in [(0, 1), (u32::MAX, u32::MAX)] {
        let report = Report::of(&format!("#line {number} \"x.br\"\nint a = oops;"));
        assert!(report.text.contains(&format!("x.br:{shown}:9")), "{}", report.text);
    }
}
