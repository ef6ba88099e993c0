//! The profile counts what was done.

use super::{BACK_ENDS, each, kernels};
use crate::conformance::run;
use brook::{Profiling, Result};

#[test]
fn it_has_calls_passes_bytes_and_what_was_fused() -> Result<()> {
    for cx in each(&BACK_ENDS, |options| options.profiling = Profiling::Collect) {
        let (x, t) = (cx.stream_from(1_000, &[1; 1_000])?, cx.stream(1_000)?);
        for _ in 0..2 {
            kernels::mix(1, &x, &x, &t)?;
            kernels::stamp(&t, &t)?;
            t.to_vec()?;
        }
        let profile = cx.profile().unwrap();
        let rows: Vec<_> = profile
            .kernels
            .iter()
            .map(|row| (&*row.name, row.calls, row.passes, row.elements, row.bytes))
            .collect();
        assert_eq!(rows, [("mix", 2, 0, 0, 0), ("stamp", 2, 2, 2_000, 16_000)], "{cx:?}");
        assert_eq!(profile.kernels[1].fused, ["mix"]);
        assert_eq!((profile.stats.uploaded_bytes, profile.stats.downloaded_bytes), (4_000, 8_000));
    }
    Ok(())
}

#[test]
fn a_program_prints_it_or_writes_a_trace_as_it_ends() {
    let printed = run(&[("BRT_RUNTIME", "cpu"), ("BRT_PROFILE", "1")], &["core/saxpy_sum"]).stderr;
    let printed = String::from_utf8(printed).unwrap();
    assert!(
        printed.lines().any(|line| line.starts_with("sum ") && line.ends_with("saxpy"))
            && printed.contains("peak memory"),
        "{printed}"
    );

    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/trace.json");
    run(
        &[
            ("BRT_RUNTIME", "cpu"),
            ("BRT_PROFILE", concat!(env!("CARGO_TARGET_TMPDIR"), "/trace.json")),
        ],
        &["core/saxpy_sum"],
    );
    let trace = std::fs::read_to_string(path).unwrap();
    std::fs::remove_file(path).unwrap();
    assert!(
        trace.starts_with("{\"traceEvents\": [")
            && trace.contains("{\"name\": \"sum\", \"ph\": \"X\", \"ts\": "),
        "{trace}"
    );
}
