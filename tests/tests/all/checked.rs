//! Checked runs: each report, with its line, kernel and element, on every back end.

use brook::{Check, Context, GatherOp, Options, Result, Runtime, ScatterOp};

mod kernels {
    brook::include_br!("checked");
}

/// The reports of some calls on each back end that starts, with the file's path cut to its name.
fn reports(check: Check, calls: impl Fn(&Context) -> Result<()>) -> Vec<(Runtime, Vec<String>)> {
    let runs =
        [Runtime::Cpu, Runtime::Compute, Runtime::Fragment].into_iter().filter_map(|runtime| {
            let mut options = Options::default().on(runtime);
            options.check = check;
            // The conformance tests name a back end that cannot start, and fail CI for it.
            let cx = Context::with_options(options).ok()?;
            calls(&cx).and_then(|()| cx.finish()).unwrap();
            let shorten = |line: String| line[line.find("checked.br").unwrap_or(0)..].to_owned();
            Some((runtime, cx.check_reports().into_iter().map(shorten).collect()))
        });
    runs.collect()
}

#[track_caller]
fn expect(expected: &[&str], calls: impl Fn(&Context) -> Result<()>) {
    for (runtime, reports) in reports(Check::Compare, calls) {
        assert_eq!(reports, expected, "on {runtime}");
    }
}

#[test]
fn a_clamped_gather_is_reported_once_however_often_it_is_called() {
    let report = "checked.br:4: in `shift`, element [0][2999]: the gather `g[0][3000]` is outside <4, 3000>, \
                  and was clamped to `g[0][2999]` (3 more elements do the same)";
    expect(&[report], |cx| {
        let g = cx.stream_from([4, 3000], &[1.0; 12_000])?;
        (0..2).try_for_each(|_| kernels::shift(&g, &g))
    });
}

#[test]
fn nothing_is_reported_of_guarded_code_or_with_checks_off() {
    expect(&[], |cx| {
        kernels::guarded(
            &cx.stream_from(3, &[1.0; 3])?,
            &cx.stream_from(3, &[1, 0, 2])?,
            &cx.stream(3)?,
        )
    });
    for (runtime, reports) in
        reports(Check::Off, |cx| kernels::share(&cx.stream(3)?, &cx.stream(3)?))
    {
        assert!(reports.is_empty(), "on {runtime}");
    }
}

#[test]
fn scatter_writes_that_are_dropped_or_collide() {
    let reports = [
        "checked.br:13: in `place`, element [1]: the write to `s[-1]` is outside <4>, and was dropped (1 more element does the same)",
        "checked.br:13: in `place`, element [3]: the write to `s[2]` collides with a write by element [0]",
        "checked.br:18: in `take_from_left`, element [2]: the read of `s[1]` collides with a write by element [1] \
         (1 more element does the same)",
    ];
    expect(&reports, |cx| {
        let s = cx.stream(4)?;
        kernels::place(&cx.stream_from(5, &[2, -1, 0, 2, 4])?, &s)?;
        kernels::take_from_left(&s)
    });
}

#[test]
fn a_push_past_the_bound() {
    let report = "checked.br:23: in `repeat`, element [2]: a push to `v` is past its bound of 2, and was dropped";
    expect(&[report], |cx| kernels::repeat(&cx.stream_from(3, &[2, 0, 5])?, &cx.stream(1)?));
}

#[test]
fn integer_division_by_zero_also_across_a_barrier() {
    let reports = [
        "checked.br:27: in `share`, element [1][0]: an integer division by zero",
        "checked.br:48: in `rotate`, element [5]: an integer division by zero",
    ];
    expect(&reports, |cx| {
        kernels::share(&cx.stream_from([2, 2], &[1, 2, 0, 3])?, &cx.stream([2, 2])?)?;
        kernels::rotate(&cx.stream_from(8, &[1, 2, 3, 4, 1, 2, 0, 4])?, &cx.stream(8)?)
    });
}

#[test]
fn a_nan_or_infinity_is_traced_to_the_line_that_made_it() {
    let reports = [
        "checked.br:33: in `root`, element [1]: `r` gets infinity, which this line made",
        "checked.br:32: in `root`, element [2]: `r` gets NaN, which this line made",
        "checked.br:52: in `product`, element [1]: `r` gets infinity, which this line made",
    ];
    expect(&reports, |cx| {
        let r = cx.stream(3)?;
        kernels::root(&cx.stream_from(3, &[4.0, 0.0, -1.0])?, &r)?;
        kernels::copy(&r, &r)?;
        kernels::product(&cx.stream_from(2, &[1e30, 1e30])?).map(drop)
    });
    let given = "checked.br:36: in `copy`, element [0]: `r` gets NaN, which it was given";
    expect(&[given], |cx| kernels::copy(&cx.stream_from(1, &[f32::NAN])?, &cx.stream(1)?));
}

#[test]
fn a_local_array_and_a_stream_that_nothing_wrote() {
    let reports = [
        "checked.br:40: in `pick`, element [1]: index 3 is outside the 3 items of `table`, and was clamped",
        "checked.br:36: `copy` reads `a` before anything has written that stream",
    ];
    expect(&reports, |cx| {
        kernels::pick(&cx.stream_from(2, &[2, 3])?, &cx.stream(2)?)?;
        kernels::copy(&cx.stream(2)?, &cx.stream(2)?)
    });
}

#[test]
fn stray_indices_of_indirect_operations() {
    let reports = [
        "in `streamScatterOp`, element [1]: the index is outside <3>, and was dropped",
        "in `streamGatherOp`, element [1]: the index is outside <3>, and was clamped",
    ];
    expect(&reports, |cx| {
        let (index, a, b) = (
            cx.stream_from(3, &[0, 3, 0])?,
            cx.stream_from(3, &[1; 3])?,
            cx.stream_from(3, &[2; 3])?,
        );
        a.scatter_op(&index, &b, ScatterOp::Add)?;
        a.gather_op(&index, &b, GatherOp::Increment)
    });
}

#[test]
fn only_the_first_call_that_differs_from_the_cpu_is_reported() {
    let runs = reports(Check::Compare, |cx| {
        let values: Vec<f32> = (0..5000).map(|at| at as f32).collect();
        (0..2).try_for_each(|skipped| {
            kernels::mean(&cx.stream_from(5000 - skipped, &values[skipped..])?).map(drop)
        })
    });
    for (runtime, reports) in runs {
        let is_difference = |line: &String| {
            line.starts_with("checked.br:56: in `mean`, element [0]: `r` differs: ")
        };
        assert_eq!(
            reports.len(),
            usize::from(runtime != Runtime::Cpu),
            "on {runtime}: {reports:?}"
        );
        assert!(reports.iter().all(is_difference), "on {runtime}: {reports:?}");
    }
}

#[test]
fn the_manual_shows_its_example_and_what_the_variable_prints() {
    let page = include_str!("../../../docs/debugging.md");
    let fence =
        |language: &str| page.split("```").find_map(|block| block.strip_prefix(language)).unwrap();
    assert_eq!(fence("brook\n"), include_str!("../../conformance/checked/debugging.br"));
    let output = crate::conformance::run(
        &[("BRT_RUNTIME", "cpu"), ("BRT_CHECK", "1")],
        &["checked/debugging"],
    );
    let reports = String::from_utf8(output.stderr).unwrap();
    assert_eq!(reports.replace('\\', "/").replace("conformance/checked/", ""), fence("text\n"));
}
