//! The schedule and the shaders of each case under `schedules`, for three devices.
//!
//! The kernels of a case are fused in order: the output of each is the first input of the next.

use brcc::testing::Compilation;
use brook_kernel::analysis::{Effects, is_commutative};
use brook_kernel::ir::{Format, Kernel, Kind, Layout};
use brook_kernel::passes;
use brook_kernel::schedule::{
    Axes, Call, Calls, Data, Memory, Operand, Profile, Regrouping, Role, Schedule, Shapes, Stream,
    Tiling, lower, regrouping, schedule,
};
use brook_kernel::shader::{Arg, Placement, Task, needs};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::folder::Folder;

const ONE_ELEMENT: Axes = [1; 4];

/// The domain of a case, and the extents of its target if it is a reduction.
fn extents(case: &str) -> (Axes, Axes) {
    match case {
        "fused_chain" | "variable_output" => ([1 << 20, 1, 1, 1], ONE_ELEMENT),
        "stencil" | "matrix_product" | "fused_reduction" => ([1024, 1024, 1, 1], ONE_ELEMENT),
        "column_reduction" => ([1024, 1024, 1, 1], [1024, 1, 1, 1]),
        "wide_reduction" => ([62, 1, 1, 1], ONE_ELEMENT),
        _ => panic!("give `{case}` its extents here"),
    }
}

#[test]
fn each_case_has_its_golden_schedules() {
    let profiles = [
        ("h100", Profile::h100()),
        ("apple", Profile::apple()),
        ("webgpu", Profile::webgpu_minimum()),
    ];
    for case in Folder::new("schedules").cases() {
        let (programs, (domain, target)) = (compile(&case), extents(case.name()));
        let launch = Launch { programs: &programs, domain, target };
        case.assert_holds(profiles.iter().flat_map(|(name, it)| files(name, launch.passes(it))));
    }
}

#[test]
fn schedules_can_be_built_by_hand() {
    let (programs, (domain, target)) =
        (compile(&Folder::new("schedules/stencil")), extents("stencil"));
    let (launch, profile) = (Launch { programs: &programs, domain, target }, Profile::h100());
    let chosen = launch.passes(&profile).remove(0);
    let grid = |tile| Schedule::grid(tile, false, 128, &Shapes::whole(domain), &profile);
    assert_eq!(chosen.schedule, grid([1, 8]));
    let forced = launch.pass(Task::Map, grid([2, 2]));
    assert_eq!(forced.schedule.workgroups, [4, 256]);
    assert_ne!(forced.wgsl, chosen.wgsl);
}

#[test]
fn a_division_is_scaled_only_where_a_large_divisor_could_show() {
    let is_scaled = |quotient: &str, profile: Profile| {
        let source =
            format!("kernel void k(float a<>, int n<>, out float r<>) {{ r = {quotient}; }}");
        let programs = [Program::new(&Compilation::of("k.br", &source).kernels[0])];
        let launch = Launch { programs: &programs, domain: [7, 1, 1, 1], target: ONE_ELEMENT };
        launch.passes(&profile)[0].wgsl.contains("0.25f")
    };
    for quotient in ["1 / a", "a / 3", "a / n", "a / sqrt(a + 1)"] {
        assert!(!is_scaled(quotient, Profile::h100()), "{quotient}");
        assert!(is_scaled(quotient, Profile::apple()), "{quotient}");
    }
    for quotient in ["2 / a", "a / 3e38f", "n / a", "2 / cos(a)"] {
        assert!(is_scaled(quotient, Profile::h100()), "{quotient}");
    }
}

/// One file with the schedules of all passes, and one with the shader of each.
fn files(device: &str, passes: Vec<Pass>) -> Vec<(String, String)> {
    let numbered = || (1..).zip(&passes);
    let printed = numbered().map(|(nth, it)| format!("pass {nth}: {:?}\n{}", it.task, it.schedule));
    let schedules = (format!("{device}.schedule"), printed.collect::<Vec<_>>().join("\n"));
    let shaders = numbered().map(|(nth, it)| (format!("{device}.pass{nth}.wgsl"), it.wgsl.clone()));
    shaders.chain([schedules]).collect()
}

fn assert_valid(wgsl: &str) {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
}

fn compile(case: &Folder) -> Vec<Program> {
    let compiled = Compilation::of(&case.source_name(), &case.source());
    assert_eq!(compiled.diagnostics, "");
    compiled.kernels.iter().map(Program::new).collect()
}

/// An optimised kernel, with the facts that a call borrows.
struct Program {
    kernel: Kernel,
    placement: Placement,
    effects: Effects,
    tiling: Tiling,
}

impl Program {
    fn new(checked: &Kernel) -> Program {
        let kernel = passes::optimise(&passes::inline_all(checked));
        Program {
            placement: Placement::of(&kernel),
            effects: Effects::of(&kernel),
            tiling: Tiling::of(&kernel),
            kernel,
        }
    }

    fn call(&self, id: u64) -> Call<'_> {
        let Program { kernel, placement, effects, tiling } = self;
        Call {
            id,
            kernel,
            placement,
            effects,
            has_arrays: !kernel.function.arrays.is_empty(),
            is_commutative: is_commutative(kernel),
            shared_bytes: needs(kernel).shared_bytes,
            tiling,
            footprint: None,
            reduced_axis: 0,
        }
    }
}

