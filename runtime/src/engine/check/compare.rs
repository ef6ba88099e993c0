//! `BRT_CHECK=compare`: does the same work with the CPU's plain code, and looks for a difference.

use super::contents::{download, load, start_of};
use super::findings::{Findings, subscript_of};
use crate::backend::{Arg, Backend, Region, Role, Storage, Work};
use crate::cpu::{Cpu, position_of};
use crate::engine::{Engine, Mirror};
use crate::{Options, Result};
use brook_kernel::ir::{Const, Format, Kind};
use std::sync::Arc;

/// Of the larger value, or of the stream's typical one if that is more, since a difference of large
/// numbers keeps their error. Devices need compute `sin` and `cos` to no more than half of this.
const FLOAT_TOLERANCE: f64 = 1e-3;
const DOUBLE_TOLERANCE: f64 = 1e-9;

impl Engine {
    /// The first difference between what the device has just done and `reference`, its mirror.
    pub(super) fn compare(
        &mut self,
        reference: &Work,
        mirrors: &[Mirror],
        pushed: &mut [Option<Storage>],
        findings: &Findings,
    ) -> Result<Option<String>> {
        let depends_on_order =
            |launch: &crate::backend::Launch| launch.last().program.ir.depends_on_order();
        if findings.has_collision() || reference.launch().is_some_and(depends_on_order) {
            return Ok(None);
        }
        let mut cpu = Cpu::new(&Options { optimise: false, ..Options::default() }, &Arc::default());
        let expected_pushed = cpu.execute(reference)?;
        let mut difference = None;
        for (name, region) in written(reference) {
            let Some(mirror) =
                mirrors.iter().find(|mirror| Arc::ptr_eq(&mirror.copy, &region.storage))
            else {
                continue;
            };
            let (got, expected) = (
                download(&mut *self.backend, &mirror.original)?,
                download(&mut cpu, &mirror.copy)?,
            );
            difference = difference.or_else(|| first_difference(&name, &region, &got, &expected));
        }
        let params = reference.launch().into_iter().flat_map(|launch| {
            // The last variable output of a kernel with messages is not the user's.
            let kernel = &launch.last().program.ir;
            &kernel.params[..kernel.params.len() - usize::from(!kernel.messages.is_empty())]
        });
        let outputs = params.filter(|param| matches!(param.kind, Kind::Pushed(_)));
        for ((param, slot), expected) in outputs.zip(pushed).zip(expected_pushed) {
            let (got, expected) = (slot.take().map(Arc::new), expected.map(Arc::new));
            let found = self.compare_pushed(&mut cpu, &param.name, got.as_ref(), expected)?;
            difference = difference.or(found);
            *slot = got
                .map(|storage| Arc::into_inner(storage).expect("a finished reader holds nothing"));
        }
        let place = reference
            .launch()
            .map(|launch| &launch.last().program.ir)
            .map(|kernel| kernel.place(kernel.location) + ": ");
        Ok(difference.map(|difference| {
            format!("{}in `{}`, {difference}", place.unwrap_or_default(), reference.name())
        }))
    }

    fn compare_pushed(
        &mut self,
        cpu: &mut Cpu,
        name: &str,
        got: Option<&Arc<Storage>>,
        expected: Option<Arc<Storage>>,
    ) -> Result<Option<String>> {
        let [count, expected_count] =
            [got, expected.as_ref()].map(|values| values.map_or(0, |values| values.shape.len()));
        if count != expected_count {
            return Ok(Some(format!(
                "the count of `{name}` differs: {count} here, but {expected_count} on the CPU"
            )));
        }
        let (Some(got), Some(expected)) = (got, expected) else { return Ok(None) };
        let (got, values) = (download(&mut *self.backend, got)?, download(cpu, &expected)?);
        Ok(first_difference(name, &Region::whole(expected), &got, &values))
    }
}

/// The regions that some work writes, each with a name for messages.
fn written(work: &Work) -> Vec<(String, Region)> {
    let Some(launch) = work.launch() else {
        let mut work = work.clone();
        let regions = work.regions_mut().into_iter().filter(|(_, role)| *role == Role::Writes);
        return regions.map(|(region, _)| ("result".to_owned(), region.clone())).collect();
    };
    let args = launch.last().args.iter().zip(&launch.last().program.ir.params);
    args.filter_map(|(arg, param)| match arg {
        Arg::Region(region) if Role::of(param.kind) == Role::Writes => {
            Some((param.name.clone(), region.clone()))
        }
        _ => None,
    })
    .collect()
}

/// Compares a region in two copies of its storage.
fn first_difference(name: &str, region: &Region, got: &[u8], expected: &[u8]) -> Option<String> {
    if got == expected {
        return None;
    }
    let leaves = &region.storage.layout.leaves;
    let starts = || {
        (0..region.len() as usize)
            .map(|number| start_of(region, position_of(number, region.extents)))
    };
    let typical: Vec<f64> = leaves
        .iter()
        .map(|&leaf| median_size(starts().map(|start| load(&expected[start..], leaf))))
        .collect();
    starts().enumerate().find_map(|(number, start)| {
        let mut values = leaves
            .iter()
            .enumerate()
            .map(|(at, &leaf)| (at, load(&got[start..], leaf), load(&expected[start..], leaf)));
        let (at, got, expected) = values.find(|&(at, got, expected)| {
            !agree(leaves[at].format, got.number(), expected.number(), typical[at])
        })?;
        let part = if leaves.len() > 1 { format!("scalar {at} of ") } else { String::new() };
        let element = subscript_of(number, region.extents);
        Some(format!(
            "element {element}: {part}`{name}` differs: {got} here, but {expected} on the CPU"
        ))
    })
}

/// Of a sample. A mean would let one huge value excuse every difference.
fn median_size(values: impl ExactSizeIterator<Item = Const>) -> f64 {
    let step = values.len().div_ceil(4096);
    let mut sizes: Vec<f64> = values
        .step_by(step)
        .map(|value| value.number().abs())
        .filter(|size| size.is_finite())
        .collect();
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}

fn agree(format: Format, a: f64, b: f64, typical: f64) -> bool {
    let size = a.abs().max(b.abs()).max(typical);
    let tolerance = match format {
        // Devices may flush what is too small to be normal.
        Format::F32 => (FLOAT_TOLERANCE * size).max(f32::MIN_POSITIVE.into()),
        Format::F64 => DOUBLE_TOLERANCE * size,
        Format::F16 => (size / 512.0).max(crate::f16::MIN_POSITIVE_SUBNORMAL.into()),
        Format::Unorm8 => 1.5 / 255.0,
        Format::Unorm16 => FLOAT_TOLERANCE,
        _ => 0.0,
    };
    a == b || a.is_nan() && b.is_nan() || (a - b).is_finite() && (a - b).abs() <= tolerance
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rounding_is_tolerated() {
        assert!(agree(Format::F32, 100.0, 100.05, 0.0) && !agree(Format::F32, 100.0, 100.2, 0.0));
        assert!(agree(Format::F32, 1e-5, -1e-5, 1.0) && !agree(Format::F32, 1e-5, -1e-5, 1e-5));
        assert!(
            agree(Format::F32, f64::NAN, f64::NAN, 0.0)
                && !agree(Format::F32, f64::INFINITY, 1.0, 1.0)
        );
        assert!(!agree(Format::I32, 1e6, 1e6 + 1.0, 1e6));
    }
}
