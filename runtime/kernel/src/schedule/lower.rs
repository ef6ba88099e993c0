//! Turns calls and their schedule into the spec of a shader.

use super::{Call, Calls, Data, Operand, Role, Schedule, Shapes, buffers, fragment};
use crate::ir::Kind;
use crate::shader::stencil::Stage;
use crate::shader::{self, Arg, Mapping, Node, Resize, Shader, Source, Spec, Task};

/// Calls under a schedule.
pub struct Lowered<'a> {
    /// Everything that decides the text of the shader. Launches with equal specs share a pipeline.
    pub spec: Spec,
    calls: &'a [Call<'a>],
}

/// Applies a schedule to the calls that it was made for.
pub fn lower<'a>(calls: &Calls<'a>, schedule: &Schedule) -> Lowered<'a> {
    let mut spec = unbound_spec(calls, schedule);
    match schedule.mapping {
        Mapping::Pixels { lead, .. } => fragment::assign_textures(&mut spec, calls, lead),
        _ => buffers::assign(&mut spec, calls, schedule),
    }
    Lowered { calls: &calls.calls[..spec.nodes.len()], spec }
}

impl Lowered<'_> {
    /// Makes the shader, which takes far longer than making the spec.
    pub fn shader(&self) -> Shader {
        let kernels: Vec<_> = self.calls.iter().map(|call| call.kernel).collect();
        shader::generate(&self.spec, &kernels)
    }
}

/// The spec before its operands have buffers or textures.
fn unbound_spec(calls: &Calls, schedule: &Schedule) -> Spec {
    let shapes = &schedule.shapes;
    let find = |role| calls.operands.iter().position(|it| it.role == role).map(|at| at as u16);
    Spec {
        target: schedule.target,
        mapping: schedule.mapping.clone(),
        task: schedule
            .step
            .as_ref()
            .map_or(calls.task.clone(), |it| Task::Fold { axis: it.axis as u8 }),
        rank: shapes.outermost_axis() as u8 + 1,
        has_origin: shapes.origin != [0; 4],
        is_in_parts: false,
        nodes: nodes(calls, &schedule.mapping),
        operands: calls.operands.iter().map(|operand| form(operand, calls, shapes)).collect(),
        buffers: Vec::new(),
        tables: find(Role::Tables),
        scratch: find(Role::Scratch),
    }
}

fn nodes(calls: &Calls, mapping: &Mapping) -> Vec<Node> {
    let mut args = calls.args.iter().copied();
    let node = |call: &Call| Node {
        kernel: call.id,
        args: args.by_ref().take(call.kernel.params.len()).collect(),
    };
    let nodes = calls.calls.iter().map(node);
    match mapping {
        Mapping::Stencil(it) => nodes
            .zip(&it.cycle.stages)
            .zip(calls.calls)
            .map(|((node, stage), call)| as_stage(node, stage, call))
            .collect(),
        _ => nodes.collect(),
    }
}

/// A stencil feeds its fields and stores its results by itself.
fn as_stage(mut node: Node, stage: &Stage, call: &Call) -> Node {
    let outputs =
        call.kernel.each_param().filter(|(_, it)| it.kind == Kind::Output).map(|(id, _)| id);
    for param in stage.fields().map(|(param, _)| param).chain(outputs) {
        node.args[param.index()] = Arg::Nothing;
    }
    node
}

/// An operand as a shader sees it.
fn form(operand: &Operand, calls: &Calls, shapes: &Shapes) -> shader::Operand {
    let mut form = match &operand.data {
        Data::Iterator { axes, .. } => shader::Operand::plain(Source::Ramp(*axes)),
        Data::Stream(stream) => shader::Operand {
            is_flat: calls.is_flat(operand, shapes),
            has_offset: stream.offset != 0,
            ..shader::Operand::plain(Source::Buffer(0))
        },
    };
    if operand.role == Role::Input || (operand.role == Role::Output && calls.task == Task::Map) {
        let extents = operand.extents();
        form.resize = std::array::from_fn(|axis| resize(extents[axis], shapes.domain[axis]));
    }
    form
}

fn resize(own: u32, domain: u32) -> Resize {
    match (own, domain) {
        _ if own == domain => Resize::Same,
        (1, _) | (_, 1) => Resize::Repeat,
        _ => Resize::Scale,
    }
}
