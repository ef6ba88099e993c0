//! What fails says so, and never hands back a wrong result.

use super::{BACK_ENDS, GPUS, each, kernels, start};
use brook::{Context, ErrorKind, Options, Result, Runtime};

fn assert_fails<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, words: &[&str]) {
    let error = result.unwrap_err();
    assert!(
        error.kind() == kind && words.iter().all(|word| error.to_string().contains(word)),
        "{error:?}"
    );
}

#[test]
fn wrong_arguments_leave_the_streams_as_they_were() -> Result<()> {
    let [cx, other] = [(); 2].map(|()| start(Runtime::Cpu, |_| {}).unwrap());
    let (a, b) = (cx.stream_from([2, 3], &[1; 6])?, cx.stream::<i32>(4)?);
    assert_fails(kernels::fork(&a, &a, &a, &b), ErrorKind::Shape, &["fork", "<2, 3>", "<4>"]);
    assert_fails(kernels::fork(&b, &b, &a, &a), ErrorKind::Argument, &["low", "high", "overlap"]);
    assert_fails(kernels::mix(1, &other.stream(1)?, &a, &a), ErrorKind::Argument, &["contexts"]);
    assert_fails(kernels::mix(1, &cx.stream(0)?, &a, &a), ErrorKind::Shape, &["empty"]);
    assert_fails(kernels::total_into(&a, &cx.stream(2)?), ErrorKind::Shape, &["<2, 1>", "<1, 3>"]);
    assert_fails(kernels::total_into(&a, &cx.stream([2, 2])?), ErrorKind::Shape, &["divide"]);
    assert_fails(kernels::repeat_some(&a, &b.slice(0..2)?), ErrorKind::Argument, &["view"]);
    assert_fails(a.upload(&[0; 5]), ErrorKind::Shape, &["6", "5"]);
    assert_fails(a.view([0..3, 0..1]), ErrorKind::Shape, &["outside"]);
    assert_fails(cx.iter(2, 0.0, 1.0)?.upload(&[0.0; 2]), ErrorKind::Argument, &["iterator"]);
    let view = b.slice(1..3)?;
    b.swap(&cx.stream(9)?)?;
    assert_fails(view.to_vec(), ErrorKind::Shape, &["<4>", "<9>"]);
    assert_eq!(a.to_vec()?, [1; 6]);
    Ok(())
}

#[test]
fn a_back_end_that_cannot_start_is_an_error() {
    let mut options = Options::default().on(Runtime::Compute);
    options.adapter = Some("an abacus".to_owned());
    assert_fails(Context::with_options(options), ErrorKind::Unavailable, &["an abacus"]);
}

#[test]
fn running_out_of_memory_leaves_everything_usable() -> Result<()> {
    for cx in each(&BACK_ENDS, |options| options.limits.memory_bytes = Some(100_000)) {
        let (a, ballast, r) = (
            cx.stream_from(10_000, &[1; 10_000])?,
            cx.stream_from(10_000, &[2; 10_000])?,
            cx.stream(10_000)?,
        );
        assert_fails(cx.stream_from(10_000, &[3; 10_000]), ErrorKind::OutOfMemory, &["40000"]);
        kernels::mix(2, &a, &a, &r)?;
        assert_fails(r.to_vec(), ErrorKind::OutOfMemory, &["mix"]);
        assert_eq!(ballast.to_vec()?, [2; 10_000]);
        drop(ballast);
        assert_eq!(r.to_vec()?, [6; 10_000], "{cx:?}");
    }
    Ok(())
}

#[test]
fn a_lost_device_fails_every_later_operation() -> Result<()> {
    for cx in each(&GPUS, |_| {}) {
        let a = cx.stream_from(4, &[1; 4])?;
        kernels::odd_only(&a, &a)?;
        cx.wgpu().unwrap().0.destroy();
        for _ in 0..2 {
            assert_fails(a.to_vec(), ErrorKind::Device, &[]);
            assert_fails(kernels::mix(1, &a, &a, &a), ErrorKind::Device, &["mix"]);
            assert_fails(cx.finish(), ErrorKind::Device, &[]);
        }
    }
    Ok(())
}

#[test]
fn a_loop_that_the_guard_cuts_is_reported() -> Result<()> {
    for cx in each(&GPUS, |options| options.limits.loop_turns = Some(1_000)) {
        let steps = cx.stream(3)?;
        kernels::collatz(&cx.stream_from(3, &[1, 27, 6])?, &steps)?;
        assert_eq!(steps.to_vec()?, [0, 111, 8]);
        kernels::collatz(&cx.stream_from(3, &[1, 0, 6])?, &steps)?;
        assert_fails(steps.to_vec(), ErrorKind::LoopLimit, &["collatz"]);
        assert_fails(cx.finish(), ErrorKind::LoopLimit, &["collatz"]);
    }
    Ok(())
}

/// Mesa's software drivers end loops after 65,535 turns. Others do not.
#[test]
fn a_long_loop_is_right_or_is_reported() -> Result<()> {
    let expected = (0..3_000_000).fold(0u32, |r, i| r.wrapping_mul(31).wrapping_add(i));
    for cx in each(&GPUS, |_| {}) {
        let r = cx.stream(1)?;
        match kernels::churn(3_000_000, &r).and_then(|()| r.to_vec()) {
            Ok(found) => assert_eq!(found, [expected], "{cx:?}"),
            failed => assert_fails(failed, ErrorKind::LoopLimit, &["churn", "65,535"]),
        }
    }
    Ok(())
}

#[test]
fn a_failed_assertion_names_its_line() -> Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        let a = cx.stream_from(1, &[-4])?;
        assert_fails(
            kernels::chatter(&a, &a),
            ErrorKind::Assertion,
            &["chatter", "runtime.br:", "a >= 0"],
        );
        assert_eq!(a.to_vec()?, [-4]);
    }
    Ok(())
}

#[test]
fn a_submission_that_silently_did_nothing_is_an_error_and_not_stale_data() -> Result<()> {
    let steps = |cx: &brook::Context| -> Result<Vec<i32>> {
        let x = cx.stream_from(3, &[1, 2, 3])?;
        for _ in 0..3 {
            kernels::mix(2, &x, &x, &x)?;
            cx.flush()?;
            x.to_vec()?;
        }
        x.to_vec()
    };
    let Some(sound) = start(Runtime::Compute, |it| it.limits.lost_submission = Some(u64::MAX))
    else {
        return Ok(());
    };
    assert_eq!(steps(&sound)?, steps(&start(Runtime::Cpu, |_| {}).unwrap())?);
    for lost in 0..sound.stats().submissions {
        let cx = start(Runtime::Compute, |it| it.limits.lost_submission = Some(lost)).unwrap();
        assert_eq!(steps(&cx).map_err(|error| error.kind()), Err(ErrorKind::Device), "{lost}");
    }
    Ok(())
}
