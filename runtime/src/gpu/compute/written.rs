//! Runs the shaders that are written by hand, in the `.wgsl` files beside this one.
//!
//! Each has a struct `Params` of four words, the first of which is `wrap`, and storage buffers from
//! binding 1 on. It defines `job`, which a workgroup of 256 runs, and may call `group_sums`.

use super::dispatch::storage_binding;
use super::{Compute, Pieces};
use crate::Result;
use crate::backend::Region;
use crate::gpu::pipelines::PipelineSource;

pub(super) struct Written<'a> {
    pub name: &'static str,
    /// Declarations that make this variant of it.
    pub prelude: String,
    pub source: &'static str,
    /// Whether its sums are plain additions, which a subgroup can make by itself.
    pub adds_plainly: bool,
    pub reads: &'a [&'a Region],
    pub writes: &'a [&'a Region],
}

impl Compute {
    pub(super) fn run_written(
        &mut self,
        shader: &Written,
        groups: u32,
        params: [u32; 3],
    ) -> Result<()> {
        let key = format!("{} {}", shader.name, shader.prelude);
        let pipeline = self.gpu.written_pipeline(key, |gpu| {
            let has_subgroups = gpu.profile.features.subgroup_sizes.is_some();
            let group = if has_subgroups && shader.adds_plainly {
                include_str!("wgsl/subgroup_sums.wgsl")
            } else {
                include_str!("wgsl/shared_sums.wgsl")
            };
            let space = if gpu.target.immediate_bytes >= 16 {
                "var<immediate>"
            } else {
                "@group(0) @binding(0) var<uniform>"
            };
            let wgsl = format!(
                "{group}\n{}\n{space} params: Params;\n\n{}",
                shader.prelude, shader.source
            );
            let bindings = shader
                .reads
                .iter()
                .map(|_| false)
                .chain(shader.writes.iter().map(|_| true))
                .map(storage_binding)
                .collect();
            let pipeline_source = PipelineSource {
                name: shader.name,
                wgsl: &wgsl,
                uniform_words: 4,
                bindings,
                targets: None,
                zeroes_shared_memory: false,
            };
            gpu.compile(&pipeline_source)
        })?;
        let mut wrap = [0; 2];
        let groups = self.fold_groups([groups, 1], &mut wrap)?;
        let buffers = shader
            .reads
            .iter()
            .chain(shader.writes)
            .map(|region| &*region.storage.memory::<Pieces>().buffers[0]);
        self.record(&pipeline, buffers, &[wrap[0], params[0], params[1], params[2]], groups)?;
        self.gpu.batch.recorded_move(shader.reads[0].len());
        Ok(())
    }
}
