//! Runs the steps of a [`Stencil`] on the block of one invocation.

mod block;
mod exchange;
mod planes;

use crate::ir::{Build, Kind, Layout, Param, ParamId, Ty, Value, Var};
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

/// A variable that holds a scalar from one turn of a loop to the next.
#[derive(Clone, Copy)]
struct Register {
    scalar: Scalar,
    ty: Ty,
    var: Var,
}

/// A `float` goes from turn to turn as bits, and so is trusted as one from memory is. No driver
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
            match () {
                _ if stencil.cycle.is_swept() => stepper.sweep(),
                _ if stencil.cycle.repeats => stepper.repeat(),
                _ => stepper.step_once(),
            }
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
        let is_stored = |field| matches!(field, Field::Stored(_));
        (0..cycle.stages.len()).for_each(|stage| self.fetch(&self.neighbours(stage, is_stored)));
        let registers: Vec<_> = cycle.state.iter().flat_map(|it| self.initial_state(it)).collect();
        let steps = self.generator.uniform(Uniform::Steps);
        let (first, before) = (self.generator.builder.constant(0u32), self.known.clone());
        self.count("step", first, steps, |this, step| {
            this.read_registers(&registers);
            for (stage, arguments) in arguments.into_iter().enumerate() {
                this.run_stage(stage, arguments, Some(step));
            }
            this.write_registers(&registers, Scalar::younger);
        });
        self.known = before;
        self.read_registers(&registers);
        cycle.state.iter().for_each(|state| self.store(state, state.output));
    }

    /// What each element of a stage gets at every step. It also loads the stored fields that it reads.
    fn arguments(&mut self, stage: usize) -> Vec<Elements> {
        for (param, field) in self.stencil.cycle.stages[stage].fields() {
            if let Field::Stored(operand) = field {
                self.load(field, operand, self.layout(stage, param));
            }
        }
        self.fixed_arguments(stage)
    }

    /// What each element of a stage gets from elsewhere than fields.
    fn fixed_arguments(&mut self, stage: usize) -> Vec<Elements> {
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
    fn initial_state(&mut self, state: &State) -> Vec<Register> {
        let (field, Output { stage, param, .. }) = (Field::Computed(state.output), state.output);
        let output = &self.generator.kernels[usize::from(stage)][param];
        state.initial.into_iter().for_each(|operand| self.load(field, operand, &output.layout));
        self.registers(field, output)
    }

    /// Makes variables for the block of a field. Those of which nothing is known get a number that
    /// the driver does not know either, lest it take them for constants.
    fn registers(&mut self, field: Field, like: &Param) -> Vec<Register> {
        let (unknown, mut registers) = (self.generator.uniform(Uniform::Advance(0)), Vec::new());
        for &at in &self.block.coordinates {
            for (leaf, ty) in (0..).zip(like.layout.leaves.iter().map(|it| it.format.ty())) {
                let (scalar, builder) = (Scalar { field, leaf, at }, &mut self.generator.builder);
                let initial =
                    self.known.remove(&scalar).unwrap_or_else(|| builder.convert(unknown, ty));
                let held = builder.bitcast(initial, held_as(ty));
                registers.push(Register { scalar, ty, var: builder.var_holding(&like.name, held) });
            }
        }
        registers
    }

    fn read_registers(&mut self, registers: &[Register]) {
        for &Register { scalar, ty, var } in registers {
            let held = self.generator.builder.get(var);
            self.known.insert(scalar, self.generator.builder.bitcast(held, ty));
        }
    }

    /// Gives each register some other scalar than its own.
    fn write_registers(&mut self, registers: &[Register], source: impl Fn(Scalar) -> Scalar) {
        for &Register { scalar, ty, var } in registers {
            let held = self.generator.builder.bitcast(self.known[&source(scalar)], held_as(ty));
            self.generator.builder.set(var, held);
        }
    }

    fn run_stage(&mut self, stage: usize, mut arguments: Vec<Elements>, step: Option<Value>) {
        self.fetch(&self.neighbours(stage, |_| true));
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
