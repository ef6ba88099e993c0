//! Runs the steps of a [`Stencil`] on the block of one invocation.

mod block;
mod exchange;

use crate::ir::{Build, Const, Kind, Layout, ParamId, Ty, Value, Var};
use crate::shader::Uniform;
use crate::shader::element::{Elements, Given, Outcome};
use crate::shader::generator::Generator;
use crate::shader::stencil::{Feed, Field, MOST_STEPS, Output, State, Stencil};
use block::{Block, Coordinates};
use exchange::{Exchange, Scalar};
use rustc_hash::FxHashMap;

struct Stepper<'s, 'a> {
    generator: &'s mut Generator<'a>,
    stencil: &'a Stencil,
    block: Block,
    exchange: Exchange,
    /// The scalars at hand: those of the block, and the neighbours that have been fetched.
    known: FxHashMap<Scalar, Value>,
}

/// The variables that hold a state: one for each leaf of each element of the block.
type Registers = Vec<(Scalar, Ty, Var)>;

/// A `float` goes from step to step as bits, and so is trusted as one from memory is. No driver
/// regroups sums across the turns of a loop with barriers and an unknown count.
fn held_as(ty: Ty) -> Ty {
    if ty == Ty::F32 { Ty::U32 } else { ty }
}

impl<'a> Generator<'a> {
    pub(super) fn stencil(&mut self, stencil: &'a Stencil) {
        let (is_inside, block) = Block::find(self, stencil);
        self.when(is_inside, |generator| {
            let (exchange, known) = (Exchange::default(), FxHashMap::default());
            let mut stepper = Stepper { generator, stencil, block, exchange, known };
            if stencil.cycle.repeats { stepper.repeat() } else { stepper.step_once() }
        });
    }
}

