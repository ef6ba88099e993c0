//! Checks that the shaders in a folder suit other platforms: `shaders FOLDER [PROFILE]`.
//!
//! naga must be able to write each as Metal and as HLSL. With `apple`, `directx` or `webgpu`, each must
//! also keep within that profile. `BRT_TEST_SHADERS=FOLDER` has the tests collect their shaders, and
//! `BRT_TEST_DEVICE=PROFILE` has them make the ones that such a device would get.

use brook_kernel::schedule::Profile;
use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Module};
use rayon::prelude::*;
use std::path::Path;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// From the Metal Feature Set Tables.
const METAL_THREADGROUP_SLOTS: u32 = 31;

fn main() -> Result {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let folder = arguments.first().ok_or("usage: shaders FOLDER [PROFILE]")?;
    let profile =
        arguments.get(1).map(|name| Profile::named(name).ok_or("no such profile")).transpose()?;
    let paths = std::fs::read_dir(folder)?.map(|it| Ok(it?.path())).collect::<Result<Vec<_>>>()?;
    rayon::ThreadPoolBuilder::new().stack_size(256 << 20).build_global()?;
    let check = |path: &Path| {
        check(path, profile.as_ref()).map_err(|error| eprintln!("{}: {error}", path.display()))
    };
    let outcomes: Vec<_> = paths.par_iter().map(|path| check(path)).collect();
    let count = |outcome| outcomes.iter().filter(|it| **it == outcome).count();
    let (both, only_hlsl, failed) = (count(Ok(true)), count(Ok(false)), count(Err(())));
    println!(
        "{both} shaders were written as Metal and HLSL, and {only_hlsl} with doubles as HLSL alone."
    );
    if failed == 0 && both > 0 {
        Ok(())
    } else {
        Err(format!("{failed} of {} failed", paths.len()).into())
    }
}

/// Says whether it was written as Metal too, which has no doubles.
fn check(path: &Path, profile: Option<&Profile>) -> Result<bool> {
    let wgsl = std::fs::read_to_string(path)?;
    let module = naga::front::wgsl::parse_str(&wgsl)?;
    let capabilities = profile.map_or(Capabilities::all(), capabilities);
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module);
    let info = info.map_err(|error| error.emit_to_string(&wgsl))?;
    let has_doubles = wgsl.contains("enable wgpu_f64");
    if !has_doubles {
        let options = msl::Options { lang_version: (3, 0), ..Default::default() };
        let (_, written) = msl::write_string(&module, &info, &options, &Default::default())?;
        written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    }
    write_hlsl(&module, &info, profile)?;
    check_limits(&module, profile).map(|()| !has_doubles)
}

fn capabilities(Profile { features, arithmetic, .. }: &Profile) -> Capabilities {
    let mut all = Capabilities::default();
    all.set(Capabilities::FLOAT64, features.doubles);
    all.set(Capabilities::SHADER_INT64, features.longs);
    all.set(Capabilities::IMMEDIATES, features.immediate_bytes > 0);
    all.set(Capabilities::SUBGROUP, features.subgroup_sizes.is_some());
    all.set(Capabilities::SHADER_FLOAT32_ATOMIC, arithmetic.adds_atomically);
    all
}

fn write_hlsl(module: &Module, info: &ModuleInfo, profile: Option<&Profile>) -> Result {
    let is_old = profile == Some(&Profile::directx());
    let options = hlsl::Options {
        shader_model: if is_old { hlsl::ShaderModel::V5_1 } else { hlsl::ShaderModel::V6_6 },
        immediates_target: Some(Default::default()),
        ..Default::default()
    };
    let written = hlsl::Writer::new(&mut String::new(), &options, &Default::default())
        .write(module, info, None)?;
    Ok(written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?)
}

fn check_limits(module: &Module, profile: Option<&Profile>) -> Result {
    let total = |is_counted: fn(AddressSpace) -> bool, weight: fn(u32) -> u32| {
        let variables = module.global_variables.iter().filter(|(_, it)| is_counted(it.space));
        variables.map(|(_, it)| weight(module.types[it.ty].inner.size(module.to_ctx()))).sum()
    };
    let is_shared = |space| space == AddressSpace::WorkGroup;
    let mut amounts =
        vec![("workgroup variables", total(is_shared, |_| 1), METAL_THREADGROUP_SLOTS)];
    if let Some(Profile { limits, features, memory, .. }) = profile {
        let invocations =
            module.entry_points.iter().map(|it| it.workgroup_size.iter().product()).max();
        amounts.extend([
            ("invocations", invocations.unwrap_or(0), limits.workgroup_invocations),
            (
                "workgroup bytes",
                total(is_shared, |bytes| bytes.next_multiple_of(16)),
                memory.workgroup_bytes,
            ),
            (
                "immediate bytes",
                total(|it| it == AddressSpace::Immediate, |bytes| bytes),
                features.immediate_bytes,
            ),
            (
                "storage buffers",
                total(|it| matches!(it, AddressSpace::Storage { .. }), |_| 1),
                limits.storage_buffers,
            ),
        ]);
    }
    match amounts.into_iter().find(|(_, amount, limit)| amount > limit) {
        Some((what, amount, limit)) => {
            Err(format!("it has {amount} {what}, and the limit is {limit}").into())
        }
        None => Ok(()),
    }
}