struct Pass {
    task: Task,
    schedule: Schedule,
    wgsl: String,
}

/// Fused kernels whose streams all have the extents of the domain, other than a reduction's target.
#[derive(Clone, Copy)]
struct Launch<'a> {
    programs: &'a [Program],
    domain: Axes,
    target: Axes,
}

impl Launch<'_> {
    fn passes(self, profile: &Profile) -> Vec<Pass> {
        let last = self.programs.last().unwrap();
        if last.kernel.is_reduction() {
            self.regrouped().steps(profile)
        } else if last.effects.pushes {
            let shared = self.schedule(Task::Count, profile);
            vec![self.pass(Task::Count, shared.clone()), self.pass(Task::Emit, shared)]
        } else {
            vec![self.pass(Task::Map, self.schedule(Task::Map, profile))]
        }
    }

    fn regrouped(self) -> Self {
        let shapes = Shapes::whole(self.domain);
        match self.with_calls(Task::Fold { axis: 0 }, 1, |calls| regrouping(calls, &shapes)) {
            Regrouping::Keep => self,
            Regrouping::Merge { domain, target } => Launch { domain, target, ..self },
            Regrouping::Unfuse => {
                panic!("the fused kernels of a case must not need their positions")
            }
        }
    }

    /// The first step of a reduction, and then the passes that reduce its result.
    fn steps(self, profile: &Profile) -> Vec<Pass> {
        let schedule = self.schedule(Task::Fold { axis: 0 }, profile);
        let (axis, result) = (schedule.step.as_ref().unwrap().axis as u8, schedule.size());
        let mut passes =
            vec![Launch { target: result, ..self }.pass(Task::Fold { axis }, schedule)];
        if result != self.target {
            let programs = &self.programs[self.programs.len() - 1..];
            passes.extend(Launch { programs, domain: result, ..self }.passes(profile));
        }
        passes
    }

    fn schedule(self, task: Task, profile: &Profile) -> Schedule {
        let shapes = Shapes::whole(self.domain);
        self.with_calls(task, 1, |calls| schedule(calls, &shapes, profile)).unwrap()
    }

    fn pass(self, task: Task, schedule: Schedule) -> Pass {
        let counts = schedule.push_counts();
        let wgsl =
            self.with_calls(task.clone(), counts, |calls| lower(calls, &schedule).shader().wgsl);
        assert_valid(&wgsl);
        Pass { task, schedule, wgsl }
    }

    /// Binds each parameter to a stream of its own. A variable output has so many `counts`.
    fn with_calls<T>(self, task: Task, counts: u32, look: impl FnOnce(&Calls) -> T) -> T {
        let word = Layout::vector(Format::U32, 1);
        let mut binder =
            Binder { launch: self, task: &task, word: &word, counts, operands: Vec::new() };
        let args: Vec<_> = (0..self.programs.len()).flat_map(|nth| binder.args(nth)).collect();
        let calls: Vec<_> = (0..).zip(self.programs).map(|(id, it)| it.call(id)).collect();
        let (task, operands) = (task.clone(), &binder.operands);
        look(&Calls {
            task,
            calls: &calls,
            args: &args,
            operands,
            is_packed: false,
            constants: &[],
            alternative: 0,
        })
    }
}

/// Makes the arguments and operands of one pass.
struct Binder<'a> {
    launch: Launch<'a>,
    task: &'a Task,
    /// The type of a count.
    word: &'a Layout,
    counts: u32,
    operands: Vec<Operand<'a>>,
}

impl<'a> Binder<'a> {
    fn args(&mut self, nth: usize) -> Vec<Arg> {
        let Launch { programs, domain, target } = self.launch;
        let kernel = &programs[nth].kernel;
        let args = kernel.each_param().map(|(id, param)| match param.kind {
            Kind::Constant => Arg::Constant,
            Kind::Input if nth > 0 && kernel.find(Kind::Input) == Some(id) => {
                Arg::Fused(nth as u16 - 1, programs[nth - 1].kernel.find(Kind::Output).unwrap())
            }
            Kind::Output if nth + 1 < programs.len() => Arg::Nothing,
            Kind::Pushed(_) => self.pushed(&param.layout),
            Kind::Accumulator => Arg::Operand(self.add(&param.layout, target, Role::Result)),
            kind => Arg::Operand(self.add(&param.layout, domain, Role::of(kind))),
        });
        args.collect()
    }

    fn pushed(&mut self, layout: &'a Layout) -> Arg {
        let stores = *self.task == Task::Emit;
        let role = if stores { Role::Sums } else { Role::Counts };
        let counts = self.add(self.word, [self.counts, 1, 1, 1], role);
        Arg::Pushed {
            counts,
            values: stores.then(|| self.add(layout, self.launch.domain, Role::Values)),
        }
    }

    fn add(&mut self, layout: &'a Layout, extents: Axes, role: Role) -> u16 {
        let storage = self.operands.len();
        self.operands.push(Operand { data: Data::Stream(whole(storage, layout, extents)), role });
        storage as u16
    }
}

fn whole(storage: usize, layout: &Layout, extents: Axes) -> Stream<'_> {
    let (memory, strides) =
        (Memory::ONE_BUFFER, std::array::from_fn(|axis| extents[..axis].iter().product()));
    Stream { storage, memory, layout, offset: 0, extents, strides, is_dense: true, is_whole: true }
}
