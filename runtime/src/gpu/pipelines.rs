//! Compiles shaders once, and remembers their pipelines and bind groups.

use super::device::{Connection, Gpu};
use super::disk_cache::DiskCache;
use super::shader_error;
use crate::Result;
use crate::cache::{self, Cache};
use crate::error::fail;
use crate::platform::{self, files};
use crate::program::{Origin, Program};
use brook_kernel::shader::{Spec, Uniform};
use smallvec::SmallVec;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

const MOST_PIPELINES: usize = 2_048;
const MOST_WRITTEN_PIPELINES: usize = 256;
const MOST_BIND_GROUPS: usize = 4_096;

pub(super) struct Pipelines {
    generated: Cache<Spec, Generated>,
    /// How many programs had been dropped when that was last searched for theirs.
    swept_at: u64,
    /// Those of hand-written shaders.
    written: Cache<String, Arc<Pipeline>>,
    bind_groups: Cache<(u64, SmallVec<[u64; 4]>), wgpu::BindGroup>,
    freed: Arc<Freed>,
    disk: Option<DiskCache>,
    has_unsaved: bool,
}

struct Generated {
    /// `None` stands for a shader that needs more bindings than the device has.
    pipeline: Option<Arc<Pipeline>>,
    /// It can never run again once one of these is gone.
    programs: SmallVec<[Weak<Program>; 2]>,
}

/// Buffers and textures that have been dropped, but whose memory something may still hold.
#[derive(Default)]
struct Freed {
    /// Whether a cached bind group may hold any.
    may_be_bound: AtomicBool,
    /// How much the commands that have not run yet may hold.
    bytes: AtomicU64,
}

/// Identifies a buffer or texture to the cache of bind groups, and reports when it is dropped.
pub(super) struct Tag {
    pub id: u64,
    bytes: u64,
    freed: Arc<Freed>,
}

pub(super) enum Stages {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

pub(super) struct Pipeline {
    id: u64,
    pub stages: Stages,
    layout: wgpu::BindGroupLayout,
    /// The size of its uniform buffer; 0 if it has none, or has immediates instead.
    pub uniform_bytes: u64,
    pub uniforms: Vec<Uniform>,
    /// The buffer and piece behind each binding after the first.
    pub bindings: Vec<(u32, u32)>,
    pub reports_faults: bool,
}

/// A shader, and what its pipeline must provide.
pub(super) struct PipelineSource<'a> {
    pub name: &'a str,
    pub wgsl: &'a str,
    pub uniform_words: usize,
    pub bindings: Vec<wgpu::BindingType>,
    /// For a fragment shader, the format of each attachment.
    pub targets: Option<Vec<wgpu::TextureFormat>>,
    pub zeroes_shared_memory: bool,
}

fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

impl Drop for Tag {
    fn drop(&mut self) {
        self.freed.may_be_bound.store(true, Relaxed);
        self.freed.bytes.fetch_add(self.bytes, Relaxed);
    }
}

impl Pipelines {
    pub fn new(connection: &Connection) -> Pipelines {
        Pipelines {
            generated: cache::holding(MOST_PIPELINES),
            swept_at: 0,
            written: cache::holding(MOST_WRITTEN_PIPELINES),
            bind_groups: cache::holding(MOST_BIND_GROUPS),
            freed: Arc::default(),
            disk: DiskCache::open(connection),
            has_unsaved: false,
        }
    }

    pub fn tag(&self, bytes: u64) -> Tag {
        Tag { id: next_id(), bytes, freed: self.freed.clone() }
    }

    /// The size of the buffers and textures that have been dropped since `reclaim`.
    pub fn freed_bytes(&self) -> u64 {
        self.freed.bytes.load(Relaxed)
    }

    fn forget_bindings(&mut self) {
        self.bind_groups.clear();
    }

    pub fn release_freed(&mut self) {
        if self.freed.may_be_bound.load(Relaxed) {
            self.freed.may_be_bound.store(false, Relaxed);
            self.forget_bindings();
        }
    }

    pub fn save(&mut self) {
        if let (true, Some(disk)) = (std::mem::take(&mut self.has_unsaved), &mut self.disk) {
            disk.save();
        }
    }
}

impl Drop for Pipelines {
    fn drop(&mut self) {
        self.save();
    }
}

impl Gpu {
    /// Waits until the device has let go of every buffer and texture that has been dropped.
    pub fn reclaim(&mut self) -> Result<()> {
        self.pipelines.freed.bytes.store(0, Relaxed);
        self.pipelines.forget_bindings();
        self.batch.finish()?.throttle()
    }

