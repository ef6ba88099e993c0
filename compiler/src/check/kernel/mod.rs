//! Checks kernels, and translates them to the kernel IR in the same pass.

#[derive(Debug)]
pub struct CheckedKernel {
    pub non_associative: Option<crate::source::Span>,
}

pub fn check_all(_: &mut super::Checker) -> Vec<Option<CheckedKernel>> {
    Vec::new()
}
