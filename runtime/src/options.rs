//! How a context is set up, from code or from the environment.

use crate::Result;
use crate::error::fail;
use crate::platform::variable;
use std::path::PathBuf;

/// A process computes fewer elements in the time that a message takes.
const USUAL_SPLIT_FROM: usize = 1 << 16;

/// A way of running kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Runtime {
    /// Compute shaders on storage buffers: the fast path.
    Compute,
    /// Fragment shaders on textures, for devices that have nothing else.
    Fragment,
    /// Native code on all cores.
    Cpu,
    /// The `Cpu` back end, which then interprets every kernel. A context reports it as `Cpu`.
    Interpret,
}

impl std::str::FromStr for Runtime {
    type Err = crate::Error;

    /// Reads the values of `BRT_RUNTIME`, BrookGPU's among them.
    fn from_str(name: &str) -> Result<Runtime> {
        match name.to_ascii_lowercase().as_str() {
            "compute" | "dx9" | "ctm" | "cal" => Ok(Runtime::Compute),
            "fragment" | "ogl" | "gles" => Ok(Runtime::Fragment),
            "cpu" => Ok(Runtime::Cpu),
            "interpret" => Ok(Runtime::Interpret),
            _ => fail!(
                Unavailable,
                "there is no back end called `{name}`: choose compute, fragment, cpu or interpret"
            ),
        }
    }
}

impl std::fmt::Display for Runtime {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(match self {
            Runtime::Compute => "compute",
            Runtime::Fragment => "fragment",
            Runtime::Cpu => "cpu",
            Runtime::Interpret => "interpret",
        })
    }
}

/// How closely calls are watched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// Not at all.
    #[default]
    Off,
    /// Clamped gathers, dropped writes and the like are reported.
    Report,
    /// As `Report`, and each call is run on the CPU too and compared.
    Compare,
}

/// What becomes of the time that each launch takes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profiling {
    /// It is not measured.
    #[default]
    Off,
    /// It is kept for [`Context::profile`](crate::Context::profile).
    Collect,
    /// It is also printed to standard error when the context ends.
    Print,
    /// It is also written to a file as a Chrome trace when the context ends.
    Trace(PathBuf),
}

/// The settings of a context. Start from [`Options::from_env`] or the default, and assign fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// `BRT_RUNTIME`. `None` is the best that there is.
    pub runtime: Option<Runtime>,
    /// `BRT_ADAPTER`: an index into [`devices`](crate::devices), or part of a name.
    pub adapter: Option<String>,
    /// `BRT_OPT`. Off, every call is one plain launch, as a reference.
    pub optimise: bool,
    /// Whether calls may be put off and fused. It needs `optimise`.
    pub fuse: bool,
    /// `BRT_TUNE`. On, each new launch is timed under several schedules, and the fastest is kept.
    pub tune: bool,
    /// `BRT_DETERMINISTIC`. On, a scatter that adds floats gives the same bits run after run, and is slower.
    pub deterministic: bool,
    /// `BRT_STRICT_SHAPES`. On, it is an error if an extent of an input and that of the domain do not divide one way or the other.
    pub strict_shapes: bool,
    /// `BRT_CHECK`.
    pub check: Check,
    /// `BRT_PROFILE`.
    pub profiling: Profiling,
    /// `BRT_DUMP`: a folder that gets each shader that the runtime makes.
    pub dump: Option<PathBuf>,
    /// `BRT_SPLIT_FROM`: the elements from which a stream is split, where processes share a context.
    pub split_from: usize,
    /// Which of several like GPUs to take, counting round and round.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a browser offers one"))]
    pub(crate) turn: usize,
    /// For tests: limits below the device's own.
    #[cfg(feature = "testing")]
    pub limits: Limits,
    #[cfg(not(feature = "testing"))]
    pub(crate) limits: Limits,
}