    /// Frees the pipelines of the programs that have been dropped.
    pub fn sweep_pipelines(&mut self) {
        let Pipelines { generated, swept_at, bind_groups, .. } = &mut self.pipelines;
        let dropped = Program::dropped();
        if std::mem::replace(swept_at, dropped) == dropped {
            return;
        }
        let is_dead =
            |it: &Generated| it.programs.iter().any(|program| program.strong_count() == 0);
        let dead: Vec<_> =
            generated.iter().filter(|(_, it)| is_dead(it)).map(|(spec, _)| spec.clone()).collect();
        for _pipeline in dead.iter().filter_map(|spec| generated.pop(spec)?.pipeline) {
            self.counters.freed_pipelines.add(1);
            bind_groups.clear();
        }
    }

    /// The pipeline of a spec, unless it needs more than `most_bindings`. `interface` gives the type
    /// of each binding of the shader, and its attachments.
    pub fn pipeline(
        &mut self,
        spec: &Spec,
        nodes: &[crate::backend::Node],
        most_bindings: u32,
        interface: impl FnOnce(
            &brook_kernel::shader::Shader,
        ) -> (Vec<wgpu::BindingType>, Option<Vec<wgpu::TextureFormat>>),
    ) -> Result<Option<Arc<Pipeline>>> {
        self.sweep_pipelines();
        if let Some(known) = self.pipelines.generated.get(spec) {
            return Ok(known.pipeline.clone());
        }
        let is_lasting = nodes.iter().all(|node| !matches!(node.program.origin, Origin::Loaded));
        let kernels: Vec<_> =
            nodes.iter().map(|node| node.program.kernel(spec.target.optimise)).collect();
        // Compilers recurse over nested code, and the caller's stack may be small.
        let pipeline = on_deep_stack(|| brook_kernel::shader::generate(spec, &kernels)).and_then(
            |shader| {
                if shader.bindings.len() > most_bindings as usize {
                    return Ok(None);
                }
                let (bindings, targets) = interface(&shader);
                let (uniform_words, zeroes_shared_memory) =
                    (shader.uniforms.len(), kernels[0].group.is_some());
                let pipeline_source = PipelineSource {
                    name: &shader.entry,
                    wgsl: &shader.wgsl,
                    uniform_words,
                    bindings,
                    targets,
                    zeroes_shared_memory,
                };
                Ok(Some(Arc::new(Pipeline {
                    uniforms: shader.uniforms.iter().map(|field| field.meaning).collect(),
                    bindings: shader
                        .bindings
                        .iter()
                        .map(|binding| (binding.view.buffer, binding.view.piece))
                        .collect(),
                    reports_faults: shader.reports_faults,
                    ..self.compile_with(&pipeline_source, is_lasting)?
                })))
            },
        )?;
        let programs = nodes.iter().map(|node| Arc::downgrade(&node.program)).collect();
        self.pipelines
            .generated
            .put(spec.clone(), Generated { pipeline: pipeline.clone(), programs });
        Ok(pipeline)
    }

    /// The pipeline of a hand-written shader, which `make` compiles the first time.
    pub fn written_pipeline(
        &mut self,
        key: String,
        make: impl FnOnce(&mut Gpu) -> Result<Pipeline>,
    ) -> Result<Arc<Pipeline>> {
        if let Some(known) = self.pipelines.written.get(&key) {
            return Ok(known.clone());
        }
        let pipeline = Arc::new(make(self)?);
        self.pipelines.written.put(key, pipeline.clone());
        Ok(pipeline)
    }

    pub fn compile(&mut self, pipeline_source: &PipelineSource) -> Result<Pipeline> {
        self.compile_with(pipeline_source, true)
    }

    fn compile_with(
        &mut self,
        pipeline_source: &PipelineSource,
        is_lasting: bool,
    ) -> Result<Pipeline> {
        let bytes = 4 * pipeline_source.uniform_words as u64;
        let immediate_size =
            if bytes <= self.target.immediate_bytes.into() { bytes as u32 } else { 0 };
        let uniform_bytes = if immediate_size == 0 { bytes.next_multiple_of(16) } else { 0 };
        let limit = self.limits.max_uniform_buffer_binding_size.min(64 << 10);
        if uniform_bytes > limit {
            fail!(
                Limit,
                "its constants take {uniform_bytes} bytes on the device, and the limit is {limit}: pass them as a gather array"
            );
        }
        self.dump(pipeline_source);
        // The driver's cache never drops an entry, so it is given only so many, and none
        // of a module that may be dropped.
        let has_room = is_lasting && self.counters.pipelines.get() < MOST_PIPELINES as u64;
        let disk = self.pipelines.disk.as_ref().filter(|_| has_room);
        let (connection, cache) = (&*self.connection, disk.map(|disk| &disk.cache));
        let ((layout, stages), error) = on_deep_stack(|| {
            connection.scoped(|| {
                build(&connection.device, cache, pipeline_source, immediate_size, uniform_bytes)
            })
        })?;
        connection.health()?;
        if let Some(error) = error {
            return Err(shader_error::refused_shader(
                &error,
                pipeline_source.wgsl,
                &connection.info.name,
            ));
        }
        self.counters.pipelines.add(1);
        self.pipelines.has_unsaved = true;
        Ok(Pipeline {
            id: next_id(),
            stages,
            layout,
            uniform_bytes,
            uniforms: Vec::new(),
            bindings: Vec::new(),
            reports_faults: false,
        })
    }

