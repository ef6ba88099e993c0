//! Tests of a context that several processes share. Run `processes CASE` under `mpirun`.
//!
//! `counts` must succeed. Each other case is a fault that must end the job.

use brook::{Context, ErrorKind, Options, Profiling, Result, ScatterOp, Stream};

#[allow(missing_docs, reason = "the kernels are only tests")]
mod kernels {
    brook::include_br!("processes");
}

const SIDE: usize = 384;
const ROW_BYTES: u64 = 4 * SIDE as u64;

type Grid = Stream<i32>;

fn main() -> Result<()> {
    let case = std::env::args().nth(1).unwrap_or_default();
    if case == "communicator" {
        return on_halves_of_the_world();
    }
    let cx = Context::from_world(Options::from_env()?)?;
    let (grid, is_last) = (numbered(&cx)?, cx.rank() + 1 == cx.processes());
    match case.as_str() {
        "counts" => return counts(&cx),
        "constant" => kernels::scale(is_last.into(), &grid, &grid)?,
        "call" if is_last => kernels::heat(&grid, &grid)?,
        "early" if is_last => return Ok(()),
        "error" if is_last => drop(cx.stream::<i32>([2, 2, 2, 2, 2].as_slice())?),
        "killed" if is_last => std::process::abort(),
        _ => {}
    }
    println!("the total is {}", kernels::total(&grid)?);
    Ok(())
}

fn numbered(cx: &Context) -> Result<Grid> {
    let grid = cx.stream([SIDE, SIDE])?;
    kernels::number(&grid)?;
    grid.evaluate().map(|()| grid)
}

/// The bytes and the messages that some calls make this process send. Their result must be what a
/// process gets alone.
#[track_caller]
fn sent(cx: &Context, calls: impl Fn(Grid) -> Result<Grid>) -> Result<[u64; 2]> {
    let (grid, before) = (numbered(cx)?, cx.stats());
    let result = calls(grid)?;
    result.evaluate()?;
    let after = cx.stats();
    let alone =
        calls(numbered(&Context::with_options(Options::default().on(brook::Runtime::Cpu))?)?)?;
    assert!(result.to_vec()? == alone.to_vec()?, "the results differ");
    Ok([after.sent_bytes - before.sent_bytes, after.sent_messages - before.sent_messages])
}

fn counts(cx: &Context) -> Result<()> {
    let others = cx.processes() as u64 - 1;
    let neighbours = u64::from(cx.rank() > 0) + u64::from(cx.rank() + 1 < cx.processes());
    let halos = |rows: u64| [neighbours * rows * ROW_BYTES, neighbours];
    let in_place = |call: fn(&Grid) -> Result<()>| move |grid: Grid| call(&grid).map(|()| grid);
    let into = |shape: [usize; 2], call: fn(&Grid, &Grid) -> Result<()>| {
        move |grid: Grid| grid.context().stream(shape).and_then(|to| call(&grid, &to).map(|()| to))
    };

    assert_eq!(
        sent(cx, in_place(|it| (0..9).try_for_each(|k| kernels::scale(k, it, it))))?,
        [0, 0]
    );
    assert_eq!(sent(cx, in_place(|it| kernels::heat(it, it)))?, halos(1));
    assert_eq!(sent(cx, in_place(|it| kernels::wide(40, it, it)))?, halos(40));
    assert_eq!(sent(cx, in_place(|it| kernels::torus(SIDE as i32, it, it)))?, [2 * ROW_BYTES, 2]);
    assert_eq!(
        sent(cx, in_place(|it| kernels::ghosts(SIDE as i32, it, it)))?[0],
        ROW_BYTES * if cx.rank() == 0 { 2 } else { 1 }
    );
    let pivot = sent(cx, in_place(|it| kernels::pivot(3, it, it, it)))?;
    assert_eq!(pivot, if cx.rank() == 0 { [others * ROW_BYTES, others] } else { [0, 0] });
    assert_eq!(sent(cx, in_place(|it| kernels::own_row(it, it)))?, [0, 0]);
    let sum = in_place(|it| kernels::scale(kernels::total(it)? % 7, it, it));
    assert_eq!(sent(cx, sum)?, [4 * others, others]);
    let generated = |grid: Grid| {
        let numbers = grid.context().stream([SIDE, SIDE])?;
        kernels::number(&numbers)
            .and_then(|()| kernels::scale(kernels::total(&numbers)? % 7, &grid, &grid))
            .map(|()| grid)
    };
    assert_eq!(
        sent(cx, generated)?,
        [4 * others, others],
        "a reduction of no stored stream is shared too"
    );
    // The result is small, so each process sends the others its rows of that, and nothing else.
    let coarse_part = ROW_BYTES * SIDE as u64 / 4 / (others + 1);
    assert_eq!(sent(cx, into([SIDE / 2; 2], kernels::halve))?, [others * coarse_part, others]);
    assert_eq!(sent(cx, into([1, 8], kernels::tally))?, [others * 32, others]);
    let flat = |grid: Grid| {
        let line = grid.context().stream(grid.len())?;
        line.copy_from(&grid).and_then(|()| kernels::flat(SIDE as i32, &line, &line)).map(|()| line)
    };
    assert_eq!(sent(cx, flat)?, halos(1));

    sent(cx, into([SIDE; 2], kernels::flip))?;
    sent(cx, into([1, 1], kernels::keep_odd))?;
    sent(cx, |grid| grid.scan())?;
    sent(cx, in_place(|it| it.scatter_op(&numbered(it.context())?, it, ScatterOp::Add)))?;
    fused_steps_share_an_exchange(neighbours)?;
    a_stencil_that_is_read_twice_is_exchanged_once(neighbours)?;
    a_long_loop_on_the_cpu_needs_two_parts()?;
    a_far_gather_is_reported()?;
    a_process_holds_only_its_part()?;
    if cx.rank() == 0 {
        println!("the counts are right");
    }
    Ok(())
}

