//! What Brook has beyond BrookGPU and Brook+, as Rust calls it.

use brook::{Check, Context, ErrorKind, Float2, Float3, Float3x3, Float4, Int2, Runtime, f16};

use super::{BACK_ENDS, GPUS, Rng, each, start};

pub(super) mod modules {
    brook::include_br!();
}
use modules::{additions as kernels, other};

/// Every back end, and the GPUs again without their optional types and atomics.
fn with_stand_ins() -> Vec<Context> {
    [each(&BACK_ENDS, |_| {}), each(&GPUS, |it| it.limits.baseline = true)].concat()
}

fn cpu() -> Context {
    start(Runtime::Cpu, |_| {}).unwrap()
}

/// Floats with any digits, whose products and quotients are far from the ends of the range.
fn floats(rng: &mut Rng, count: usize) -> Vec<f32> {
    (0..count)
        .map(|_| f32::from_bits(rng.next() & 0x807f_ffff | (107 + rng.next() % 40) << 23))
        .collect()
}

#[test]
fn the_listed_instances_of_a_template_are_one_generic_function() -> brook::Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        let (x, n) = (cx.stream_from(2, &[1.5, -2.0])?, cx.stream_from(2, &[1i64 << 40, 3])?);
        kernels::saxpy(2.0f32, &x, &x, &x)?;
        kernels::on_domain::saxpy(brook::Domain::new().size([1]), 1 << 20, &n, &n, &n)?;
        assert_eq!((x.to_vec()?, n.to_vec()?), (vec![4.5, -6.0], vec![(1 << 60) + (1 << 40), 3]));

        let (ints, pair) =
            (cx.stream_from(2, &[2, 3])?, cx.stream_from(1, &[Float2::new(2.0, -3.0)])?);
        kernels::power::<2, _>(&ints, &ints)?;
        kernels::power::<3, _>(&pair, &pair)?;
        assert_eq!((kernels::product(&ints)?, pair.to_vec()?[0]), (36, Float2::new(8.0, -27.0)));
        ints.scatter_op(&cx.stream_from(2, &[1, 1])?, &ints, kernels::reducers::product())?;
        assert_eq!(ints.to_vec()?, [4, 9 * 36]);
    }
    Ok(())
}

#[test]
fn a_bool_is_a_constant_like_any_other() -> brook::Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        let v = cx.stream_from(1, &[Float2::new(1.0, 2.0)])?;
        kernels::negate_if(false, [true, true], &v)?;
        kernels::negate_if(true, [false, true], &v)?;
        assert_eq!(v.to_vec()?, [Float2::new(1.0, -2.0)]);
    }
    Ok(())
}

#[test]
fn a_kernel_that_returns_a_value_is_a_plain_function() {
    assert_eq!(
        kernels::swapped(kernels::Pair { first: 1, second: 2 }),
        kernels::Pair { first: 2, second: 1 }
    );
    let (mut whole, mut calls) = (0.0, 7);
    assert!(kernels::split(3.0, &mut whole, &mut calls));
    assert!(!kernels::split(-2.5, &mut whole, &mut calls));
    assert_eq!((whole, calls), (-2.0, 9));

    let grid = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
    assert_eq!(kernels::corner(&grid, Int2::new(2, 1)), 206.0);
    assert_eq!(kernels::corner(&grid, Int2::new(1, 2)), 199.0);
    assert_eq!(kernels::corner(&grid[..0], Int2::new(0, 0)), -1.0);

    // The first word of Philox4x32-10 for a counter and a key of zeros, from its authors' test vectors.
    assert_eq!(kernels::draw(&mut kernels::seeded(0)), (0x6627_e8d5u32 >> 8) as f32 / 16_777_216.0);
}

#[test]
fn a_struct_from_a_shared_header_is_one_type() -> brook::Result<()> {
    let cx = cpu();
    let (pairs, differences) =
        (cx.stream_from(1, &[other::Pair { first: 1, second: 5 }])?, cx.stream(1)?);
    kernels::swap_all(&pairs)?;
    other::difference(&pairs, &differences)?;
    assert_eq!(differences.to_vec()?, [4]);
    Ok(())
}

#[test]
fn a_precise_kernel_has_the_bits_of_ieee_for_a_million_operands() -> brook::Result<()> {
    const COUNT: usize = 1 << 20;
    let mut rng = Rng(1);
    let [a, b, c] = [(); 3].map(|()| floats(&mut rng, COUNT));
    for cx in each(&BACK_ENDS, |_| {}) {
        let r = cx.stream::<Float4>(COUNT)?;
        kernels::exact(
            &cx.stream_from(COUNT, &a)?,
            &cx.stream_from(COUNT, &b)?,
            &cx.stream_from(COUNT, &c)?,
            &r,
        )?;
        for (at, got) in r.to_vec()?.into_iter().enumerate() {
            let (a, b, c) = (a[at], b[at], c[at]);
            let expected = [a * b + c, a / b, a.abs().sqrt(), (a * c + b * a) - (a + c * (b - a))];
            assert_eq!(
                got.to_array().map(f32::to_bits),
                expected.map(f32::to_bits),
                "{a} {b} {c} on {}",
                cx.runtime()
            );
        }
    }
    Ok(())
}