/// Limits that tests lower, to reach with small streams the code that large ones run.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// Asks for no more than WebGL2 offers under `fragment`, or WebGPU's defaults under `compute`.
    pub baseline: bool,
    /// The side of a texture.
    pub texture_side: Option<u32>,
    /// Colour attachments in a pass.
    pub attachments: Option<u32>,
    /// Buffers or textures bound at once.
    pub bindings: Option<u32>,
    /// Bytes in one buffer.
    pub buffer_bytes: Option<u64>,
    /// Workgroups along one dimension of a dispatch.
    pub groups: Option<u32>,
    /// Bytes of streams in all.
    pub memory_bytes: Option<u64>,
    /// Turns of a loop that is not proved finite.
    pub loop_turns: Option<u32>,
    /// Estimated instructions in one submission.
    pub instructions: Option<u64>,
    /// Which submission silently does nothing, as one may on Metal.
    pub lost_submission: Option<u64>,
    /// Generates the shaders that a large hardware GPU would get, whatever the sizes and the device.
    pub as_hardware: bool,
    /// Fuses whatever can be fused, whether or not its shader would pay back.
    pub always_fuses: bool,
    /// Which of its schedules each map takes, unless they are tuned.
    pub alternative: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            runtime: None,
            adapter: None,
            optimise: true,
            fuse: true,
            tune: false,
            deterministic: false,
            strict_shapes: false,
            check: Check::Off,
            profiling: Profiling::Off,
            dump: None,
            split_from: USUAL_SPLIT_FROM,
            turn: 0,
            limits: Limits::default(),
        }
    }
}

impl Options {
    /// The settings that the `BRT_*` environment variables ask for. An empty variable counts as unset.
    pub fn from_env() -> Result<Options> {
        let text = |name| variable(name).map(|value| value.to_string_lossy().into_owned());
        let switch = |name, unset| match text(name).as_deref() {
            None => Ok(unset),
            Some(digit @ ("0" | "1")) => Ok(digit == "1"),
            Some(other) => fail!(Unavailable, "{name} is `{other}`: it takes 0 or 1"),
        };
        let check = match text("BRT_CHECK").as_deref() {
            None | Some("0") => Check::Off,
            Some("1") => Check::Report,
            Some("compare") => Check::Compare,
            Some(other) => fail!(Unavailable, "BRT_CHECK is `{other}`: it takes 0, 1 or compare"),
        };
        let profiling = match variable("BRT_PROFILE").map(PathBuf::from) {
            None => Profiling::Off,
            Some(value) if value.as_os_str() == "0" => Profiling::Off,
            Some(value) if value.as_os_str() == "1" => Profiling::Print,
            Some(path) if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json")) => {
                Profiling::Trace(path)
            }
            Some(other) => fail!(
                Unavailable,
                "BRT_PROFILE is `{}`: it takes 0, 1 or FILE.json",
                other.display()
            ),
        };
        let split_from = match text("BRT_SPLIT_FROM") {
            None => USUAL_SPLIT_FROM,
            Some(number) if let Ok(elements @ 1..) = number.parse() => elements,
            Some(other) => {
                fail!(Unavailable, "BRT_SPLIT_FROM is `{other}`: it takes a number from 1 up")
            }
        };
        let runtime = text("BRT_RUNTIME").map(|name| name.parse::<Runtime>()).transpose();
        Ok(Options {
            runtime: runtime.map_err(|error| error.within("BRT_RUNTIME"))?,
            adapter: text("BRT_ADAPTER"),
            optimise: switch("BRT_OPT", true)?,
            tune: switch("BRT_TUNE", false)?,
            deterministic: switch("BRT_DETERMINISTIC", false)?,
            strict_shapes: switch("BRT_STRICT_SHAPES", false)?,
            check,
            split_from,
            profiling,
            dump: variable("BRT_DUMP").map(PathBuf::from),
            ..Options::default()
        })
    }

    /// The same settings on a given back end.
    #[must_use]
    pub fn on(self, runtime: Runtime) -> Options {
        Options { runtime: Some(runtime), ..self }
    }
}
