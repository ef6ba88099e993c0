//! Finds the calls that repeat at the start of a chain, and how results flow from step to step.

use crate::analysis::Edge;
use crate::ir::{Kind, ParamId};
use crate::schedule::{Axes, Call, Calls, Role};
use crate::shader::Arg;
use crate::shader::stencil::{Cycle, Feed, Field, Output, Stage, State};

/// A step reads, and a pass stores, results from no more than so many steps ago.
const MOST_AGE: usize = 3;
/// The kernels in one step.
pub(super) const MOST_STAGES: usize = 32;

/// A call with its arguments.
#[derive(Clone, Copy)]
struct Link<'a> {
    call: &'a Call<'a>,
    args: &'a [Arg],
    constants: &'a [&'a [u8]],
}

/// Calls of one domain, which may gather from each other's results.
pub(super) struct Chain<'a> {
    calls: &'a Calls<'a>,
    domain: Axes,
    links: Vec<Link<'a>>,
}

/// The steps at the start of a chain.
pub(super) struct Steps {
    pub cycle: Cycle,
    pub count: usize,
}

impl<'a> Chain<'a> {
    pub fn new(calls: &'a Calls<'a>, domain: Axes) -> Chain<'a> {
        let links = calls.calls.iter().scan(0, |end, call| {
            let params = std::mem::replace(end, *end + call.kernel.params.len())..*end;
            Some(Link {
                call,
                args: &calls.args[params.clone()],
                constants: &calls.constants[params],
            })
        });
        Chain { calls, domain, links: links.collect() }
    }

    /// The shortest cycle that is taken at least twice from the start, and as often as one pass could.
    pub fn repeated(&self) -> Option<Steps> {
        let periods = 1..=MOST_STAGES.min(self.links.len() / 2);
        let candidates = periods.filter(|&period| self.kernels_repeat(0, period));
        candidates
            .filter_map(|period| self.steps(period, self.links.len() / period))
            .find(|it| it.count > 1)
    }

    /// Some leading calls as one step.
    pub fn single(&self, calls: usize) -> Option<Steps> {
        self.steps(calls, 1).filter(|steps| steps.count == 1)
    }

    /// The calls before the first one, other than the very first, at which kernels begin to repeat.
    pub fn prelude(&self) -> usize {
        let repeats_from = |&start: &usize| {
            (1..=MOST_STAGES)
                .any(|it| self.kernels_repeat(start, it) && self.kernels_repeat(start + it, it))
        };
        let most = self.links.len().min(MOST_STAGES);
        (1..most).find(repeats_from).unwrap_or(most)
    }

    fn kernels_repeat(&self, start: usize, period: usize) -> bool {
        let both = self.links.get(start..start + 2 * period);
        both.is_some_and(|it| (0..period).all(|nth| it[nth].call.id == it[nth + period].call.id))
    }

    fn steps(&self, period: usize, most: usize) -> Option<Steps> {
        let stages: Vec<_> = (0..period).map(|stage| self.stage(stage, period, most)).collect();
        let mut cycle = Cycle { wraps: wraps(&stages)?, stages, ..Cycle::default() };
        let alike = (0..most).take_while(|&step| self.follows(&mut cycle, step)).count();
        let count = alike.min(self.most_steps_storing(period, alike));
        cycle.repeats = count > 1;
        self.note_stores(&mut cycle, count);
        self.note_changes(&mut cycle, count);
        complete_ages(&mut cycle);
        Some(Steps { cycle, count })
    }

    fn stage(&self, stage: usize, period: usize, steps: usize) -> Stage {
        let link = self.links[stage];
        let feed = |(param, declared): (ParamId, &crate::ir::Param)| {
            let mut early_steps = 0..steps.min(MOST_AGE + 1);
            let source = early_steps.find_map(|step| self.source(step, stage, param, period));
            match (source, link.args[param.index()], declared.kind) {
                (Some(output), ..) => Feed::Field(Field::Computed(output)),
                (_, Arg::Operand(operand), Kind::Gather(_)) if self.is_field(operand) => {
                    Feed::Field(Field::Stored(operand))
                }
                _ => Feed::Argument,
            }
        };
        let feeds = link.call.kernel.each_param().map(feed).collect();
        Stage { footprint: link.call.footprint.cloned(), feeds }
    }

    /// The result that a stage reads through a parameter at some step, if it is one of the chain's.
    fn source(&self, step: usize, stage: usize, param: ParamId, period: usize) -> Option<Output> {
        let link = self.links[step * period + stage];
        let is_same_kernel = link.call.id == self.links[stage].call.id;
        let &Arg::Fused(node, param) = link.args.get(param.index()).filter(|_| is_same_kernel)?
        else {
            return None;
        };
        let (from_step, stage) = (usize::from(node) / period, usize::from(node) % period);
        let is_a_stage = self.links[usize::from(node)].call.id == self.links[stage].call.id;
        is_a_stage.then_some(Output { stage: stage as u16, param, age: (step - from_step) as u16 })
    }

    /// Whether a tile can hold an operand, element for element.
    fn is_field(&self, operand: u16) -> bool {
        let operand = &self.calls.operands[usize::from(operand)];
        operand.role == Role::Input && operand.stream().is_some_and(|it| it.extents == self.domain)
    }

    /// Whether a step is connected as the cycle says. It notes where the early steps find their state.
    fn follows(&self, cycle: &mut Cycle, step: usize) -> bool {
        let (period, state) = (cycle.stages.len(), &mut cycle.state);
        cycle.stages.iter().enumerate().all(|(nth, stage)| {
            let (first, link) = (self.links[nth], self.links[step * period + nth]);
            let mut params = link.call.kernel.params.iter().zip(&stage.feeds).enumerate();
            (first.call.id, first.call.footprint) == (link.call.id, link.call.footprint)
                && params.all(|(at, (param, feed))| match *feed {
                    Feed::Field(Field::Computed(output)) => {
                        self.reads(link.args[at], output, step, period, state)
                    }
                    _ => param.kind == Kind::Output || link.args[at] == first.args[at],
                })
        })
    }

    fn reads(
        &self,
        arg: Arg,
        output: Output,
        step: usize,
        period: usize,
        state: &mut Vec<State>,
    ) -> bool {
        match (step.checked_sub(output.age.into()), arg) {
            (Some(from), _) => {
                arg == Arg::Fused((from * period) as u16 + output.stage, output.param)
            }
            (None, Arg::Operand(operand)) if self.is_field(operand) => {
                let at_first_step = Output { age: output.age - step as u16, ..output };
                *entry(state, at_first_step).initial.get_or_insert(operand) == operand
            }
            _ => false,
        }
    }

    /// The most steps after which every result that is needed outside them is still young enough.
    fn most_steps_storing(&self, period: usize, steps: usize) -> usize {
        let (inside, outside) = self.links.split_at(period * steps);
        let stored = inside.iter().position(|link| link.stores().next().is_some());
        let read = outside.iter().flat_map(|link| link.args).filter_map(|arg| match *arg {
            Arg::Fused(node, _) => Some(usize::from(node)),
            _ => None,
        });
        read.chain(stored).min().map_or(steps, |node| node / period + MOST_AGE)
    }

    fn note_stores(&self, cycle: &mut Cycle, steps: usize) {
        let period = cycle.stages.len();
        for (node, link) in self.links[..period * steps].iter().enumerate() {
            let (stage, age) = ((node % period) as u16, (steps - node / period) as u16);
            for (param, operand) in link.stores() {
                entry(&mut cycle.state, Output { stage, param, age }).stored = Some(operand);
            }
        }
    }

    fn note_changes(&self, cycle: &mut Cycle, steps: usize) {
        let period = cycle.stages.len();
        for (node, link) in self.links[..period * steps].iter().enumerate() {
            let pairs = link.constants.iter().zip(self.links[node % period].constants);
            let feeds = cycle.stages[node % period].feeds.iter_mut().zip(pairs);
            feeds
                .filter(|(_, (now, first))| !now.is_empty() && now != first)
                .for_each(|(feed, _)| *feed = Feed::Changing);
        }
    }
}

