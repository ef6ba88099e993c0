//! Decides whether two runs of a program agree.

use brook_kernel::ir::Const;

use crate::data::Grade;
use crate::program::Reading;

/// How far a near value may be off, relative to the larger of its magnitude and 1.
/// WGSL allows 2^-11 for a sine and 4,096 ULP for an arctangent.
const TOLERANCE: f64 = 1e-3;

/// Where a run first breaks the promise of a reading's grade.
pub fn with_model(found: &[Reading], model: &[Reading]) -> Option<String> {
    first_difference(found, model, |found, model| match model.grade {
        Grade::Tame | Grade::Wild => difference(found, model, is_same),
        Grade::Near => difference(found, model, is_near),
        Grade::Subset => stray_value(found, model),
        Grade::Open => None,
    })
}

/// Where two runs first differ in any bit.
pub fn bit_for_bit(found: &[Reading], expected: &[Reading]) -> Option<String> {
    first_difference(found, expected, |found, expected| difference(found, expected, is_same))
}

fn first_difference(
    found: &[Reading],
    expected: &[Reading],
    compare: fn(&Reading, &Reading) -> Option<String>,
) -> Option<String> {
    assert_eq!(found.len(), expected.len(), "every run of a program takes the same readings");
    found.iter().zip(expected).find_map(|(found, expected)| {
        compare(found, expected).map(|difference| format!("{} {difference}", found.name))
    })
}

fn difference(
    found: &Reading,
    expected: &Reading,
    agree: fn(Const, Const) -> bool,
) -> Option<String> {
    if found.shape != expected.shape {
        return Some(format!("has the shape {}, not {}", found.shape, expected.shape));
    }
    let at = found.leaves.iter().zip(&expected.leaves).position(|(a, b)| !agree(*a, *b))?;
    let width = found.leaves.len() / found.shape.len();
    let (element, leaf, found, expected) =
        (at / width, at % width, found.leaves[at], expected.leaves[at]);
    Some(format!("has {found}, not {expected}, in leaf {leaf} of element {element}"))
}

fn stray_value(found: &Reading, possible: &Reading) -> Option<String> {
    let mut rest = possible.leaves.iter();
    let stray = found.leaves.iter().find(|value| !rest.any(|it| is_same(**value, *it)))?;
    Some(format!("holds {stray}, which was not pushed there"))
}

/// Every NaN is the same as every other.
fn is_same(found: Const, expected: Const) -> bool {
    found == expected || (found.number().is_nan() && expected.number().is_nan())
}

fn is_near(found: Const, expected: Const) -> bool {
    let error = (found.number() - expected.number()).abs();
    let allowed = TOLERANCE * expected.number().abs().max(1.0);
    is_same(found, expected) || (error.is_finite() && error <= allowed)
}
