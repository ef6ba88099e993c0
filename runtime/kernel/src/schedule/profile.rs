//! What a schedule may know of a device.

use crate::shader::{Arithmetic, Placement, Target};

/// A device, and how the runtime has been asked to use it.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// How large a pass may be.
    pub limits: Limits,
    /// What it has beyond WebGPU's core.
    pub features: Features,
    /// How much each kind of its memory holds.
    pub memory: Capacity,
    /// How it computes with floats.
    pub arithmetic: Arithmetic,
    /// How its speeds compare.
    pub speed: Speed,
    /// The invocations that about fill it. Tiles shrink until there are so many.
    pub saturating_invocations: u32,
    /// How long it may be kept busy.
    pub watchdog: Watchdog,
    /// Whether its driver may end loops by itself, without a word.
    pub cuts_loops: bool,
    /// Turns that one element may take of loops that are not proved finite.
    pub loop_turns: u32,
    /// Whether shaders are tuned, or each invocation takes one element of an unoptimised kernel.
    pub optimise: bool,
}

/// How large a pass may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// Invocations in a workgroup.
    pub workgroup_invocations: u32,
    /// Workgroups along one dimension of a dispatch.
    pub workgroups: u32,
    /// Storage buffers that a shader binds.
    pub storage_buffers: u32,
    /// Colour attachments of a draw.
    pub attachments: u32,
    /// The bytes of a pixel in all those attachments.
    pub attachment_bytes: u32,
}

/// What a device has beyond WebGPU's core.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Features {
    /// Whether shaders have `double`.
    pub doubles: bool,
    /// Whether they have 64-bit integers.
    pub longs: bool,
    /// The bytes of uniforms that may be immediates, or 0.
    pub immediate_bytes: u32,
    /// The least and the greatest size of a subgroup, if shaders have subgroup operations.
    pub subgroup_sizes: Option<[u32; 2]>,
}

/// How much each kind of memory holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capacity {
    /// The bytes of one storage buffer.
    pub buffer_bytes: u64,
    /// The bytes that a workgroup shares.
    pub workgroup_bytes: u32,
    /// The words of local arrays that a shader may have as variables.
    pub local_words: u64,
}

/// How long things take, in operations: those that all invocations together could do meanwhile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed {
    /// For each byte to or from its memory.
    pub operations_per_byte: f64,
    /// The bytes that could be moved in the time of a launch.
    pub launch_bytes: f64,
}

/// A desktop resets a GPU that stays on one submission for about two seconds. So a long pass is cut
/// into parts, which are submitted one by one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Watchdog {
    /// What a slow device of its kind does in a fraction of that time.
    pub most_instructions: u64,
    /// A part with fewer would leave much of a fast one idle.
    pub fewest_invocations: u32,
}

impl Watchdog {
    /// For a GPU with memory of its own.
    pub const DISCRETE: Watchdog =
        Watchdog { most_instructions: 1 << 39, fewest_invocations: 1 << 19 };
    /// For one that is part of a processor, or of which nothing is known.
    pub const INTEGRATED: Watchdog =
        Watchdog { most_instructions: 1 << 36, fewest_invocations: 1 << 14 };

    /// Into how many parts to cut some instructions that so many invocations share.
    pub fn parts(self, instructions: u64, invocations: u64) -> u64 {
        let most = invocations / u64::from(self.fewest_invocations);
        instructions.div_ceil(self.most_instructions).min(most).max(1)
    }
}

impl Speed {
    pub(super) fn traffic(self, bytes: f64) -> f64 {
        bytes * self.operations_per_byte
    }

    pub(super) fn launch(self) -> f64 {
        self.traffic(self.launch_bytes)
    }
}

impl Features {
    /// Metal takes 4 KiB of immediates, and wgpu sends it four times what a shader asks for: see
    /// `set_immediates` in `wgpu-hal/src/metal/command.rs`.
    pub const MOST_IMMEDIATE_BYTES: u32 = 1 << 10;
}

impl Capacity {
    /// Shaders address bytes with 32 bits.
    pub const MOST_BUFFER_BYTES: u64 = 1 << 31;
}

