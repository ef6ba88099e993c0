//! The errors for a shader that cannot be made.
//!
//! The device's limits are checked before a shader is compiled, so what fails afterwards is no limit.

use crate::{Error, ErrorKind};
use std::any::Any;

const BUG: &str = "This is a bug in brcc-rs, not in your program: please report it";

/// For what wgpu reported while it compiled a shader for a device.
pub(super) fn refused_shader(error: &wgpu::Error, wgsl: &str, device: &str) -> Error {
    let (kind, summary) = match error {
        wgpu::Error::OutOfMemory { .. } => {
            (ErrorKind::OutOfMemory, format!("{device} has no memory left to compile its shader"))
        }
        wgpu::Error::Validation { .. } => (
            ErrorKind::Internal,
            format!("brcc-rs made a faulty shader. {BUG}, with the shader that BRT_DUMP writes"),
        ),
        wgpu::Error::Internal { .. } => (
            ErrorKind::Internal,
            format!(
                "the driver of {device} could not compile its shader. This is a bug in brcc-rs or in the driver: please report it, with the shader that BRT_DUMP writes"
            ),
        ),
    };
    // wgpu says that a shader does not parse, but not where.
    let parsed = wgpu::naga::front::wgsl::parse_str(wgsl);
    let detail = parsed.map_or_else(|error| error.emit_to_string(wgsl), |_| error.to_string());
    Error::new(kind, format!("{summary}\n{detail}"))
}

/// For a panic while a shader was generated or compiled.
pub(super) fn panicked(payload: &(dyn Any + Send)) -> Error {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let reason = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    Error::new(ErrorKind::Internal, format!("brcc-rs failed to make its shader. {BUG}\n{reason}"))
}

#[cfg(test)]
mod tests {
    use crate::gpu::adapter::connect;
    use crate::gpu::pipelines::{PipelineSource, on_deep_stack};
    use crate::{Error, ErrorKind, Options, Runtime};
    use std::io::Write;

    fn assert_is_ours(error: &Error, detail: &str) {
        let says = |words| error.to_string().contains(words);
        assert!(error.kind() == ErrorKind::Internal, "{error:?}");
        assert!(says("a bug in brcc-rs") && says(detail), "{error:?}");
    }

    fn pipeline_source(wgsl: &str, uniform_words: usize) -> PipelineSource<'_> {
        let (bindings, targets, zeroes_shared_memory) = Default::default();
        PipelineSource {
            name: "main",
            wgsl,
            uniform_words,
            bindings,
            targets,
            zeroes_shared_memory,
        }
    }

    #[test]
    fn a_panic_in_the_generator_is_ours() {
        let line = 7;
        assert_is_ours(&on_deep_stack(|| panic!("fixed text")).err().unwrap(), "fixed text");
        assert_is_ours(&on_deep_stack(|| panic!("at {line}")).err().unwrap(), "at 7");
    }

    #[test]
    fn a_faulty_shader_is_ours_and_too_many_constants_are_a_limit() {
        let options = Options::default().on(Runtime::Compute);
        let Ok(Some((mut gpu, _))) = connect(&options, &Default::default()) else {
            assert!(std::env::var_os("CI").is_none(), "CI must test compute");
            return writeln!(std::io::stderr(), "NOT TESTED: faulty shaders").unwrap();
        };
        let sound = "@compute @workgroup_size(1) fn main() {}";
        let faulty = sound.replace("{}", "{ undeclared(); }");
        assert_is_ours(&gpu.compile(&pipeline_source(&faulty, 0)).err().unwrap(), "undeclared");
        assert_eq!(
            gpu.compile(&pipeline_source(sound, 1 << 15)).err().unwrap().kind(),
            ErrorKind::Limit
        );
        assert!(gpu.compile(&pipeline_source(sound, 0)).is_ok());
    }
}
