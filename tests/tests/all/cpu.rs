//! The CPU back end: SIMD lanes against plain code, and reductions against Rust.

use brook::{
    Context, Element, ErrorKind, Fixed, Float3, Int2, Int4, Options, Result, Runtime, Short2,
    Stream, Uchar4, Uint2,
};
use kernels::{Body, Pair};

#[forbid(unsafe_code)]
mod kernels {
    brook::include_br!("lanes");
}

fn context(optimise: bool) -> Context {
    let mut options = Options::default().on(Runtime::Cpu);
    options.optimise = optimise;
    Context::with_options(options).unwrap()
}

fn hash(at: usize) -> u32 {
    ((at as u64 + 1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .rotate_left(29)
        .wrapping_mul(0xbf58_476d_1ce4_e5b9)
        >> 32) as u32
}

fn fraction(word: u32) -> f32 {
    (word >> 8) as f32 / (1 << 24) as f32
}

fn noise<T: Element, const N: usize>(
    cx: &Context,
    shape: [usize; N],
    make: impl Fn(u32) -> T,
) -> Stream<T> {
    let data: Vec<T> = (0..shape.iter().product()).map(hash).map(make).collect();
    cx.stream_from(shape, &data).unwrap()
}

fn bytes<T: Element>(stream: &Stream<T>) -> Vec<u8> {
    brook::raw::bytemuck::cast_slice(&stream.to_vec().unwrap()).to_vec()
}

/// Narrower than the lanes, exactly as wide, with a tail, and large enough for several threads.
const SHAPES: [[usize; 2]; 5] = [[3, 15], [1, 16], [6, 37], [1, 1000], [21, 131]];

type Case = fn(i32, &Stream<f32>, &Stream<i32>, &Stream<f32>, &Stream<f32>) -> Result<()>;

#[test]
fn lanes_give_the_bits_of_plain_code() {
    macro_rules! cases {
        ($($name:ident)*) => { [$((stringify!($name), kernels::$name as Case)),*] };
    }
    let cases = cases!(branches counter_read_after_its_loop counter_that_stays_scalar nested_exits
        endless_loop_that_nothing_enters switches arrays discards stencil shortest_paths along_rows
        wrapped_edges types edges_of_every_kind);
    for ((name, case), shape) in
        cases.into_iter().flat_map(|case| SHAPES.map(|shape| (case, shape)))
    {
        let [fast, plain] = [true, false].map(|optimise| {
            let cx = context(optimise);
            let (a, k) = (
                noise(&cx, [shape[0], shape[1] / 2 + 1], fraction),
                noise(&cx, shape, |word| (word % 41) as i32),
            );
            let (g, r) =
                (noise(&cx, [19, 45], |word| fraction(!word)), noise(&cx, shape, fraction));
            let a = if shape[0] == 1 { r.clone() } else { a };
            case(3, &a, &k, &g, &r).unwrap();
            bytes(&r)
        });
        assert!(fast == plain, "`{name}` differs over {shape:?}");
    }
}

#[test]
fn structs_and_small_types_keep_their_layout_and_zero_padding() {
    let body = |word: u32| Body {
        tag: word as u8,
        weight: fraction(word),
        at: Short2::new((word % 50) as i16, -7),
        mass: word.into(),
        last: (word % 3) as i8 - 1,
        ..Body::default()
    };
    let [fast, plain] = [true, false].map(|optimise| {
        let cx = context(optimise);
        let (bodies, colours) =
            (noise(&cx, [3, 45], body), noise(&cx, [40], |word| Uchar4::from(word.to_le_bytes())));
        let (moved, level, half) =
            (cx.stream([3, 45]).unwrap(), cx.stream([3, 45]).unwrap(), cx.stream([3, 45]).unwrap());
        kernels::layouts(
            body(9 << 28),
            &bodies,
            &colours,
            &noise(&cx, [45], |word| Fixed(word as u8)),
            &moved,
            &level,
            &half,
        )
        .unwrap();
        let first = moved.to_vec().unwrap()[0];
        assert_eq!(first, Body { weight: first.weight, at: first.at, ..body(hash(0)) });
        [bytes(&moved), bytes(&level), bytes(&half)]
    });
    assert!(fast == plain);
}

#[test]
fn loops_keep_the_zeros_and_nans_of_min_and_max() {
    // In the second set, most spans end with no total in doubt.
    let sets =
        [[0.0, -0.0, f32::NAN, -f32::NAN, 1.0, -1.0], [3.0, -2.0, 1.0, -f32::NAN, 5.0, -7.0]];
    for (set, turns) in sets.into_iter().flat_map(|set| [0, 1, 2, 5].map(|turns| (set, turns))) {
        let [fast, plain] = [true, false].map(|optimise| {
            let (cx, pick) = (context(optimise), |word: u32| set[word as usize % set.len()]);
            let start =
                noise(&cx, [5, 203], |word| if word % 64 == 0 { f32::NAN } else { pick(word % 3) });
            let [least, most, chosen] = [(); 3].map(|()| cx.stream([5, 203]).unwrap());
            let g = noise(&cx, [5, 203], |word| pick(word >> 8));
            kernels::extremes(turns, &start, &g, &least, &most, &chosen).unwrap();
            let bits = |value: f32| (!value.is_nan()).then(|| value.to_bits());
            [least, most, chosen]
                .map(|it| Vec::from_iter(it.to_vec().unwrap().into_iter().map(bits)))
        });
        assert!(fast == plain, "{turns} turns over {set:?}");
    }
}

#[test]
fn elements_of_a_few_words_move_through_lanes_unchanged() {
    let pair = |word: u32| Pair {
        count: word as i16,
        level: Fixed((word >> 16) as u8),
        sign: (word >> 24) as i8,
        weight: fraction(word),
    };
    let [fast, plain] = [true, false].map(|optimise| {
        let cx = context(optimise);
        let (k, pairs) = (noise(&cx, [83], |word| (word % 70) as i32 - 3), noise(&cx, [61], pair));
        let triples =
            noise(&cx, [61], |word| Float3::from([0, 8, 16].map(|by| fraction(word << by))));
        let quads =
            noise(&cx, [61], |word| Int4::from([0, 5, 9, 14].map(|by| (word << by) as i32)));
        let shorts = noise(&cx, [61], |word| word as i16);
        let (pair, triple, quad) =
            (cx.stream(83).unwrap(), cx.stream(83).unwrap(), cx.stream(83).unwrap());
        let (small, narrow) = (cx.stream(83).unwrap(), cx.stream(83).unwrap());
        kernels::few_words(
            &k, &pairs, &triples, &quads, &shorts, &pair, &triple, &quad, &small, &narrow,
        )
        .unwrap();
        [bytes(&pair), bytes(&triple), bytes(&quad), bytes(&small), bytes(&narrow)]
    });
    assert!(fast == plain);
}

#[test]
fn the_last_lanes_of_a_row_repeat_no_effect() {
    let cx = context(true);
    let ks: Vec<i32> = (0..5003).map(|at| (hash(at) % 1000) as i32).collect();
    let (k, totals, before) = (
        cx.stream_from(ks.len(), &ks).unwrap(),
        cx.stream_from(ks.len(), &ks).unwrap(),
        cx.stream(ks.len()).unwrap(),
    );
    kernels::add_in_place(&k, &totals, &before).unwrap();
    assert!(before.to_vec().unwrap() == ks);
    assert!(totals.to_vec().unwrap().into_iter().eq(ks.iter().map(|k| k + k % 4 * k)));

    let kept = cx.stream(1).unwrap();
    kernels::keep_odd(&k, &kept).unwrap();
    let odd = ks.iter().filter(|&k| k % 2 == 1).map(|&k| Int2::new(k, k.ilog2() as i32));
    assert!(kept.to_vec().unwrap().into_iter().eq(odd));
}

#[test]
fn groups_that_overhang_push_in_the_order_of_the_domain() {
    let cx = context(true);
    let (k, seen) =
        (cx.stream_from([3, 5], &(0..15).collect::<Vec<_>>()).unwrap(), cx.stream(1).unwrap());
    kernels::group_pushes(&k, &seen).unwrap();
    // The last column's neighbour is missing, and has written nothing.
    let neighbour = |at: i32| if at % 5 == 4 { 0 } else { at / 5 * 5 + ((at % 5) ^ 1) };
    assert_eq!(
        seen.to_vec().unwrap(),
        (0..15).flat_map(|at| [at, neighbour(at)]).collect::<Vec<_>>()
    );
}

/// Each block's elements, folded in row-major order.
fn reduced<T: Copy>(
    data: &[T],
    shape: [usize; 3],
    target: [usize; 3],
    fold: impl Fn(T, T) -> T,
) -> Vec<T> {
    let mut results = vec![None; target.iter().product()];
    for (at, &value) in data.iter().enumerate() {
        let position = [at / shape[2] / shape[1], at / shape[2] % shape[1], at % shape[2]];
        let block = (0..3).fold(0, |block, axis| {
            block * target[axis] + position[axis] / (shape[axis] / target[axis])
        });
        results[block] = Some(results[block].map_or(value, |earlier| fold(earlier, value)));
    }
    results.into_iter().flatten().collect()
}

const BLOCKS: [([usize; 3], [usize; 3]); 12] = [
    ([1, 1, 1], [1, 1, 1]),
    ([1, 4, 9], [1, 4, 9]),
    ([1, 1, 33], [1, 1, 1]),
    ([1, 7, 20_011], [1, 1, 1]),
    ([1, 50, 547], [1, 50, 1]),
    ([1, 3000, 3], [1, 3000, 1]),
    ([1, 547, 50], [1, 1, 50]),
    ([1, 270, 1030], [1, 1, 1030]),
    ([1, 40_000, 3], [1, 1, 3]),
    ([1, 100, 200], [1, 50, 20]),
    ([6, 70, 90], [2, 2, 45]),
    ([40, 5, 17], [1, 5, 1]),
];

#[test]
fn every_block_shape_reduces_in_order_also_from_a_view() {
    let cx = context(true);
    for ((shape, target), margin) in
        BLOCKS.into_iter().flat_map(|blocks| [(blocks, 0), (blocks, 1)])
    {
        let [z, y, x] = shape;
        let within = || [0..z, 0..y, margin..x + margin];
        let maps = noise(&cx, [z, y, x + margin], |word| Uint2::new(word | 1, word >> 3))
            .view(within())
            .unwrap();
        let composed = cx
            .stream([target[0], target[1], target[2] + margin])
            .unwrap()
            .view(target.map(|extent| 0..extent))
            .unwrap();
        kernels::compose_into(&maps, &composed).unwrap();
        let compose = |r: Uint2, a: Uint2| r * a.x + Uint2::new(0, a.y);
        assert!(
            composed.to_vec().unwrap() == reduced(&maps.to_vec().unwrap(), shape, target, compose),
            "{shape:?} to {target:?}"
        );

        let (words, sums) = (
            noise(&cx, [z, y, x + margin], |word| word).view(within()).unwrap(),
            cx.stream(target).unwrap(),
        );
        kernels::sum_words_into(&words, &sums).unwrap();
        assert!(
            sums.to_vec().unwrap()
                == reduced(&words.to_vec().unwrap(), shape, target, u32::wrapping_add),
            "{shape:?} to {target:?}"
        );
    }
}

#[test]
fn sums_have_the_same_bits_fused_or_plain() {
    for (shape, target) in BLOCKS {
        let [fast, plain] = [true, false].map(|optimise| {
            let cx = context(optimise);
            let (a, row, sums) = (
                noise(&cx, shape, fraction),
                noise(&cx, [shape[2]], fraction),
                cx.stream(target).unwrap(),
            );
            let t = cx.stream(shape).unwrap();
            kernels::scale(&a, &row, &t).unwrap();
            kernels::by_column(&t, &t).unwrap();
            kernels::sum_into(&t, &sums).unwrap();
            bytes(&sums)
        });
        assert!(fast == plain, "{shape:?} to {target:?}");
    }
}

#[test]
fn a_long_sum_has_the_error_of_a_tree() {
    let (cx, len) = (context(true), 3_000_000);
    let total = kernels::sum(&cx.stream_from(len, &vec![0.1f32; len]).unwrap()).unwrap();
    assert!((f64::from(total) / (f64::from(0.1f32) * len as f64) - 1.0).abs() < 1e-6, "{total}");
}

#[test]
fn a_sized_gather_takes_host_memory_of_its_size() {
    let cx = context(true);
    let (g, r) =
        (cx.stream_from([2, 2], &[1.0, 2.0, 3.0, 4.0]).unwrap(), cx.stream([1, 2]).unwrap());
    kernels::convolve(&[[1.0, 10.0, 0.0], [100.0, 0.0, 1000.0]], &g, &r).unwrap();
    assert_eq!(r.to_vec().unwrap(), [4321.0, 4422.0]);
    kernels::on_domain::convolve(brook::Domain::new().offset([0, 1]), &vec![1.0; 6], &g, &r)
        .unwrap();
    assert_eq!(r.to_vec().unwrap(), [4321.0, 18.0]);
    assert_eq!(kernels::convolve(&[1.0; 5][..], &g, &r).unwrap_err().kind(), ErrorKind::Shape);
}

#[test]
fn a_reduce_function_is_an_operation_for_a_scatter() {
    let cx = context(true);
    let (maps, at) =
        (cx.stream_from(1, &[Uint2::new(1, 5)]).unwrap(), cx.stream::<i32>(2).unwrap());
    let later = cx.stream_from(2, &[Uint2::new(10, 1), Uint2::new(10, 2)]).unwrap();
    maps.scatter_op(&at, &later, kernels::reducers::compose).unwrap();
    assert_eq!(maps.to_vec().unwrap(), [Uint2::new(100, 512)]);
}

#[test]
fn scans_and_sorts_span_several_blocks() {
    let cx = context(true);
    let keys = noise(&cx, [140_001], |word| (word % 2001) as f32 - 1000.0);
    let mut pairs: Vec<_> = keys.to_vec().unwrap().into_iter().zip(0u32..).collect();
    let sums = pairs.iter().scan(0.0, |sum, &(key, _)| Some(std::mem::replace(sum, *sum + key)));
    assert!(keys.scan_exclusive().unwrap().to_vec().unwrap().into_iter().eq(sums));

    let places = cx.stream_from(pairs.len(), &(0..pairs.len() as u32).collect::<Vec<_>>()).unwrap();
    places.sort_by_key(&keys).unwrap();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert!(keys.to_vec().unwrap().into_iter().zip(places.to_vec().unwrap()).eq(pairs));
}
