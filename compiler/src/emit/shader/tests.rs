//! What shaders can and cannot hold, and a second opinion on the GLSL.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use brook_kernel::ir;

use super::{GlslVersion, Language, Refusal, Stage, write};
use crate::options::Options;
use crate::pipeline::{analyze, on_large_stack};
use crate::source::{Disk, Files};

fn kernels(path: &Path, files: &(impl Files + Sync)) -> Vec<ir::Kernel> {
    let check = || {
        let program = analyze(&[path.to_owned()], files, &Options::default()).program.unwrap();
        program
            .kernels
            .into_iter()
            .filter_map(|kernel| Some(kernel.checked?.ir().clone()))
            .collect()
    };
    on_large_stack(check).unwrap()
}

#[test]
fn what_a_stage_or_language_lacks_is_named() {
    let refusal = |source: &str, stage, language| {
        let kernel = for_shaders(&kernels("k.br".as_ref(), &[("k.br", source)])[0]);
        match write(&kernel, stage, language) {
            Err(Refusal::Inexpressible(reason)) => reason,
            other => panic!("{source}: {:?}", other.err()),
        }
    };
    let scatter = "kernel void k(int i<>, out float s[]) { s[i] = 1; }";
    assert!(refusal(scatter, Stage::Fragment, Language::Wgsl).contains("scatter"));
    let double = "kernel void k(double a<>, out double r<>) { r = a + a; }";
    assert!(refusal(double, Stage::Compute, Language::Glsl(GlslVersion::Es310)).contains("double"));
}

/// The shaders of a source's kernels, which naga has validated on their way to GLSL.
fn glsl_of(files: &[(&str, &str); 2], stage: Stage) -> Vec<String> {
    let language = Language::Glsl(GlslVersion::least_for(stage));
    let kernels = kernels(files[0].0.as_ref(), files);
    let shaders = kernels.iter().map(|kernel| write(kernel, stage, language).unwrap().pop());
    shaders.map(|shader| shader.unwrap().text).collect()
}

#[test]
fn a_kernel_or_a_stream_may_have_any_name_of_a_shading_language() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conformance/faults");
    let names = std::fs::read_to_string(folder.join("predeclared_names.h")).unwrap();
    let source = r#"
        #include "names.h"
        #define KERNEL(name) kernel void name(int a<>, out int r<>) { r = 7 / a; }
        #define STREAM(name) kernel void of_##name(int name<>, out int r<>) { r = 7 / name; }
        NAMES(KERNEL)
        NAMES(STREAM)"#;
    for stage in [Stage::Compute, Stage::Fragment] {
        let shaders = glsl_of(&[("k.br", source), ("names.h", &names)], stage);
        assert!(shaders.len() > 600, "only {} shaders were written", shaders.len());
    }
}

#[test]
fn a_long_table_is_written_into_the_shader_whole() {
    let source = r#"
        #include "tables.h"
        kernel void k(int at<>, out float r<>) { r = plain[at] + infinite[at]; }"#;
    let tables = "
        const float plain[2048] = {[2047] = 1234.5f};
        const float infinite[4097] = {[4096] = 1.0f / 0.0f};";
    for stage in [Stage::Compute, Stage::Fragment] {
        let text = &glsl_of(&[("k.br", source), ("tables.h", tables)], stage)[0];
        assert!(text.contains("1234.5") && text.contains(&f32::INFINITY.to_bits().to_string()));
    }
}

fn conformance_programs() -> Vec<PathBuf> {
    let entries = |folder: PathBuf| {
        std::fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path())
    };
    let paths = entries(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conformance"))
        .flat_map(entries);
    paths
        .filter(|path| {
            path.extension() == Some("br".as_ref()) && path.with_extension("gold").exists()
        })
        .collect()
}

#[test]
fn glslang_accepts_the_glsl_of_every_conformance_kernel() {
    if let Err(error) = Command::new("glslangValidator").arg("--version").output() {
        assert!(std::env::var_os("CI").is_none(), "CI needs glslangValidator: {error}");
        // Written past the test harness, which hides what a passing test prints.
        return writeln!(std::io::stderr(), "NOT TESTED: GLSL, without glslangValidator").unwrap();
    }
    let folder = std::env::temp_dir().join(format!("brcc-glsl-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    let forms = [
        (Stage::Fragment, GlslVersion::Es300),
        (Stage::Fragment, GlslVersion::Desktop330),
        (Stage::Compute, GlslVersion::Es310),
        (Stage::Compute, GlslVersion::Desktop430),
    ];
    let mut names = Vec::new();
    for path in conformance_programs() {
        let program = path.file_stem().unwrap().display();
        // glslang takes a minute over the thousand copies in `call_tree`.
        let is_short = |kernel: &brook_kernel::ir::Kernel| {
            brook_kernel::ir::size(&kernel.function.body) < 5_000
        };
        for kernel in kernels(&path, &Disk).iter().map(for_shaders).filter(is_short) {
            for (stage, version) in forms {
                let shaders = match write(&kernel, stage, Language::Glsl(version)) {
                    Err(Refusal::Fault(fault)) => panic!("{program}, {}: {fault}", kernel.name),
                    result => result.unwrap_or_default(),
                };
                for shader in shaders {
                    let name = format!("{program}.{version:?}.{}", shader.file_name(&kernel.name));
                    std::fs::write(folder.join(&name), shader.text).unwrap();
                    names.push(name);
                }
            }
        }
    }
    assert!(names.len() > 500, "only {} shaders were written", names.len());
    for names in names.chunks(400) {
        let output = Command::new("glslangValidator")
            .arg("--quiet")
            .args(names)
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "in {}:\n{}",
            folder.display(),
            String::from_utf8_lossy(&output.stdout)
        );
    }
    std::fs::remove_dir_all(folder).unwrap();
}

fn for_shaders(kernel: &brook_kernel::ir::Kernel) -> brook_kernel::ir::Kernel {
    super::optimise(&super::inline_all(kernel))
}