impl<'a> Stepper<'_, 'a> {
    fn step_once(&mut self) {
        for stage in 0..self.stencil.cycle.stages.len() {
            let arguments = self.arguments(stage);
            self.run_stage(stage, arguments, None);
        }
        self.stencil.cycle.state.iter().for_each(|state| self.store(state, state.output.younger()));
    }

    fn repeat(&mut self) {
        let cycle = &self.stencil.cycle;
        let arguments: Vec<_> = (0..cycle.stages.len()).map(|it| self.arguments(it)).collect();
        (0..cycle.stages.len()).for_each(|it| self.fetch(it, |it| matches!(it, Field::Stored(_))));
        let registers: Vec<_> = cycle.state.iter().flat_map(|it| self.registers(it)).collect();
        let steps = self.generator.uniform(Uniform::Steps);
        let (first, before) = (self.generator.builder.constant(0u32), self.known.clone());
        self.count("step", first, steps, |this, step| {
            this.read_state(&registers);
            for (stage, arguments) in arguments.into_iter().enumerate() {
                this.run_stage(stage, arguments, Some(step));
            }
            this.age_state(&registers);
        });
        self.known = before;
        self.read_state(&registers);
        cycle.state.iter().for_each(|state| self.store(state, state.output));
    }

    /// What each element of a stage gets at every step. It also loads the stored fields that it reads.
    fn arguments(&mut self, stage: usize) -> Vec<Elements> {
        for (param, field) in self.stencil.cycle.stages[stage].fields() {
            if let Field::Stored(operand) = field {
                self.load(field, operand, self.layout(stage, param));
            }
        }
        self.block.points.iter().map(|point| self.generator.params(stage, point, &[])).collect()
    }

    fn layout(&self, stage: usize, param: ParamId) -> &'a Layout {
        &self.generator.kernels[stage][param].layout
    }

    fn load(&mut self, field: Field, operand: u16, layout: &Layout) {
        for (point, &at) in self.block.points.iter().zip(&self.block.coordinates) {
            let place = self.generator.place_of(operand, point);
            for (leaf, value) in (0..).zip(self.generator.load_element(place, layout)) {
                self.known.entry(Scalar { field, leaf, at }).or_insert(value);
            }
        }
    }

    /// Makes the variables of a state, with what they hold before the first step.
    fn registers(&mut self, state: &State) -> Registers {
        let (field, Output { stage, param, .. }) = (Field::Computed(state.output), state.output);
        let output = &self.generator.kernels[usize::from(stage)][param];
        state.initial.into_iter().for_each(|operand| self.load(field, operand, &output.layout));
        let mut registers = Vec::new();
        for &at in &self.block.coordinates {
            for (leaf, stored) in (0..).zip(&output.layout.leaves) {
                let (scalar, builder) = (Scalar { field, leaf, at }, &mut self.generator.builder);
                let zero = builder.constant(Const::zero(stored.format.ty()));
                let initial = self.known.remove(&scalar).unwrap_or(zero);
                let held = builder.bitcast(initial, held_as(stored.format.ty()));
                registers.push((
                    scalar,
                    stored.format.ty(),
                    builder.var_holding(&output.name, held),
                ));
            }
        }
        registers
    }

    fn read_state(&mut self, registers: &Registers) {
        for &(scalar, ty, var) in registers {
            let held = self.generator.builder.get(var);
            self.known.insert(scalar, self.generator.builder.bitcast(held, ty));
        }
    }

    fn age_state(&mut self, registers: &Registers) {
        for &(scalar, ty, var) in registers {
            let Field::Computed(output) = scalar.field else { unreachable!("a state is computed") };
            let younger = Scalar { field: Field::Computed(output.younger()), ..scalar };
            let held = self.generator.builder.bitcast(self.known[&younger], held_as(ty));
            self.generator.builder.set(var, held);
        }
    }

    fn run_stage(&mut self, stage: usize, mut arguments: Vec<Elements>, step: Option<Value>) {
        self.fetch(stage, |_| true);
        step.into_iter().for_each(|step| self.change_constants(stage, step, &mut arguments));
        let elements = arguments.into_iter().zip(&self.block.coordinates);
        let given = elements.map(|(params, &at)| self.given(stage, params, at)).collect();
        let outcomes = self.generator.inline(stage, &self.block.points, given, &mut |_, _, _| {});
        for (outcome, at) in outcomes.iter().zip(self.block.coordinates.clone()) {
            self.keep(stage, outcome, at);
        }
    }

    fn change_constants(&mut self, stage: usize, step: Value, arguments: &mut [Elements]) {
        let stages = &self.stencil.cycle.stages;
        let feeds = (0..).map(ParamId).zip(&stages[stage].feeds);
        for (param, _) in feeds.filter(|(_, feed)| **feed == Feed::Changing) {
            let nodes = (stage..).step_by(stages.len()).take(MOST_STEPS as usize);
            let by_step: Vec<_> = nodes.map(|node| self.generator.constant(node, param)).collect();
            let step = self.generator.builder.bitcast(step, Ty::I32);
            let choose = |leaf| {
                let options: Vec<_> = by_step.iter().map(|leaves| leaves[leaf]).collect();
                self.generator.builder.choose(step, &options)
            };
            let leaves: Vec<_> = (0..by_step[0].len()).map(choose).collect();
            arguments.iter_mut().for_each(|params| params[param.index()].clone_from(&leaves));
        }
    }

    /// Adds what fields give to the parameters of one element.
    fn given(&self, stage: usize, params: Elements, at: Coordinates) -> Given {
        let (mut given, described) = (Given::from(params), &self.stencil.cycle.stages[stage]);
        for (param, field) in described.fields() {
            if self.generator.kernels[stage][param].kind == Kind::Input {
                given.params[param.index()] = self.element(field, at, self.layout(stage, param));
            }
            for tap in described.neighbourhood(param).into_iter().flat_map(|it| &it.taps) {
                given.reads.insert(tap.value, self.known[&Scalar::tapped(field, tap, at)]);
            }
        }
        given
    }

    fn element(&self, field: Field, at: Coordinates, layout: &Layout) -> Vec<Value> {
        (0..layout.leaves.len() as u32)
            .map(|leaf| self.known[&Scalar { field, leaf, at }])
            .collect()
    }

    /// Notes the outputs of one element, as they would be after a trip through memory.
    fn keep(&mut self, stage: usize, outcome: &Outcome, at: Coordinates) {
        for (param, values) in (0..).map(ParamId).zip(&outcome.outputs) {
            let field = Field::Computed(Output { stage: stage as u16, param, age: 0 });
            let leaves = self.layout(stage, param).leaves.iter().zip(values);
            for (leaf, (stored, &value)) in (0..).zip(leaves) {
                let value = self.generator.builder.narrow(stored.format, value);
                self.known.insert(Scalar { field, leaf, at }, value);
            }
        }
    }

    fn store(&mut self, state: &State, from: Output) {
        let Some(operand) = state.stored else { return };
        let layout = self.layout(from.stage.into(), from.param);
        let element = |&at| self.element(Field::Computed(from), at, layout);
        let elements: Vec<_> = self.block.coordinates.iter().map(element).collect();
        let run = if self.generator.operand(operand).is_aligned { 4 } else { 1 };
        let firsts = self.block.points.iter().zip(&self.block.are_stored).step_by(run);
        for ((point, &is_stored), elements) in firsts.zip(elements.chunks(run)) {
            self.generator.when(is_stored, |generator| {
                let place = generator.place_of(operand, point);
                let elements: Vec<_> = elements.iter().map(Vec::as_slice).collect();
                generator.store_elements(operand, place, layout, &elements);
            });
        }
    }
}

impl Build for Stepper<'_, '_> {
    fn builder(&mut self) -> &mut crate::ir::Builder {
        &mut self.generator.builder
    }
}
