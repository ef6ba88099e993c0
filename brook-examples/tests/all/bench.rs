//! The benchmark checks each result before it times it, so at tiny sizes it is a test.

use serde_json::Value;
use std::process::Command;

#[test]
fn every_workload_is_right_and_is_reported() {
    crate::on_each_back_end(|cx| {
        let runtime = cx.runtime().to_string();
        let mut bench = Command::new(env!("CARGO_BIN_EXE_bench"));
        let output = bench.args(["--tiny", "--json"]).env("BRT_RUNTIME", &runtime).output()?;
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let report: Value = serde_json::from_slice(&output.stdout)?;
        assert_eq!(report["runtime"], runtime);
        assert_eq!(report["workloads"].as_object().map(|rows| rows.len()), Some(20));
        let peer = report["workloads"]["saxpy"]["peers"][0]["peer"].as_str();
        let expected = match cx.runtime() {
            brook::Runtime::Cpu => Some("rayon"),
            brook::Runtime::Fragment => Some("render passes"),
            _ => None,
        };
        assert_eq!(peer, expected);
        Ok(())
    });
}