impl Profile {
    /// What every WebGPU device offers. Where WebGPU says nothing, it is like a large GPU.
    pub fn webgpu_minimum() -> Profile {
        Profile {
            limits: Limits {
                workgroup_invocations: 256,
                workgroups: 65_535,
                storage_buffers: 8,
                attachments: 8,
                attachment_bytes: 32,
            },
            features: Features {
                doubles: false,
                longs: false,
                immediate_bytes: 0,
                subgroup_sizes: None,
            },
            // From about 4,096 words of local arrays, NVIDIA's driver loses the device.
            memory: Capacity {
                buffer_bytes: 128 << 20,
                workgroup_bytes: 16 << 10,
                local_words: 4_000,
            },
            arithmetic: Arithmetic::HARDWARE,
            // wgpu tells no speeds. Few GPUs have less arithmetic for their memory than this.
            speed: Speed { operations_per_byte: 10.0, launch_bytes: 7e6 },
            saturating_invocations: 1 << 15,
            watchdog: Watchdog::INTEGRATED,
            cuts_loops: false,
            loop_turns: 1 << 30,
            optimise: true,
        }
    }

    /// An NVIDIA H100 under Vulkan.
    pub fn h100() -> Profile {
        Profile {
            features: Features {
                doubles: true,
                longs: true,
                immediate_bytes: 256,
                subgroup_sizes: Some([32, 32]),
            },
            arithmetic: Arithmetic { adds_atomically: true, ..Arithmetic::NVIDIA },
            watchdog: Watchdog::DISCRETE,
            ..Profile::native(1 << 20, 48 << 10)
        }
    }

    /// A GPU of Apple's M series under Metal.
    pub fn apple() -> Profile {
        let features = Features {
            doubles: false,
            longs: true,
            immediate_bytes: Features::MOST_IMMEDIATE_BYTES,
            subgroup_sizes: Some([32, 32]),
        };
        let arithmetic = Arithmetic { adds_atomically: true, ..Arithmetic::HARDWARE };
        Profile { features, arithmetic, ..Profile::native(28, 32 << 10) }
    }

    /// A GPU of binding tier 2 under DirectX 12, with the shader compiler that comes with Windows.
    pub fn directx() -> Profile {
        let native = Profile::native(16, 32 << 10);
        Profile { features: Features { immediate_bytes: 128, ..native.features }, ..native }
    }

    /// One of the profiles above.
    pub fn named(name: &str) -> Option<Profile> {
        Some(match name {
            "webgpu" => Profile::webgpu_minimum(),
            "h100" => Profile::h100(),
            "apple" => Profile::apple(),
            "directx" => Profile::directx(),
            _ => return None,
        })
    }

    /// The same device, without whatever another lacks.
    pub fn within(mut self, other: &Profile) -> Profile {
        let Profile { limits, features, memory, arithmetic, .. } = &mut self;
        let bounds = [
            (&mut limits.workgroup_invocations, other.limits.workgroup_invocations),
            (&mut limits.storage_buffers, other.limits.storage_buffers),
            (&mut limits.attachment_bytes, other.limits.attachment_bytes),
            (&mut features.immediate_bytes, other.features.immediate_bytes),
            (&mut memory.workgroup_bytes, other.memory.workgroup_bytes),
        ];
        bounds.into_iter().for_each(|(own, other)| *own = other.min(*own));
        features.doubles &= other.features.doubles;
        features.longs &= other.features.longs;
        features.subgroup_sizes = other.features.subgroup_sizes.and(features.subgroup_sizes);
        arithmetic.adds_atomically &= other.arithmetic.adds_atomically;
        self
    }

    /// WebGPU's minimum, raised to what desktop GPUs have in common.
    fn native(storage_buffers: u32, workgroup_bytes: u32) -> Profile {
        let minimum = Profile::webgpu_minimum();
        let (workgroup_invocations, attachment_bytes) = (1_024, 128);
        let buffer_bytes = Capacity::MOST_BUFFER_BYTES;
        Profile {
            limits: Limits {
                workgroup_invocations,
                storage_buffers,
                attachment_bytes,
                ..minimum.limits
            },
            memory: Capacity { buffer_bytes, workgroup_bytes, ..minimum.memory },
            ..minimum
        }
    }

    /// The part that shows in the text of a shader.
    pub fn target(&self) -> Target {
        Target {
            optimise: self.optimise,
            immediate_bytes: self.features.immediate_bytes,
            has_longs: self.features.longs,
            arithmetic: self.arithmetic,
            loop_turns: Some(self.loop_turns),
            cuts_loops: self.cuts_loops,
        }
    }

    /// Whether a kernel's local arrays are too large for the driver to hold as variables.
    pub fn spills(&self, placement: &Placement) -> bool {
        placement.local_words > self.memory.local_words
    }
}