#[test]
fn precise_doubles_have_them_too() -> brook::Result<()> {
    const COUNT: usize = 1 << 14;
    let mut rng = Rng(2);
    let [a, b] = [(); 2].map(|()| {
        floats(&mut rng, COUNT).into_iter().map(|it| f64::from(it) / 3.0).collect::<Vec<_>>()
    });
    for cx in each(&BACK_ENDS, |_| {}) {
        let r = cx.stream(COUNT)?;
        kernels::exact_double(&cx.stream_from(COUNT, &a)?, &cx.stream_from(COUNT, &b)?, &r)?;
        let expected =
            a.iter().zip(&b).map(|(a, b)| brook::Double2::new(a / b, a.abs().sqrt() * b + a));
        assert!(r.to_vec()?.into_iter().eq(expected), "on {}", cx.runtime());
    }
    Ok(())
}

#[test]
fn integers_of_64_bits_are_exact_with_or_without_the_type() -> brook::Result<()> {
    const COUNT: usize = 4096;
    let mut rng = Rng(3);
    let mut draw = || (i64::from(rng.next()) << 32 | i64::from(rng.next())) >> rng.below(64);
    let [mut a, mut b] = [(); 2].map(|()| (0..COUNT).map(|_| draw()).collect::<Vec<_>>());
    (a[0], b[0]) = (i64::MIN, -1);
    b.iter_mut().filter(|it| **it == 0).for_each(|it| *it = i64::MIN);
    for cx in with_stand_ins() {
        let (r, s, f) = (cx.stream(COUNT)?, cx.stream(COUNT)?, cx.stream(COUNT)?);
        kernels::wide(&cx.stream_from(COUNT, &a)?, &cx.stream_from(COUNT, &b)?, &r, &s, &f)?;
        let (r, s, f) = (r.to_vec()?, s.to_vec()?, f.to_vec()?);
        for (at, (&a, &b)) in a.iter().zip(&b).enumerate() {
            let (x, y) = (a as u64, b as u64);
            let highs = [
                ((u128::from(x) * u128::from(y)) >> 64) as u64,
                ((i128::from(a) * i128::from(b)) >> 64) as u64,
            ];
            let signed = [a.wrapping_mul(b), a.wrapping_div(b), a.wrapping_rem(b), a >> (b & 63)];
            let expected = (signed, [x / y, highs[0], highs[1], x << (y & 63)], a as f32);
            assert_eq!(
                (r[at].to_array(), s[at].to_array(), f[at]),
                expected,
                "{a} {b} on {}",
                cx.runtime()
            );
        }
        assert_eq!(cx.stats().cpu_fallbacks, 0);
    }
    Ok(())
}

#[test]
fn every_half_converts_exactly_and_floats_round_to_even() -> brook::Result<()> {
    let halves: Vec<_> = (0..=u16::MAX).map(f16::from_bits).filter(|it| !it.is_nan()).collect();
    let ties = halves.windows(2).map(|pair| (pair[0].to_f32() + pair[1].to_f32()) / 2.0);
    let floats: Vec<_> = ties
        .filter(|it| it.is_finite())
        .flat_map(|tie| [tie.next_down(), tie, tie.next_up()])
        .chain([65_520.0, -1e30])
        .collect();
    for cx in with_stand_ins() {
        let (widened, narrowed) = (cx.stream(halves.len())?, cx.stream(floats.len())?);
        kernels::from_half(&cx.stream_from(halves.len(), &halves)?, &widened)?;
        kernels::to_half(&cx.stream_from(floats.len(), &floats)?, &narrowed)?;
        assert!(
            widened
                .to_vec()?
                .iter()
                .zip(&halves)
                .all(|(got, it)| got.to_bits() == it.to_f32().to_bits())
        );
        assert!(
            narrowed
                .to_vec()?
                .iter()
                .zip(&floats)
                .all(|(got, &it)| got.to_bits() == f16::from_f32(it).to_bits())
        );
    }
    Ok(())
}

