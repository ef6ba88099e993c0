//! Reads what schedules may know of a device from wgpu.

use crate::Options;
use brook_kernel::schedule::{Capacity, Features, Limits, Profile, Watchdog};
use brook_kernel::shader::Arithmetic;
use wgpu::{AdapterInfo, Backend};

/// Mesa's software drivers take a time to compile local arrays that grows with their square.
const MOST_LOCAL_WORDS_IN_SOFTWARE: u64 = 768;
/// The PCI vendor number.
const NVIDIA: u32 = 0x10de;

/// The profile of a device, within any lower limits that the options set.
pub(super) fn of(
    info: &AdapterInfo,
    offered: wgpu::Features,
    bounds: &wgpu::Limits,
    options: &Options,
) -> Profile {
    let (usual, as_hardware) = (Profile::webgpu_minimum(), options.limits.as_hardware);
    let local_words =
        if is_software(info) { MOST_LOCAL_WORDS_IN_SOFTWARE } else { usual.memory.local_words };
    let profile = Profile {
        limits: limits(bounds, options),
        features: features(info, offered, bounds),
        memory: memory(bounds, options, local_words),
        arithmetic: arithmetic(info, offered, as_hardware),
        speed: usual.speed,
        saturating_invocations: if as_hardware { 1 } else { usual.saturating_invocations },
        watchdog: watchdog(info, options),
        cuts_loops: is_software(info),
        loop_turns: options.limits.loop_turns.unwrap_or(usual.loop_turns),
        optimise: options.optimise,
    };
    imitated().iter().fold(profile, Profile::within)
}

/// The project's tests may have every device keep within another's limits.
fn imitated() -> Option<Profile> {
    let name =
        cfg!(feature = "testing").then(|| crate::platform::variable("BRT_TEST_DEVICE"))??;
    Some(Profile::named(&name.to_string_lossy()).expect("BRT_TEST_DEVICE names a profile"))
}

fn is_software(info: &AdapterInfo) -> bool {
    info.device_type == wgpu::DeviceType::Cpu
}

fn watchdog(info: &AdapterInfo, options: &Options) -> Watchdog {
    match (options.limits.instructions, info.device_type) {
        (Some(most_instructions), _) => Watchdog { most_instructions, fewest_invocations: 1 },
        (_, wgpu::DeviceType::DiscreteGpu) => Watchdog::DISCRETE,
        _ => Watchdog::INTEGRATED,
    }
}

fn lowered<T: Ord + Copy>(limit: T, to: Option<T>) -> T {
    to.map_or(limit, |to| limit.min(to))
}

fn limits(bounds: &wgpu::Limits, options: &Options) -> Limits {
    let invocations = bounds.max_compute_invocations_per_workgroup;
    // On Metal a buffer of uniforms takes one of the same slots (`wgpu-hal/src/metal/adapter.rs`).
    let slots = bounds.max_buffers_and_acceleration_structures_per_shader_stage;
    let storage_buffers = bounds.max_storage_buffers_per_shader_stage.min(slots.saturating_sub(1));
    Limits {
        workgroup_invocations: invocations.min(bounds.max_compute_workgroup_size_x),
        workgroups: lowered(bounds.max_compute_workgroups_per_dimension, options.limits.groups),
        storage_buffers: lowered(storage_buffers, options.limits.bindings),
        attachments: bounds.max_color_attachments,
        attachment_bytes: bounds.max_color_attachment_bytes_per_sample,
    }
}

fn features(info: &AdapterInfo, offered: wgpu::Features, bounds: &wgpu::Limits) -> Features {
    let has_immediates =
        offered.contains(wgpu::Features::IMMEDIATES) && info.backend != Backend::Gl;
    let subgroup_sizes = [info.subgroup_min_size, info.subgroup_max_size];
    Features {
        // Doubles are moved as words, and joined through 64-bit integers.
        doubles: offered.contains(wgpu::Features::SHADER_F64 | wgpu::Features::SHADER_INT64),
        longs: offered.contains(wgpu::Features::SHADER_INT64),
        immediate_bytes: if has_immediates {
            bounds.max_immediate_size.min(Features::MOST_IMMEDIATE_BYTES)
        } else {
            0
        },
        subgroup_sizes: offered.contains(wgpu::Features::SUBGROUP).then_some(subgroup_sizes),
    }
}

fn memory(bounds: &wgpu::Limits, options: &Options, local_words: u64) -> Capacity {
    let bytes = bounds.max_storage_buffer_binding_size.min(bounds.max_buffer_size);
    Capacity {
        buffer_bytes: lowered(bytes.min(Capacity::MOST_BUFFER_BYTES), options.limits.buffer_bytes),
        workgroup_bytes: bounds.max_compute_workgroup_storage_size,
        local_words,
    }
}

fn arithmetic(info: &AdapterInfo, offered: wgpu::Features, as_hardware: bool) -> Arithmetic {
    let adds_atomically = offered.contains(wgpu::Features::SHADER_FLOAT32_ATOMIC);
    if info.vendor == NVIDIA && info.backend == Backend::Vulkan {
        return Arithmetic { adds_atomically, ..Arithmetic::NVIDIA };
    }
    Arithmetic {
        divides_exactly: is_software(info) && !as_hardware,
        splits_multiply_add: is_software(info),
        orders_zeros: !is_software(info),
        adds_atomically,
        ..Arithmetic::HARDWARE
    }
}
