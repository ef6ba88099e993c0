//! Optimisations, by counting launches, allocations and loads.

use super::{BACK_ENDS, GPUS, Rng, each, kernels, mixed, start, wrapping_sum};
use brook::{Context, Result, Runtime, Stream};

const LEN: usize = 10_000;

/// Three calls into a sum, with the temporaries still in scope.
fn chain(cx: &Context, x: &Stream<i32>) -> Result<(i32, [Stream<i32>; 2])> {
    let (t, byte, u) = (cx.stream(LEN)?, cx.stream::<u8>(LEN)?, cx.stream(LEN)?);
    kernels::mix(3, x, x, &t)?;
    kernels::to_byte(&t, &byte)?;
    kernels::from_byte(&byte, &u)?;
    Ok((kernels::total(&u)?, [t, u]))
}

#[test]
fn a_chain_is_one_launch_and_its_temporaries_take_no_memory() -> Result<()> {
    let xs = Rng(1).ints(LEN);
    let bytes: Vec<_> =
        xs.iter().map(|&x| i32::from(mixed(3, x, x).wrapping_add(200) as u8)).collect();
    for cx in each(&BACK_ENDS, |_| {}) {
        let (total, [_, last]) = chain(&cx, &cx.stream_from(LEN, &xs)?)?;
        cx.finish()?;
        let stats = cx.stats();
        assert_eq!(
            (total, stats.calls, stats.launches),
            (wrapping_sum(bytes.clone()), 4, 1),
            "{cx:?}"
        );
        assert!(stats.peak_bytes < 5 * LEN as u64, "{cx:?}: {stats:?}");
        assert_eq!(last.to_vec()?, bytes, "a temporary is still there when it is asked for");
    }
    Ok(())
}

#[test]
fn without_optimisation_each_call_is_a_launch() -> Result<()> {
    for cx in each(&BACK_ENDS, |options| options.optimise = false) {
        chain(&cx, &cx.stream(LEN)?)?;
        assert_eq!(cx.stats().launches, 4, "{cx:?}");
    }
    Ok(())
}

#[test]
fn repeated_inputs_and_iterators_fuse() -> Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        let (row, t, sums) =
            (cx.stream_from([1, 4], &[1, 2, 3, 4])?, cx.stream([3, 4])?, cx.stream([3, 1])?);
        kernels::from_float(&cx.iter(4, 0.0, 40.0)?, &row, &t)?;
        kernels::total_into(&t, &sums)?;
        assert_eq!((sums.to_vec()?, cx.stats().launches), (vec![70; 3], 1), "{cx:?}");
    }
    Ok(())
}

#[test]
fn a_result_that_is_used_again_is_stored() -> Result<()> {
    let cx = start(Runtime::Cpu, |_| {}).unwrap();
    let (x, t) = (cx.stream(LEN)?, cx.stream(LEN)?);
    kernels::mix(1, &x, &x, &t)?;
    assert_eq!([kernels::total(&t)?, kernels::total(&t)?], [5 * LEN as i32; 2]);
    t.to_vec()?;
    assert_eq!(
        cx.stats().launches,
        2,
        "the second sum stored it, so the download had nothing to run"
    );
    Ok(())
}

#[test]
fn a_loop_of_calls_stops_allocating_and_compiling() -> Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        let (a, b) = (cx.stream::<i32>([20, 20])?, cx.stream([20, 20])?);
        let steps = |count| {
            (0..count)
                .try_for_each(|_| kernels::cross_sum(&a, &b).and_then(|()| a.swap(&b)))
                .and_then(|()| cx.finish())
        };
        steps(4)?;
        let before = cx.stats();
        steps(600)?;
        let after = cx.stats();
        assert_eq!(
            (after.allocations, after.pipelines),
            (before.allocations, before.pipelines),
            "{cx:?}"
        );
        assert_eq!(after.launches - before.launches, 600);
        assert!(after.submissions - before.submissions < 10, "{cx:?}: {after:?}");
    }
    Ok(())
}

#[test]
fn calls_that_are_put_off_hold_little_old_data() -> Result<()> {
    let cx = start(Runtime::Cpu, |_| {}).unwrap();
    let (x, sum) = (cx.stream(LEN)?, cx.stream(LEN)?);
    for _ in 0..100 {
        x.upload(&[5; LEN])?;
        kernels::mix(1, &sum, &x, &sum)?;
    }
    assert_eq!(sum.to_vec()?, [0; LEN]);
    assert!(cx.stats().peak_bytes <= 6 * 4 * LEN as u64 + 4096, "{:?}", cx.stats());
    Ok(())
}