impl Link<'_> {
    /// Its outputs that have an operand.
    fn stores(&self) -> impl Iterator<Item = (ParamId, u16)> {
        self.call.kernel.each_param().zip(self.args).filter_map(|((id, param), arg)| match *arg {
            Arg::Operand(operand) if param.kind == Kind::Output => Some((id, operand)),
            _ => None,
        })
    }
}

fn entry(state: &mut Vec<State>, output: Output) -> &mut State {
    let at = state.iter().position(|known| known.output == output).unwrap_or_else(|| {
        state.push(State { output, initial: None, stored: None });
        state.len() - 1
    });
    &mut state[at]
}

/// A result reaches an age only by having had each lower one.
fn complete_ages(cycle: &mut Cycle) {
    for State { output, .. } in cycle.state.clone() {
        (1..output.age).for_each(|age| _ = entry(&mut cycle.state, Output { age, ..output }));
    }
}

/// Which axes wrap round, unless some reads along one clamp and others wrap.
fn wraps(stages: &[Stage]) -> Option<[bool; 4]> {
    let mut edges = [None; 4];
    for reads in stages.iter().flat_map(Stage::neighbourhoods) {
        for (common, &own) in edges.iter_mut().zip(&reads.edges) {
            *common = Edge::common(*common, own)?;
        }
    }
    Some(edges.map(|edge| edge == Some(Edge::Wrap)))
}
