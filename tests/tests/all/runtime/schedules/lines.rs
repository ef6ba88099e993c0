//! Calls that are fused through the reductions of rows or columns.

use super::{Seen, agrees, agrees_in, kernels, noisy, seen};
use brook::{Context, IntoShape, Result};

fn softmax<const N: usize>(cx: &Context, shape: [usize; N], axis: usize) -> Result<Seen>
where
    [usize; N]: IntoShape,
{
    let (x, e, y) = (noisy(cx, 1, shape)?, cx.stream(shape)?, cx.stream(shape)?);
    let one_a_line: [usize; N] = std::array::from_fn(|it| if it == axis { 1 } else { shape[it] });
    let (top, total) = (cx.stream(one_a_line)?, cx.stream(one_a_line)?);
    kernels::greatest_into(&x, &top)?;
    kernels::shifted_exp(&x, &top, &e)?;
    kernels::sum_into(&e, &total)?;
    kernels::quotient(&e, &total, &y)?;
    Ok(vec![seen(&y)?, seen(&total)?, seen(&top)?])
}

#[test]
fn reducing_and_repeating_is_one_launch_for_rows_of_any_length() -> Result<()> {
    for shape in [[300, 7], [37, 32], [19, 301], [5, 1_000], [3, 4_099], [1, 520]] {
        agrees_in(1, &[], |cx| softmax(cx, shape, 1))?;
    }
    Ok(())
}

#[test]
fn columns_along_any_axis_are_one_launch_too() -> Result<()> {
    agrees_in(1, &[], |cx| softmax(cx, [7, 300], 0))?;
    agrees_in(1, &[], |cx| softmax(cx, [2, 130, 37], 1))?;
    agrees_in(1, &[], |cx| softmax(cx, [5, 3, 11], 0))
}

#[test]
fn a_row_that_is_too_long_is_reduced_on_its_own() -> Result<()> {
    agrees_in(3, &[], |cx| softmax(cx, [2, 9_000], 1))
}

#[test]
fn the_results_of_rows_may_be_worked_on_before_they_are_repeated() -> Result<()> {
    agrees_in(1, &[0], |cx| {
        let (x, gaps) = (noisy(cx, 1, [3, 11, 260])?, cx.stream([3, 11, 260])?);
        let (mean, variance) = (cx.stream([3, 11, 1])?, cx.stream([3, 11, 1])?);
        kernels::sum_into(&x, &mean)?;
        kernels::scaled(1.0 / 260.0, &mean, &mean)?;
        kernels::squared_gap(&x, &mean, &gaps)?;
        kernels::sum_into(&gaps, &variance)?;
        kernels::quotient(&x, &variance, &x)?;
        Ok(vec![seen(&mean)?, seen(&variance)?, seen(&x)?])
    })
}

#[test]
fn a_result_of_a_row_has_its_own_position() -> Result<()> {
    let program = |cx: &Context| {
        let (x, totals) = (noisy(cx, 1, [9, 100])?, cx.stream([9, 1])?);
        kernels::sum_into(&x, &totals)?;
        kernels::numbered(&totals, &totals)?;
        kernels::quotient(&x, &totals, &x)?;
        Ok(vec![seen(&x)?])
    };
    agrees(&[], program).map(drop)
}

#[test]
fn a_result_that_is_repeated_keeps_its_own_column() -> Result<()> {
    agrees_in(2, &[], |cx| {
        let (x, totals) = (noisy(cx, 1, [9, 100])?, cx.stream([9, 1])?);
        kernels::sum_into(&x, &totals)?;
        kernels::plus_column_of(&x, &totals, &x)?;
        Ok(vec![seen(&x)?])
    })
}

#[test]
fn several_reductions_of_one_input_share_a_launch() -> Result<()> {
    agrees_in(1, &[], |cx| {
        let (x, top, total) = (noisy(cx, 1, [21, 77])?, cx.stream([21, 1])?, cx.stream([21, 1])?);
        kernels::greatest_into(&x, &top)?;
        kernels::sum_into(&x, &total)?;
        Ok(vec![seen(&top)?, seen(&total)?])
    })
}
