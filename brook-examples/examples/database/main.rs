//! Queries on a table of millions of rows, each checked against an iterator.

use anyhow::Result;
use brook::{Context, Float4, Stream};
use brook_examples::{Args, Size, check, check_equal, relative_error, timed};
use kernels::Comparison;
use kernels::constants::{EQUAL, GREATER, LESS};

mod kernels {
    brook::include_br!("database");
}

const AGE: i32 = 0;
const INCOME: i32 = 1;
const DEBT: i32 = 2;
const REGION: i32 = 3;

pub(crate) fn main() -> Result<()> {
    let n = Args::parse("database", Size::Count("rows", 3_000_000)).size;
    fastrand::seed(1);
    let row = |_| [18..90, 0..1 << 18, 0..1 << 17, 0..12].map(|all| fastrand::u32(all) as f32);
    let rows: Vec<Float4> = (0..n).map(row).map(Float4::from).collect();
    let those = |test: fn(&Float4) -> bool| rows.iter().copied().filter(test).collect::<Vec<_>>();
    let is = |column, accepts, value| Comparison { column, accepts, value };

    let cx = Context::new()?;
    let (table, mask, incomes) = (cx.stream_from(n, &rows)?, cx.stream(n)?, cx.stream(n)?);

    let count = timed(&cx, "COUNT(*) WHERE age >= 65", || {
        kernels::compare(is(AGE, EQUAL | GREATER, 65.0), &table, &mask)?;
        Ok(kernels::count(&mask)? as usize)
    })?;
    check_equal(&format!("{count} rows"), &count, &those(|row| row.x >= 65.0).len())?;

    let total = timed(&cx, "SUM(income) WHERE income - 2 * debt > 0", || {
        kernels::semi_linear(Float4::new(0.0, 1.0, -2.0, 0.0), GREATER, 0.0, &table, &mask)?;
        kernels::select(INCOME, &mask, &table, &incomes)?;
        Ok(kernels::sum(&incomes)?)
    })?;
    let exact = those(|row| row.y > 2.0 * row.z).iter().map(|row| f64::from(row.y)).sum();
    check(&format!("{total:e}"), relative_error(&[total], &[exact]), 1e-5)?;

    let sql = "* WHERE (age < 30 OR region = 3) AND (income > 200000 OR debt <= 5000)";
    let found = timed(&cx, sql, || {
        let first = [is(AGE, LESS, 30.0), is(REGION, EQUAL, 3.0)];
        let second = [is(INCOME, GREATER, 200_000.0), is(DEBT, LESS | EQUAL, 5_000.0)];
        let (query, found) = (cx.stream_from([2, 2], &[first, second].concat())?, cx.stream(0)?);
        kernels::all_clauses(2, 2, &query, &table, &mask)?;
        kernels::matching(&mask, &table, &found)?;
        Ok(found.to_vec()?)
    })?;
    let expected = those(|row| (row.x < 30.0 || row.w == 3.0) && (row.y > 2e5 || row.z <= 5e3));
    check_equal(&format!("{} rows", found.len()), &found, &expected)?;

    let k = n / 10;
    let income = timed(&cx, &format!("the k-th largest income, for k = {k}"), || {
        kernels::select(INCOME, &cx.stream_from(1, &[1])?, &table, &incomes)?;
        kth_largest(&incomes, k, 18)
    })?;
    let mut all: Vec<i32> = rows.iter().map(|row| row.y as i32).collect();
    check_equal(&income.to_string(), &income, all.select_nth_unstable(n - k).1)
}

/// The values are whole numbers of so many bits. Until the end, nothing comes back to the host.
fn kth_largest(values: &Stream<f32>, k: usize, bits: i32) -> Result<i32> {
    let cx = values.context();
    let (answer, reaching, mask) = (cx.stream(1)?, cx.stream(1)?, cx.stream(values.shape())?);
    for bit in (0..bits).rev() {
        kernels::reaches(bit, &answer, values, &mask)?;
        kernels::count_into(&mask, &reaching)?;
        kernels::settle(bit, k as i32, &reaching, &answer, &answer)?;
    }
    Ok(answer.to_vec()?[0])
}
