//! Prints results as a table or as JSON. A ratio is the peer's time over ours.

use crate::harness::{Bench, Row};
use serde_json::{Value, json};

pub struct Report {
    /// `None` when a table is printed, row by row.
    json: Option<Value>,
}

impl Report {
    pub fn new(bench: &Bench, as_json: bool) -> Report {
        let (runtime, device) = (bench.cx.runtime().to_string(), bench.cx.device_name());
        if !as_json {
            println!(
                "{runtime} on {device}\n{:12} {:>16} {:>10} {:>8}  peer: ms, ratio",
                "workload", "size", "ms", "GB/s"
            );
        }
        Report {
            json: as_json.then(|| json!({ "runtime": runtime, "device": device, "workloads": {} })),
        }
    }

    pub fn add(&mut self, name: &str, row: &Row) {
        let bandwidth = row.bytes.map(|bytes| bytes as f64 / row.seconds / 1e9);
        let peers =
            row.peers.iter().map(|(peer, seconds)| (peer, seconds * 1e3, seconds / row.seconds));
        if let Some(json) = &mut self.json {
            let peers: Vec<_> = peers
                .map(|(peer, ms, ratio)| json!({ "peer": peer, "ms": ms, "ratio": ratio }))
                .collect();
            json["workloads"][name] = json!({ "size": row.size, "ms": row.seconds * 1e3, "gb_per_s": bandwidth, "peers": peers });
        } else {
            let peers: Vec<_> =
                peers.map(|(peer, ms, ratio)| format!("{peer}: {ms:.4}, {ratio:.2}")).collect();
            let bandwidth = bandwidth.map_or(String::new(), |rate| format!("{rate:.1}"));
            println!(
                "{name:12} {:>16} {:10.4} {bandwidth:>8}  {}",
                row.size,
                row.seconds * 1e3,
                peers.join("; ")
            );
        }
    }

    pub fn finish(self) {
        if let Some(json) = self.json {
            println!("{json:#}");
        }
    }
}
