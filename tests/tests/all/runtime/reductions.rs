//! The reductions that streams of numbers have ready.

use brook::{ErrorKind, Runtime, ScatterOp};

use super::{BACK_ENDS, Rng, each};

macro_rules! agree_with_the_host {
    ($($name:ident: $ty:ty),*) => {$(
        #[test]
        fn $name() -> brook::Result<()> {
            let mut rng = Rng(7);
            let data: Vec<_> = (0..7 * 11 * 13).map(|_| (3 + rng.below(90)) as $ty).collect();
            let least = data.iter().copied().reduce(<$ty>::min).unwrap();
            let most = data.iter().copied().reduce(<$ty>::max).unwrap();
            let first = |value| data.iter().position(|&it| it == value).unwrap();
            for cx in each(&BACK_ENDS, |_| {}) {
                let stream = cx.stream_from([7, 11, 13], &data)?;
                assert_eq!((stream.sum()?, stream.min()?, stream.max()?), (data.iter().sum(), least, most));
                assert_eq!((stream.min_position()?, stream.max_position()?), (first(least), first(most)));
                assert_eq!(stream.dot(&stream)?, data.iter().map(|it| it * it).sum::<$ty>());
            }
            Ok(())
        }
    )*};
}

agree_with_the_host!(of_floats: f32, of_doubles: f64, of_ints: i32, of_uints: u32, of_longs: i64, of_ulongs: u64);

#[test]
fn of_views_nans_and_nothing() -> brook::Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        let grid = cx.stream_from([2, 3], &[f32::NAN, 5.0, -1.0, f32::NAN, 2.0, 7.0])?;
        assert_eq!((grid.min()?, grid.max_position()?), (-1.0, 5));
        assert_eq!(grid.view([0..2, 1..3])?.max_position()?, 3);
        assert_eq!(grid.view([0..2, 0..1])?.min_position()?, 0);
        let empty = cx.stream::<f32>(0)?;
        assert_eq!((empty.sum()?, empty.dot(&empty)?), (0.0, 0.0));
        for error in [empty.min().err(), empty.max_position().err(), grid.dot(&cx.stream(6)?).err()]
        {
            assert_eq!(error.map(|it| it.kind()), Some(ErrorKind::Shape));
        }
    }
    Ok(())
}

#[test]
fn a_dot_product_stores_no_products() -> brook::Result<()> {
    for cx in each(&[Runtime::Cpu, Runtime::Compute], |it| it.limits.always_fuses = true) {
        let stream = cx.stream_from(1 << 16, &vec![2; 1 << 16])?;
        let before = cx.stats();
        assert_eq!(stream.dot(&stream)?, 4 << 16);
        assert!(cx.stats().peak_bytes - before.peak_bytes < 1 << 16, "on {}", cx.runtime());
    }
    Ok(())
}

#[test]
fn a_scatter_repeats_a_source_of_one_element() -> brook::Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        let (bins, index) = (cx.stream_from(3, &[1; 3])?, cx.stream_from([2, 2], &[2, 0, 2, 2])?);
        bins.scatter_op(&index, &cx.stream_from(1, &[1])?, ScatterOp::Add)?;
        bins.scatter_op(&index, &cx.stream_from(2, &[0, 3])?.slice(1..2)?, ScatterOp::Multiply)?;
        assert_eq!(bins.to_vec()?, [6, 1, 108]);
        assert_eq!(
            bins.scatter_op(&index, &cx.stream(2)?, ScatterOp::Add).unwrap_err().kind(),
            ErrorKind::Shape
        );
    }
    Ok(())
}