    fn dump(&self, &PipelineSource { name, wgsl, .. }: &PipelineSource) {
        let write = |folder: &Path, number: u64| {
            let path = folder.join(format!("{number:03}-{name}.wgsl"));
            if let Err(error) =
                files::create_dir_all(folder).and_then(|()| files::write(&path, wgsl))
            {
                platform::warn(&format!("{} could not be written: {error}", path.display()));
            }
        };
        if let Some(folder) = &self.options.dump {
            write(folder, self.counters.pipelines.get());
        }
        // The project's tests collect the shaders of all their contexts, each once.
        #[cfg(feature = "testing")]
        if let Some(folder) = platform::variable("BRT_TEST_SHADERS") {
            write(
                folder.as_ref(),
                std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, wgsl),
            );
        }
    }

    /// The bind group of a pipeline over some tagged resources.
    pub fn bind_group<'a>(
        &mut self,
        pipeline: &Pipeline,
        resources: impl Iterator<Item = (u64, wgpu::BindingResource<'a>)> + Clone,
    ) -> wgpu::BindGroup {
        self.pipelines.release_freed();
        let key = (pipeline.id, resources.clone().map(|(id, _)| id).collect());
        let create = || {
            let uniforms = wgpu::BufferSize::new(pipeline.uniform_bytes).map(|size| {
                let binding = wgpu::BufferBinding {
                    buffer: &self.batch.uniforms,
                    offset: 0,
                    size: Some(size),
                };
                wgpu::BindGroupEntry {
                    binding: 0,
                    resource: wgpu::BindingResource::Buffer(binding),
                }
            });
            let mut entries: Vec<_> = uniforms.into_iter().collect();
            for (binding, (_, resource)) in (1..).zip(resources) {
                entries.push(wgpu::BindGroupEntry { binding, resource });
            }
            let descriptor = wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.layout,
                entries: &entries,
            };
            // A bind group that failed is reported when its batch is submitted.
            self.connection.scoped(|| self.connection.device.create_bind_group(&descriptor)).0
        };
        self.pipelines.bind_groups.get_or_insert(key, create).clone()
    }
}

pub(super) fn on_deep_stack<T: Send>(job: impl FnOnce() -> T + Send) -> Result<T> {
    match platform::with_deep_stack(job) {
        Ok(outcome) => outcome.map_err(|payload| shader_error::panicked(&*payload)),
        Err(error) => {
            fail!(OutOfMemory, "a thread for the shader compiler could not be started: {error}")
        }
    }
}

fn build(
    device: &wgpu::Device,
    cache: Option<&wgpu::PipelineCache>,
    pipeline_source: &PipelineSource,
    immediate_size: u32,
    uniform_bytes: u64,
) -> (wgpu::BindGroupLayout, Stages) {
    let label = Some(pipeline_source.name);
    let visibility = if pipeline_source.targets.is_some() {
        wgpu::ShaderStages::FRAGMENT
    } else {
        wgpu::ShaderStages::COMPUTE
    };
    let uniforms = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: true,
        min_binding_size: None,
    };
    let bindings = (uniform_bytes > 0)
        .then_some((0, uniforms))
        .into_iter()
        .chain((1..).zip(pipeline_source.bindings.iter().copied()));
    let entries: Vec<_> = bindings
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    let group = device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts: &[Some(&group)],
        immediate_size,
    });

    let source = wgpu::ShaderModuleDescriptor {
        label,
        source: wgpu::ShaderSource::Wgsl(pipeline_source.wgsl.into()),
    };
    // SAFETY: only the runtime's own shaders come here, and they need none of wgpu's checks.
    // - Bounds: each index is clamped or tested against extents that the runtime took from the very
    //   streams that it binds, and buffers are padded to whole runs of four elements.
    // - Loops: each is proved finite, or draws on a finite allowance (`brook_kernel::shader::guard`).
    // - Division: an integer divisor is a positive constant, or is replaced where it is undefined.
    let module = unsafe {
        device.create_shader_module_trusted(source, wgpu::ShaderRuntimeChecks::unchecked())
    };
    let compilation_options = wgpu::PipelineCompilationOptions {
        zero_initialize_workgroup_memory: pipeline_source.zeroes_shared_memory,
        ..Default::default()
    };
    let (module, layout) = (&module, Some(&layout));
    let stages = match &pipeline_source.targets {
        None => Stages::Compute(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout,
            module,
            entry_point: None,
            compilation_options,
            cache,
        })),
        Some(formats) => {
            let targets: Vec<_> = formats.iter().map(|&format| Some(format.into())).collect();
            Stages::Render(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options,
                    targets: &targets,
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache,
            }))
        }
    };
    (group, stages)
}
