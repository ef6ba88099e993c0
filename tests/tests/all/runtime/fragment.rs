//! The fragment back end keeps to render passes, whatever the limits.

use super::{Rng, kernels, mixed, start, wrapping_sum};
use brook::{Context, ErrorKind, Int4, Result, Runtime};

fn cramped() -> Option<Context> {
    start(Runtime::Fragment, |options| {
        (options.limits.baseline, options.limits.texture_side, options.fuse) =
            (true, Some(16), false)
    })
}

fn assert_only_drew(cx: &Context) {
    let stats = cx.stats();
    assert!(
        stats.render_passes > 0 && (stats.compute_passes, stats.cpu_fallbacks) == (0, 0),
        "{stats:?}"
    );
}

#[test]
fn a_stream_longer_than_a_texture_is_wide_folds() -> Result<()> {
    let Some(cx) = cramped() else { return Ok(()) };
    let xs = Rng(1).ints(201);
    let backwards: Vec<i32> = (0..201).rev().collect();
    let (x, r, kept) = (cx.stream_from(201, &xs)?, cx.stream(201)?, cx.stream(0)?);
    assert_eq!((x.texture()?.width(), x.texture()?.height()), (16, 13));
    kernels::look_up(&cx.stream_from(201, &backwards)?, &x, &r)?;
    assert!(r.to_vec()?.iter().eq(xs.iter().rev()));
    assert_eq!(kernels::total(&x)?, wrapping_sum(xs.clone()));
    kernels::repeat_some(&x.slice(0..100)?, &kept)?;
    assert_eq!(
        kept.len(),
        xs[..100].iter().map(|x| usize::from(x % 3 == 0) + usize::from(x % 2 == 0)).sum::<usize>()
    );
    assert_only_drew(&cx);

    let error = cx.stream::<i32>(257).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Limit
            && ["257", "256"].iter().all(|size| error.to_string().contains(size)),
        "{error}"
    );
    Ok(())
}

#[test]
fn outputs_beyond_the_attachments_take_more_passes() -> Result<()> {
    let Some(cx) = cramped() else { return Ok(()) };
    let (p, q, r, s, t) =
        (cx.stream(3)?, cx.stream(3)?, cx.stream(3)?, cx.stream(3)?, cx.stream(3)?);
    kernels::spread(&cx.stream_from(3, &[1, 2, 70_000])?, &p, &q, &r, &s, &t)?;
    assert_eq!(cx.stats().render_passes, 2, "56 bytes a pixel, of which WebGL2 takes 32 at once");
    assert_eq!([p.to_vec()?[1], q.to_vec()?[1], r.to_vec()?[1]], [2, 3, 4].map(Int4::splat));
    assert_eq!((s.to_vec()?, t.to_vec()?), (vec![1, 2, 4464], vec![-1, -2, -70_000]));
    assert_only_drew(&cx);
    Ok(())
}

#[test]
fn an_in_place_call_goes_back_and_forth_between_two_textures() -> Result<()> {
    let Some(cx) = cramped() else { return Ok(()) };
    let x = cx.stream_from(1, &[7])?;
    (0..9).try_for_each(|_| kernels::mix(3, &x, &x, &x))?;
    let stats = cx.stats();
    assert_eq!((stats.allocations, stats.render_passes, stats.downloaded_bytes), (2, 9, 0));
    assert_eq!(x.to_vec()?, [(0..9).fold(7, |x, _| mixed(3, x, x))]);
    assert_only_drew(&cx);
    Ok(())
}

#[test]
fn more_inputs_than_textures_go_to_the_cpu() -> Result<()> {
    let Some(cx) = start(Runtime::Fragment, |options| options.limits.bindings = Some(4)) else {
        return Ok(());
    };
    let s = (1..=6).map(|value| cx.stream_from(1, &[value])).collect::<Result<Vec<_>>>()?;
    kernels::total_of_six(&s[0], &s[1], &s[2], &s[3], &s[4], &s[5], &s[0], &cx.stream(1)?)?;
    assert_eq!((s[0].to_vec()?, cx.stats().cpu_fallbacks), (vec![91], 1));
    Ok(())
}
