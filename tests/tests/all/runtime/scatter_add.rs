//! Scatters that add in any order, against the ordered way. Floats are small whole numbers, whose
//! sums are exact, unless a test is about rounding.

use super::{Rng, each, start, use_gl};
use brook::{
    Context, Element, Float2, Float3, Int2, Int3, Options, Result, Runtime, ScatterOp, Stream,
    Uint3,
};
use std::fmt::Debug;

mod kernels {
    brook::include_br!("scatter");
}

const BACK_ENDS: [Runtime; 2] = [Runtime::Cpu, Runtime::Compute];

/// Both back ends, and compute on GL and with each of the ways that limits can force.
fn contexts() -> Vec<Context> {
    let limits: [fn(&mut Options); 5] = [
        use_gl,
        |options| options.limits.baseline = true,
        |options| options.limits.as_hardware = true,
        |options| options.limits.groups = Some(12),
        |options| options.limits.buffer_bytes = Some(64 << 10),
    ];
    let limited = limits.into_iter().filter_map(|limit| start(Runtime::Compute, limit));
    each(&BACK_ENDS, |_| {}).into_iter().chain(limited).collect()
}

fn assert_as_ordered<T: PartialEq + Debug>(
    contexts: &[Context],
    run: impl Fn(&Context) -> Result<T>,
) -> Result<()> {
    let expected = run(&start(Runtime::Cpu, |options| options.optimise = false).unwrap())?;
    for (nth, cx) in contexts.iter().enumerate() {
        assert!(run(cx)? == expected && cx.stats().cpu_fallbacks == 0, "{nth}: {cx:?}");
    }
    Ok(())
}

fn random<T: Element>(
    cx: &Context,
    len: usize,
    seed: u64,
    make: impl Fn(&mut Rng) -> T,
) -> Result<Stream<T>> {
    let mut rng = Rng(seed);
    cx.stream_from(len, &(0..len).map(|_| make(&mut rng)).collect::<Vec<_>>())
}

/// A position along an axis, or one just outside it.
fn position(rng: &mut Rng, extent: usize) -> i32 {
    rng.below(extent + 2) as i32 - 1
}

fn amount(rng: &mut Rng) -> f32 {
    rng.below(17) as f32 - 8.0
}

/// Adds random elements to a row of random ones.
fn add_to_row<T: Element>(
    cx: &Context,
    places: usize,
    len: usize,
    make: fn(&mut Rng) -> T,
) -> Result<Vec<T>> {
    let (target, source) = (random(cx, places, 1, make)?, random(cx, len, 2, make)?);
    target.scatter_op(
        &random(cx, len, 3, |rng| position(rng, places))?,
        &source,
        ScatterOp::Add,
    )?;
    target.to_vec()
}

#[test]
fn any_element_is_added_to_few_places_or_to_many() -> Result<()> {
    let contexts = contexts();
    for (places, len) in [(1, 1), (1, 9_001), (37, 33_003), (1_301, 9_002), (20_011, 9_001)] {
        let vector = |rng: &mut Rng| Float3::new(amount(rng), amount(rng), amount(rng));
        assert_as_ordered(&contexts, |cx| add_to_row(cx, places, len, amount))?;
        assert_as_ordered(&contexts, |cx| add_to_row(cx, places, len, vector))?;
        assert_as_ordered(&contexts, |cx| {
            add_to_row(cx, places, len, |rng| Int2::splat(rng.next() as i32))
        })?;
    }
    Ok(())
}

#[test]
fn any_index_addresses_its_axes() -> Result<()> {
    assert_as_ordered(&contexts(), |cx| {
        let (grid, source) = (cx.stream([1, 5, 7])?, random(cx, 1_003, 1, amount)?);
        let point = |rng: &mut Rng| {
            Float2::new(position(rng, 7) as f32 - 0.125, position(rng, 5) as f32 + 0.5)
        };
        grid.scatter_op(&random(cx, 1_003, 2, point)?, &source, ScatterOp::Add)?;
        let point = |rng: &mut Rng| Uint3::from([7, 5, 1].map(|it| position(rng, it) as u32));
        grid.scatter_op(&random(cx, 1_003, 3, point)?, &source, ScatterOp::Add)?;
        grid.scatter_op(&random(cx, 1_003, 4, |rng| position(rng, 35))?, &source, ScatterOp::Add)?;
        grid.to_vec()
    })
}

#[test]
fn streams_may_be_views_of_other_shapes_or_the_target_itself() -> Result<()> {
    assert_as_ordered(&contexts(), |cx| {
        let (grid, index) = (cx.stream([9, 11])?, random(cx, 120, 1, |rng| position(rng, 20))?);
        grid.copy_from(&random(cx, 99, 2, amount)?)?;
        grid.view([1..5, 2..7])?.scatter_op(&index.slice(3..102)?, &grid, ScatterOp::Add)?;
        let halves = cx.stream([9, 11])?;
        kernels::halve(&grid, &halves)?;
        grid.scatter_op(&index.slice(0..99)?, &halves, ScatterOp::Add)?;
        grid.scatter_op(&halves, &grid, ScatterOp::Add)?;
        Ok([grid.to_vec()?, halves.to_vec()?])
    })
}