fn context_with(change: impl FnOnce(&mut Options)) -> Result<Context> {
    let mut options = Options::from_env()?;
    change(&mut options);
    Context::from_world(options)
}

fn fused_steps_share_an_exchange(neighbours: u64) -> Result<()> {
    let cx = context_with(|it| it.limits.always_fuses = true)?;
    let steps = |step: fn(&Grid) -> Result<()>| {
        move |grid: Grid| (0..12).try_for_each(|_| step(&grid)).map(|()| grid)
    };
    assert_eq!(
        sent(&cx, steps(|it| kernels::heat(it, it)))?,
        [neighbours * 12 * ROW_BYTES, neighbours]
    );
    assert_eq!(sent(&cx, steps(|it| kernels::torus(SIDE as i32, it, it)))?, [24 * ROW_BYTES, 2]);
    Ok(())
}

/// Only the first turn does not know yet that the result is worth keeping.
fn a_stencil_that_is_read_twice_is_exchanged_once(neighbours: u64) -> Result<()> {
    const TURNS: u64 = 5;
    let cx = context_with(|_| ())?;
    let turns = |grid: Grid| {
        let (smooth, scaled) = (numbered(grid.context())?, numbered(grid.context())?);
        for _ in 0..TURNS {
            kernels::heat(&grid, &smooth)?;
            kernels::scale(kernels::total(&smooth)? % 7, &smooth, &scaled)?;
            kernels::scale(kernels::total(&scaled)? % 7, &grid, &grid)?;
        }
        Ok(grid)
    };
    let partial_sums = 2 * TURNS * 4 * (cx.processes() as u64 - 1);
    assert_eq!(sent(&cx, turns)?[0], (TURNS + 1) * neighbours * ROW_BYTES + partial_sums);
    Ok(())
}

fn a_long_loop_on_the_cpu_needs_two_parts() -> Result<()> {
    const ROWS: usize = 4096;
    let steps = |cx: &Context, rows: usize| {
        let grid = cx.stream([rows, SIDE])?;
        kernels::number(&grid)?;
        (0..100).try_for_each(|_| kernels::heat(&grid, &grid)).map(|()| grid)
    };
    let cx = context_with(|it| it.runtime = Some(brook::Runtime::Cpu))?;
    let grid = steps(&cx, ROWS * cx.processes())?;
    grid.evaluate()?;
    let parts = cx.stats().peak_bytes as f64 / (ROWS as u64 * ROW_BYTES) as f64;
    assert!(parts < 2.5, "it held {parts} parts");
    let alone = Context::with_options(Options::default().on(brook::Runtime::Cpu))?;
    assert!(grid.to_vec()? == steps(&alone, ROWS * cx.processes())?.to_vec()?);
    Ok(())
}

fn a_far_gather_is_reported() -> Result<()> {
    let cx = context_with(|it| it.profiling = Profiling::Collect)?;
    let twice = |grid: Grid| {
        let table = numbered(grid.context())?;
        (0..2)
            .try_for_each(|_| {
                kernels::anywhere(&grid, &table, &grid).and_then(|()| grid.evaluate())
            })
            .map(|()| grid)
    };
    assert_eq!(sent(&cx, twice)?[1], cx.processes() as u64 - 1, "an unchanged table is sent once");
    let profile = cx.profile().expect("it is on").to_string();
    assert!(profile.contains("the gather `table` may read anywhere"), "{profile}");
    Ok(())
}

/// The context has too little memory for a whole stream.
fn a_process_holds_only_its_part() -> Result<()> {
    let cx = context_with(|it| it.limits.memory_bytes = Some(ROW_BYTES * SIDE as u64 * 9 / 10))?;
    let (grid, sums) = (cx.stream::<i32>([SIDE, SIDE])?, cx.stream([1, 4])?);
    let part = grid.part()?;
    let own: Vec<_> = part.clone().map(|index| index as i32 % 5).collect();
    grid.upload_part(&own)?;
    assert_eq!(kernels::total(&grid)?, (0..grid.len() as i32).map(|index| index % 5).sum());
    let mut back = vec![0; part.len()];
    grid.download_part(&mut back)?;
    assert!(back == own && part.len() == grid.len() / cx.processes());

    let called = kernels::anywhere(&sums, &grid, &sums).and_then(|()| sums.to_vec());
    let error = called.expect_err("all of the table cannot fit");
    assert!(
        error.kind() == ErrorKind::OutOfMemory && error.to_string().contains("`table`"),
        "{error}"
    );
    Ok(())
}

/// The application starts MPI, and the two halves of its world make different calls.
fn on_halves_of_the_world() -> Result<()> {
    use brook::mpi::{self, topology::Color, traits::Communicator};
    let universe = mpi::initialize().expect("it starts once");
    let half = universe.world().rank() % 2;
    let own = universe.world().split_by_color(Color::with_value(half)).expect("it has a colour");
    let cx = Context::from_communicator(&own, Options::from_env()?)?;
    let grid = cx.stream([SIDE, SIDE])?;
    kernels::scale(0, &grid, &grid)?;
    kernels::scale(half, &grid, &grid)?;
    assert_eq!(kernels::total(&grid)?, (half + 1) * grid.len() as i32);
    println!("half {half} has {} processes", cx.processes());
    Ok(())
}