/// The one shader that some calls make, as a large GPU would get it.
pub(super) fn shader_of(
    runtime: Runtime,
    name: &str,
    calls: impl Fn(&Context, &Stream<i32>, &Stream<i32>) -> Result<()>,
) -> Option<String> {
    let folder =
        std::env::temp_dir().join(format!("brook-dump-{}-{runtime}-{name}", std::process::id()));
    let cx = start(runtime, |options| {
        options.dump = Some(folder.clone());
        (options.limits.as_hardware, options.limits.always_fuses) = (true, true);
    })?;
    let (a, r) = (cx.stream([64, 64]).unwrap(), cx.stream([64, 64]).unwrap());
    calls(&cx, &a, &r).and_then(|()| r.evaluate()).unwrap();
    let text = std::fs::read_to_string(folder.join(format!("000-{name}.wgsl"))).unwrap();
    std::fs::remove_dir_all(folder).unwrap();
    Some(text)
}

#[test]
fn element_wise_kernels_move_four_elements_at_once() {
    let Some(shader) = shader_of(Runtime::Compute, "mix_2", |_, a, r| kernels::mix(2, a, a, r))
    else {
        return;
    };
    assert_eq!((shader.matches(" a[").count(), shader.matches(" r[").count()), (1, 1), "{shader}");
    assert!(shader.contains("array<vec4<i32>>"), "{shader}");
}

#[test]
fn a_stencil_shares_loads_between_rows() {
    let Some(shader) = shader_of(Runtime::Compute, "cross_sum", |_, a, r| kernels::cross_sum(a, r))
    else {
        return;
    };
    // Eight rows: two side neighbours each, and one column of ten.
    assert_eq!(
        (shader.matches("g[").count(), shader.matches(" r[").count()),
        (8 * 2 + 10, 8),
        "{shader}"
    );
    assert!(!shader.contains("f32"), "the float indices are integers:\n{shader}");
}

#[test]
fn a_matrix_product_loads_a_row_and_a_column_for_a_whole_tile() {
    let calls = |cx: &Context, a: &Stream<i32>, r: &Stream<i32>| {
        kernels::product(64, 0, a, &cx.stream([64, 64])?, r)
    };
    let Some(shader) = shader_of(Runtime::Compute, "product", calls) else { return };
    // A turn reads four rows of `a` or four columns of `b` at once, from workgroup memory.
    let count = |text: &str| shader.matches(text).count();
    assert_eq!(
        (count("var<workgroup>"), count("array<vec4<i32>, "), count("c[")),
        (2, 2, 16),
        "{shader}"
    );
    let loads = shader.lines().filter(|line| line.trim_start().starts_with("ahead")).count();
    assert!((1..count(" * ") / 16).contains(&loads), "a load serves many products:\n{shader}");
}

#[test]
fn only_loops_that_may_be_endless_are_guarded() {
    for runtime in GPUS {
        let tests_allowance = |line: &str| line.trim_start().starts_with("if !(turns");
        let is_guarded = |shader: String| shader.lines().any(tests_allowance);
        let counted = shader_of(runtime, "churn", |cx, _, _| kernels::churn(99, &cx.stream(4)?))
            .map(is_guarded);
        let open = shader_of(runtime, "collatz", |cx, _, r| {
            kernels::collatz(&cx.stream_from(1, &[6])?, r)
        })
        .map(is_guarded);
        assert!(counted != Some(true) && open != Some(false), "{runtime}");
    }
}

#[test]
fn a_discard_spares_what_was_fused_into_it() -> Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        let (x, t, r) = (cx.stream_from(2, &[6, 9])?, cx.stream(2)?, cx.stream(2)?);
        kernels::stamp(&x, &t)?;
        kernels::total(&t)?;
        kernels::odd_only(&t, &r)?;
        assert_eq!(
            (t.to_vec()?, r.to_vec()?, cx.stats().launches),
            (vec![6, 13], vec![0, 4], 2),
            "{cx:?}"
        );
    }
    Ok(())
}