/// The grid that some particles are shared out over, and their shares, which are not stored yet.
fn deposit(cx: &Context, side: usize, len: usize) -> Result<(Stream<f32>, Stream<f32>)> {
    let mut rng = Rng(1);
    let particle =
        |_| Int3::new(position(&mut rng, side), position(&mut rng, side), rng.below(3) as i32);
    let particles = cx.stream_from([len, 1], &(0..len).map(particle).collect::<Vec<_>>())?;
    let (cells, shares, grid) =
        (cx.stream([len, 4])?, cx.stream([len, 4])?, cx.stream([side, side])?);
    kernels::corners(&particles, &cells, &shares)?;
    grid.scatter_op(&cells, &shares, ScatterOp::Add)?;
    Ok((grid, shares))
}

#[test]
fn fused_calls_give_the_same_sums_and_keep_their_results() -> Result<()> {
    let contexts = contexts();
    for side in [5, 131] {
        assert_as_ordered(&contexts, |cx| {
            let (grid, shares) = deposit(cx, side, 5_003)?;
            Ok([grid.to_vec()?, shares.to_vec()?])
        })?;
    }
    Ok(())
}

#[test]
fn an_index_and_a_source_that_calls_make_take_no_memory() -> Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        deposit(&cx, 5, 5_003)?.0.to_vec()?;
        // The particles take 12 bytes each, and their shares would take 16 more.
        let stats = cx.stats();
        assert!(stats.launches == 1 && stats.peak_bytes < 16 * 5_003, "{stats:?}");
    }
    Ok(())
}

#[test]
fn threads_add_into_copies_of_the_target() -> Result<()> {
    let cpu = each(&[Runtime::Cpu], |_| {});
    assert_as_ordered(&cpu, |cx| deposit(cx, 131, 100_003)?.0.to_vec())?;
    assert_as_ordered(&cpu, |cx| add_to_row(cx, 9_001, 400_009, |rng| f64::from(amount(rng))))?;
    assert_as_ordered(&cpu, |cx| add_to_row(cx, 3, 400_009, Rng::next))
}

#[test]
fn floats_and_integers_of_one_struct_are_added_after_a_gather() -> Result<()> {
    assert_as_ordered(&contexts(), |cx| {
        let (len, clusters) = (70_001, cx.stream::<kernels::Cluster>(7)?);
        let (nearest, members) = (cx.stream(len)?, cx.stream(len)?);
        let table = random(cx, 50, 1, |rng| position(rng, 7))?;
        kernels::look_up(&random(cx, len, 2, |rng| position(rng, 50))?, &table, &nearest)?;
        kernels::member(&random(cx, len, 3, amount)?, &members)?;
        // The second time, the launch stores what it fuses.
        (0..2).try_for_each(|_| clusters.scatter_op(&nearest, &members, ScatterOp::Add))?;
        let totals = clusters.to_vec()?.iter().map(|it| (it.sum, it.count)).collect::<Vec<_>>();
        Ok((totals, nearest.to_vec()?))
    })
}

#[test]
fn zeros_keep_their_signs() -> Result<()> {
    assert_as_ordered(&contexts(), |cx| {
        let target = cx.stream_from(3, &[-0f32; 3])?;
        let index = cx.stream_from(100_000, &[0, 1].repeat(50_000))?;
        let source = cx.stream_from(100_000, &[-0.0, 0.0].repeat(50_000))?;
        target.scatter_op(&index, &source, ScatterOp::Add)?;
        Ok(target.to_vec()?.into_iter().map(f32::to_bits).collect::<Vec<_>>())
    })
}

/// Everything that `tally` leaves, with its tickets in order.
fn tallied(cx: &Context, len: usize) -> Result<(Vec<i32>, Vec<kernels::Cluster>, Vec<i32>)> {
    let places = random(cx, len, 1, |rng| Int2::new(position(rng, 7), position(rng, 5)))?;
    let (counts, clusters) = (cx.stream_from([5, 7], &[3; 35])?, cx.stream(6)?);
    let (counter, tickets) = (cx.stream(1)?, cx.stream(len)?);
    kernels::tally(&places, &random(cx, len, 2, amount)?, &counts, &clusters, &counter, &tickets)?;
    tickets.sort()?;
    Ok((counts.to_vec()?, clusters.to_vec()?, tickets.to_vec()?))
}

#[test]
fn atomic_additions_whose_results_are_ignored_go_through_bins() -> Result<()> {
    assert_as_ordered(&contexts(), |cx| tallied(cx, 20_011))?;
    let profiled = |options: &mut Options| {
        (options.limits.as_hardware, options.profiling) = (true, brook::Profiling::Collect);
    };
    for cx in each(&[Runtime::Compute], profiled) {
        tallied(&cx, 20_011)?;
        let profile = cx.profile().expect("it was asked for").to_string();
        assert!(profile.contains("words of bins"), "{profile}");
    }
    Ok(())
}

#[test]
fn deterministic_sums_round_as_unoptimised_ones_do() -> Result<()> {
    let ordered = each(&BACK_ENDS, |options| options.deterministic = true);
    for (cx, reference) in ordered.iter().zip(each(&BACK_ENDS, |options| options.optimise = false))
    {
        let sums = |cx| add_to_row(cx, 5, 100_003, |rng| rng.next() as f32 / 7.0);
        assert_eq!(sums(cx)?, sums(&reference)?, "{cx:?}");
    }
    Ok(())
}

#[test]
fn a_small_result_is_read_in_the_submission_that_computes_it() -> Result<()> {
    for cx in each(&[Runtime::Compute], |_| {}) {
        let (grid, _) = deposit(&cx, 5, 100)?;
        let before = cx.stats().submissions;
        grid.to_vec()?;
        assert_eq!(cx.stats().submissions - before, 1);
    }
    Ok(())
}
