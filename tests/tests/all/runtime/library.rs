//! Scans, sorts and indirect operations, against plain Rust.

use super::{BACK_ENDS, Rng, composed, each, kernels, start};
use brook::{Context, GatherOp, Int3, Result, Runtime, ScatterOp};

const LENGTHS: [usize; 6] = [0, 1, 7, 2_049, 4_096, 20_011];

/// Every back end, and compute once more without subgroups.
fn contexts() -> Vec<Context> {
    let mut contexts = each(&BACK_ENDS, |_| {});
    contexts.extend(start(Runtime::Compute, |options| options.limits.baseline = true));
    contexts
}

#[test]
fn scans_sum_what_came_before() -> Result<()> {
    for cx in contexts() {
        for len in LENGTHS {
            let xs = Rng(1).ints(len);
            let running =
                |sum: &mut i32, &x: &i32| Some(std::mem::replace(sum, sum.wrapping_add(x)));
            let before: Vec<_> = xs.iter().chain(&[0]).scan(0, running).collect();
            let x = cx.stream_from(len, &xs)?;
            assert!(
                x.scan_exclusive()?.to_vec()? == before[..len]
                    && x.scan()?.to_vec()? == before[1..],
                "{cx:?} {len}"
            );
        }
        let halves = cx.stream_from([3, 2_000], &[0.5f32; 6_000])?.scan()?;
        assert!(
            halves.shape() == [3, 2_000]
                && halves.to_vec()?.into_iter().eq((1..=6_000).map(|n| n as f32 / 2.0)),
            "{cx:?}"
        );
    }
    Ok(())
}

#[test]
fn sorts_are_stable_for_any_values() -> Result<()> {
    for cx in contexts() {
        for len in LENGTHS {
            let keys: Vec<i32> = Rng(2).ints(len).iter().map(|key| key % 50 * 40_000_000).collect();
            let mut order: Vec<i32> = (0..len as i32).collect();
            let wide: Vec<_> = order.iter().map(|&at| Int3::splat(at)).collect();
            let (narrow, wide, sorted) = (
                cx.stream_from(len, &order)?,
                cx.stream_from(len, &wide)?,
                cx.stream_from(len, &keys)?,
            );
            narrow.sort_by_key(&cx.stream_from(len, &keys)?)?;
            wide.sort_by_key(&sorted)?;
            order.sort_by_key(|&at| keys[at as usize]);
            assert!(
                narrow.to_vec()? == order && wide.to_vec()?.iter().map(|v| v.z).eq(order.clone()),
                "{cx:?} {len}"
            );
            assert!(
                sorted.to_vec()?.into_iter().eq(order.iter().map(|&at| keys[at as usize])),
                "{cx:?} {len}"
            );
        }
    }
    Ok(())
}

#[test]
fn every_digit_of_a_key_is_sorted_by() -> Result<()> {
    let mut rng = Rng(4);
    let keys: Vec<u32> = (0..70_001).map(|_| rng.next() | rng.next()).collect();
    let mut expected = keys.clone();
    expected.sort_unstable();
    for cx in contexts() {
        let sorted = cx.stream_from(keys.len(), &keys)?;
        sorted.sort()?;
        assert!(sorted.to_vec()? == expected, "{cx:?}");
    }
    Ok(())
}

#[test]
fn floats_and_unsigned_keys_have_their_own_order() -> Result<()> {
    let mut floats = [1.5, -0.0, f32::INFINITY, -2.0, f32::NAN, 0.0, f32::NEG_INFINITY, 1e-40];
    let unsorted = floats;
    floats.sort_by(f32::total_cmp);
    for cx in contexts() {
        let (x, u) =
            (cx.stream_from(8, &unsorted)?, cx.stream_from(4, &[u32::MAX, 3, 1 << 31, 0])?);
        x.sort()?;
        u.slice(0..3)?.sort()?;
        assert!(x.to_vec()?.into_iter().map(f32::to_bits).eq(floats.map(f32::to_bits)), "{cx:?}");
        assert_eq!(u.to_vec()?, [3, 1 << 31, u32::MAX, 0], "{cx:?}");
    }
    Ok(())
}

#[test]
fn scatters_act_in_order_however_they_collide() -> Result<()> {
    type Case = (ScatterOp<i32>, fn(i32, i32) -> i32);
    let cases: [Case; 4] = [
        (ScatterOp::Assign, |_, v| v),
        (ScatterOp::Add, i32::wrapping_add),
        (ScatterOp::Multiply, i32::wrapping_mul),
        (kernels::reducers::compose.into(), composed),
    ];
    for cx in each(&[Runtime::Cpu, Runtime::Compute], |_| {}) {
        for (bins, (op, apply)) in
            [3, 5_000].into_iter().flat_map(|bins| cases.map(|case| (bins, case)))
        {
            let mut rng = Rng(3);
            let index: Vec<i32> = (0..9_001).map(|_| rng.below(bins + 2) as i32 - 1).collect();
            let (values, mut expected) =
                (rng.ints(9_001).iter().map(|v| v | 1).collect::<Vec<_>>(), rng.ints(bins));
            let target = cx.stream_from(bins, &expected)?;
            target.scatter_op(
                &cx.stream_from(9_001, &index)?,
                &cx.stream_from(9_001, &values)?,
                op,
            )?;
            for (&at, &value) in index.iter().zip(&values) {
                expected.get_mut(at as usize).into_iter().for_each(|bin| *bin = apply(*bin, value));
            }
            assert!(
                target.to_vec()? == expected && cx.stats().cpu_fallbacks == 0,
                "{cx:?} {op:?} {bins}"
            );
        }
    }
    Ok(())
}

#[test]
fn gathers_see_the_updates_before_them() -> Result<()> {
    for cx in each(&[Runtime::Cpu, Runtime::Compute], |_| {}) {
        let (index, tickets, counters) = (
            cx.stream_from(70_000, &[9u32; 70_000])?,
            cx.stream(70_000)?,
            cx.stream_from(2, &[7.0f32, 0.5])?,
        );
        tickets.gather_op(&index, &counters, GatherOp::Increment)?;
        assert!(tickets.to_vec()?.into_iter().eq((0..70_000).map(|n| n as f32 + 0.5)), "{cx:?}");
        assert_eq!(counters.to_vec()?, [7.0, 70_000.5]);
    }
    Ok(())
}