#[test]
fn contended_float_atomics_lose_nothing_with_or_without_native_ones() -> brook::Result<()> {
    const COUNT: usize = 50_000;
    let mut rng = Rng(4);
    let values: Vec<_> = (0..COUNT).map(|_| rng.below(201) as f32 / 2.0 - 50.0).collect();
    let places: Vec<_> = (0..COUNT).map(|_| rng.below(5) as i32 - 1).collect();
    let expected = [0, 1, 2].map(|bin| {
        let own = || values.iter().zip(&places).filter(move |it| *it.1 == bin).map(|it| *it.0);
        Float3::new(own().sum(), own().fold(0.0, f32::min), own().fold(0.0, f32::max))
    });
    for cx in with_stand_ins() {
        let bins = cx.stream(3)?;
        kernels::tally(&cx.stream_from(COUNT, &values)?, &cx.stream_from(COUNT, &places)?, &bins)?;
        assert_eq!(bins.to_vec()?, expected, "on {}", cx.runtime());
        assert_eq!(cx.stats().cpu_fallbacks, u64::from(cx.runtime() == Runtime::Fragment));
    }
    Ok(())
}

#[test]
fn stencils_with_templates_and_edge_gathers_fuse() -> brook::Result<()> {
    const STEPS: u64 = 12;
    let cells = Rng(5).ints(130 * 140);
    for step in [kernels::on_torus, kernels::in_walls] {
        let run = |cx: Context| {
            let grid = cx.stream_from([130, 140], &cells)?;
            (0..STEPS).try_for_each(|_| step(&grid, &grid))?;
            brook::Result::Ok((grid.to_vec()?, cx.stats().launches))
        };
        let (expected, launches) = run(start(Runtime::Cpu, |it| it.optimise = false).unwrap())?;
        assert_eq!(launches, STEPS);
        for cx in each(&[Runtime::Compute], |it| {
            (it.limits.as_hardware, it.limits.always_fuses) = (true, true)
        }) {
            let (cells, launches) = run(cx)?;
            assert!(cells == expected);
            assert!(launches <= STEPS / 2, "{launches} launches");
        }
    }
    Ok(())
}

#[test]
fn decompositions_hold_for_singular_tiny_and_huge_matrices() -> brook::Result<()> {
    let mut rng = Rng(6);
    let matrices =
        (0..4096).map(|nth| {
            let (scale, levels) = ([1.0, 1e-20, 1e20][nth % 3], [3, 3, 5, 2001][nth % 4]);
            Float3x3::from([(); 3].map(|()| {
                [(); 3].map(|()| (rng.below(levels) as f32 - (levels / 2) as f32) * scale)
            }))
        });
    let matrices: Vec<_> = matrices.collect();
    for cx in each(&[Runtime::Cpu, Runtime::Compute], |_| {}) {
        let errors = cx.stream::<Float4>(matrices.len())?;
        kernels::decompose(&cx.stream_from(matrices.len(), &matrices)?, &errors)?;
        for (matrix, errors) in matrices.iter().zip(errors.to_vec()?) {
            assert!(errors.to_array().iter().all(|&error| error < 5e-5), "{matrix:?}: {errors:?}");
        }
    }
    Ok(())
}

#[test]
fn a_shape_that_does_not_divide_is_reported_or_refused() -> brook::Result<()> {
    let call = |cx: &Context, input: [usize; 2]| {
        let (x, r) =
            (cx.stream_from(input, &vec![1.0f32; input[0] * input[1]])?, cx.stream([4, 6])?);
        kernels::saxpy(1.0, &x, &x, &r)
    };
    let (checked, strict) = (
        start(Runtime::Cpu, |it| it.check = Check::Report).unwrap(),
        start(Runtime::Cpu, |it| it.strict_shapes = true).unwrap(),
    );
    for cx in [&checked, &strict] {
        call(cx, [8, 3])?;
    }
    assert!(checked.check_reports().is_empty());
    call(&cpu(), [6, 4])?;
    call(&checked, [6, 4])?;
    let fault = "the input `x` is <6, 4> and the domain is <4, 6>";
    assert!(checked.check_reports()[0].contains(fault), "{:?}", checked.check_reports());
    let error = call(&strict, [6, 4]).unwrap_err();
    assert!(error.kind() == ErrorKind::Shape && error.to_string().contains(fault));
    Ok(())
}

#[test]
fn a_checked_run_reports_no_read_of_a_stream_that_only_gives_its_shape() -> brook::Result<()> {
    let cx = start(Runtime::Cpu, |it| it.check = Check::Report).unwrap();
    let width = cx.stream(1)?;
    kernels::width_of(&cx.stream(7)?, &width)?;
    assert_eq!((width.to_vec()?, cx.check_reports()), (vec![7], Vec::new()));
    Ok(())
}

#[test]
fn a_checked_run_takes_atomic_changes_for_no_race() -> brook::Result<()> {
    for cx in each(&BACK_ENDS, |it| it.check = Check::Compare) {
        kernels::tally(
            &cx.stream_from(3, &[1.0, 2.0, 3.0])?,
            &cx.stream_from(1, &[0])?,
            &cx.stream(1)?,
        )?;
        cx.finish()?;
        assert_eq!(cx.check_reports(), [""; 0]);
    }
    Ok(())
}
