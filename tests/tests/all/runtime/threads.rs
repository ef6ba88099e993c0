//! Many threads, many contexts, and long runs.

use super::{BACK_ENDS, each, kernels, mixed, start, use_gl};
use brook::{Context, Result, Runtime};
use rayon::prelude::*;

#[test]
fn threads_share_a_context_and_its_streams() -> Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        let (shared, six) = (cx.stream::<i32>(64)?, cx.stream_from(1, &[6])?);
        let work = |thread: i32| {
            let own = cx.stream_from(8, &[thread; 8])?;
            for _ in 0..25 {
                kernels::mix(1, &shared, &six, &shared)?;
                kernels::mix(1, &own, &six, &own)?;
                let seen = if thread % 2 == 0 {
                    shared.to_vec()?
                } else {
                    shared.to_vec_async()?.wait()?
                };
                assert!(
                    seen.iter().all(|&value| value == seen[0] && value % 3 == 0),
                    "a call was seen half done"
                );
            }
            own.to_vec()
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..4).map(|thread| scope.spawn(move || work(thread))).collect();
            (0..).zip(threads).for_each(|(thread, handle)| {
                assert_eq!(handle.join().unwrap(), Ok(vec![thread + 75; 8]))
            });
        });
        assert_eq!(shared.to_vec()?, [300; 64], "{cx:?}");
    }
    Ok(())
}

/// Whoever holds the context must not wait for rayon's workers, which may all be waiting for it.
#[test]
fn rayons_workers_share_a_context() -> Result<()> {
    const LEN: usize = 1 << 18;
    for cx in each(&BACK_ENDS, |_| {}) {
        (0..12).into_par_iter().try_for_each(|seed| {
            let x = cx.stream_from(LEN, &vec![seed; LEN])?;
            kernels::mix(2, &x, &x, &x)?;
            x.to_vec().map(|found| assert!(found == vec![mixed(2, seed, seed); LEN], "{cx:?}"))
        })?;
    }
    Ok(())
}

#[test]
fn a_download_has_the_elements_of_when_it_began() -> Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        let x = cx.stream_from(100_000, &vec![1; 100_000])?;
        let download = x.to_vec_async()?;
        x.slice(0..2)?.upload(&[9, 9])?;
        x.upload(&vec![2; 100_000])?;
        let mut download = std::pin::pin!(download);
        let found = loop {
            match download
                .as_mut()
                .poll(&mut std::task::Context::from_waker(std::task::Waker::noop()))
            {
                std::task::Poll::Ready(found) => break found?,
                std::task::Poll::Pending => std::thread::yield_now(),
            }
        };
        assert!(found == vec![1; 100_000], "{cx:?}");
    }
    Ok(())
}

#[test]
fn data_passes_through_every_context_in_one_process() -> Result<()> {
    let mut contexts = each(&BACK_ENDS, |_| {});
    contexts.extend(start(Runtime::Fragment, use_gl));
    let (mut stream, mut expected) = (contexts[0].stream_from(3, &[1; 3])?, 1);
    for cx in &contexts {
        let next = cx.stream(3)?;
        next.copy_from(&stream)?;
        kernels::mix(3, &next, &next, &next)?;
        (stream, expected) = (next, mixed(3, expected, expected));
    }
    assert_eq!(stream.to_vec()?, [expected; 3]);
    Ok(())
}

#[test]
fn a_gl_context_outlives_its_neighbour() -> Result<()> {
    let Some(cx) = start(Runtime::Fragment, use_gl) else { return Ok(()) };
    drop(start(Runtime::Fragment, use_gl));
    let x = cx.stream_from(2, &[1, 2])?;
    kernels::mix(10, &x, &x, &x)?;
    assert_eq!(x.to_vec()?, [14, 27]);
    Ok(())
}

/// The pages that the process has in memory, where the system says.
fn resident_kib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse().ok())
}

/// `SOAK=1000000` runs that many launches, with a tenth as many streams, and watches the process too.
#[test]
fn launches_and_streams_leave_memory_flat() -> Result<()> {
    let soak = std::env::var("SOAK").ok().map(|launches| launches.parse::<usize>().unwrap());
    let run = |cx: &Context, launches: usize| {
        let x = cx.stream::<i32>(64)?;
        for round in 0..launches / 10 {
            let fresh = cx.stream(1 + round % 100)?;
            kernels::mix(1, &x, &x, &fresh)?;
            (0..9).try_for_each(|_| kernels::mix(1, &x, &x, &x))?;
        }
        cx.finish().map(|()| (cx.stats().peak_bytes, resident_kib()))
    };
    for cx in each(&BACK_ENDS, |options| options.fuse = false) {
        let launches = soak.unwrap_or(4_000);
        let (early, late) = (run(&cx, (launches / 10).max(2_000))?, run(&cx, launches)?);
        assert_eq!(early.0, late.0, "{cx:?}");
        if let (Some(_), Some(early), Some(late)) = (soak, early.1, late.1) {
            println!("{cx:?}: {early} KiB resident, and {late} after {launches} more launches");
            assert!(late < early + (16 << 10));
        }
    }
    Ok(())
}
