//! Turns a checked program into a module.

use brook::module::{self, ElementType, raw};
use rustc_hash::FxHashMap;

use crate::check::signature::{KernelParameter, ParameterKind};
use crate::check::types::{Length, Scalar, Type, Types};
use crate::check::{Program, kernel};

pub fn module(program: &Program, warnings: &str) -> brook::Module {
    let mut describer = Describer { types: &program.types, known: FxHashMap::default() };
    let (mut kernels, mut left_out) = (Vec::new(), Vec::new());
    for kernel in &program.kernels {
        let signature = &kernel.signature;
        if let Some(checked) = &kernel.checked {
            let parameters =
                signature.parameters.iter().map(|it| describer.parameter(it)).collect();
            let doc = signature.doc.clone().unwrap_or_default();
            kernels.push(raw::kernel(checked.ir().clone(), doc, parameters));
        } else if let Some(obstacle) = kernel.obstacle.filter(|_| kernel.is_public) {
            left_out.push((signature.name.clone(), obstacle.explanation().0.to_owned()));
        }
    }
    left_out.extend(program.templates.iter().filter(|it| !it.is_built_in).map(|it| {
        let reason =
            format!("is a template: list its instances, as in `template {}<...>;`", it.name);
        (it.name.clone(), reason)
    }));
    raw::module(kernels, left_out, warnings)
}

struct Describer<'p> {
    types: &'p Types,
    known: FxHashMap<Type, ElementType>,
}

impl Describer<'_> {
    fn parameter(&mut self, parameter: &KernelParameter) -> module::Parameter {
        let (kind, extents) = match &parameter.kind {
            ParameterKind::Constant => (module::ParameterKind::Constant, &[][..]),
            ParameterKind::Input => (module::ParameterKind::Input, &[][..]),
            ParameterKind::Output if parameter.is_inout => (module::ParameterKind::InOut, &[][..]),
            ParameterKind::Output => (module::ParameterKind::Output, &[][..]),
            ParameterKind::Gather(extents) => (module::ParameterKind::Gather, &extents[..]),
            ParameterKind::Scatter(extents) => (module::ParameterKind::Scatter, &extents[..]),
            ParameterKind::VariableOutput(_) => (module::ParameterKind::VariableOutput, &[][..]),
            ParameterKind::Reduce => (module::ParameterKind::Reduce, &[][..]),
        };
        let extents = extents.iter().map(|extent| extent.map(|it| it as usize)).collect();
        raw::parameter(parameter.name.clone(), kind, self.element(&parameter.element), extents)
    }

    fn element(&mut self, ty: &Type) -> ElementType {
        if let Some(known) = self.known.get(ty) {
            return known.clone();
        }
        let stored = match ty.lanes() {
            Some((Scalar::Bool, width)) => Type::with_lanes(Scalar::UChar, width),
            _ => ty.clone(),
        };
        let element = raw::element(
            &self.types.name(ty),
            kernel::layout(self.types, &stored),
            self.members(ty),
        );
        self.known.entry(ty.clone()).or_insert(element).clone()
    }

    fn members(&mut self, ty: &Type) -> Vec<module::Member> {
        let (&Type::Record(id), true) = (ty, self.types.is_struct(ty)) else { return Vec::new() };
        let members = self.types.record(id).fields.iter().map(|field| {
            let (mut item, mut extents) = (&field.ty, Vec::new());
            while let Type::Array(inner, Length::Fixed(length)) = item {
                extents.push(*length as usize);
                item = inner;
            }
            raw::member(field.name.clone(), field.offset as usize, self.element(item), extents)
        });
        members.collect()
    }
}
