//! What a kernel sees of the program around it: signatures, names, types and constants.

use std::rc::Rc;

use brook_kernel::ir::{Const, Kind, Ty};

use super::code::Rules;
use super::leaves;
use super::lowering::{Local, Lowering, Role};
use super::storage::Storage;
use crate::Options;
use crate::check::constant::Constant;
use crate::check::host::tree::GlobalId;
use crate::check::scope::Symbol;
use crate::check::signature::{KernelParameter, ParameterKind};
use crate::check::types::{Length, Type};
use crate::check::{Checker, KernelId};
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::library::Module;
use crate::source::Span;
use crate::syntax::{self, Attribute, Declaration, Ident, TypeName};

/// The most elements in a group.
const LARGEST_GROUP: u32 = 1024;

/// A kernel whose signature is sound, with its body.
pub struct Definition<'a> {
    pub id: KernelId,
    pub name: String,
    pub span: Span,
    pub params: Vec<Parameter>,
    pub result: Type,
    pub group: Option<[u32; 3]>,
    pub is_launchable: bool,
    /// Such a kernel keeps the freedoms of a sub-kernel, though a host can launch it.
    pub takes_bool: bool,
    pub is_precise: bool,
    /// The built-in module that it belongs to.
    pub module: Option<Module>,
    /// The whole of it.
    pub text: Span,
    pub body: &'a syntax::Block,
    /// The source file whose names it sees.
    pub unit: usize,
}

pub struct Parameter {
    pub name: String,
    pub span: Span,
    pub kind: Kind,
    pub is_inout: bool,
    /// The element type, inside an array type for each axis of a gather or scatter array.
    pub ty: Type,
}

/// What a name stands for.
pub enum Meaning {
    Local(usize),
    Global(GlobalId),
    /// An enumerator, or an argument of a template.
    Number(Const),
    Kernels,
    /// Declared here.
    HostFunction(Span),
    Type,
}

impl<'a> Definition<'a> {
    /// `None` for a kernel that is only declared, or whose signature is faulty.
    pub fn of(checker: &mut Checker<'a>, id: KernelId) -> Option<Self> {
        let crate::check::Definition { function, unit } = checker.kernel_definition(id)?;
        let groups: Vec<_> = checker.in_unit(unit, |checker| {
            checker.bind_instance(id);
            function.specifiers.attributes.iter().map(|it| group_size(checker, it)).collect()
        });
        let module = checker.units[unit].module;
        let group = groups.into_iter().collect::<Option<Vec<_>>>()?.pop();
        let signature = Some(checker.signature(id)).filter(|signature| signature.is_valid)?;
        Some(Self {
            id,
            name: signature.name.clone(),
            span: signature.span,
            params: signature.parameters.iter().map(Parameter::of).collect(),
            result: signature.result.clone(),
            group: group.filter(|_| !signature.is_reduce),
            is_launchable: signature.is_launchable() && module.is_none(),
            takes_bool: signature.takes_bool(),
            is_precise: function.specifiers.is_precise,
            module,
            text: function.span,
            body: &function.body,
            unit,
        })
    }

    /// Whether the host can call it as a reduction.
    pub fn is_reduction(&self) -> bool {
        self.params.iter().any(|param| param.kind == Kind::Accumulator)
    }

    /// How many parameters its IR lists. A value that it returns is one more output.
    pub fn arity(&self) -> usize {
        self.params.len() + usize::from(self.result != Type::Void)
    }

    /// How it computes, where its caller is precise or not. Options do not reach a built-in module.
    pub fn rules(&self, options: &Options, has_precise_caller: bool) -> Rules {
        Rules {
            is_precise: (self.is_precise || has_precise_caller)
                && self.module != Some(Module::Math),
            has_legacy_products: options.legacy_multiply && self.module.is_none(),
        }
    }

    pub fn role_of(&self, param: &Parameter) -> Role {
        match param.kind {
            Kind::Constant if self.is_launchable && !self.takes_bool => Role::Constant,
            // Only kernels call this one, and they pass a copy, as to a C function.
            Kind::Constant => Role::Variable,
            Kind::Input => Role::Input,
            Kind::Gather(_) => Role::Gather,
            Kind::Scatter(_) => Role::Scatter,
            Kind::Output | Kind::Pushed(_) => Role::Output,
            Kind::Accumulator => Role::Accumulator,
        }
    }
}

impl Parameter {
    fn of(param: &KernelParameter) -> Self {
        let (kind, axes) = match &param.kind {
            ParameterKind::Constant => (Kind::Constant, 0),
            ParameterKind::Input => (Kind::Input, 0),
            ParameterKind::Output => (Kind::Output, 0),
            ParameterKind::Gather(axes) => (Kind::Gather(axes.len() as u8), axes.len()),
            ParameterKind::Scatter(axes) => (Kind::Scatter(axes.len() as u8), axes.len()),
            ParameterKind::VariableOutput(bound) => (Kind::Pushed(*bound), 0),
            ParameterKind::Reduce => (Kind::Accumulator, 0),
        };
        let array_of = |item, _| Type::Array(Rc::new(item), Length::Unknown);
        let ty = (0..axes).fold(param.element.clone(), array_of);
        Self { name: param.name.clone(), span: param.span, kind, is_inout: param.is_inout, ty }
    }
}

fn group_size(checker: &mut Checker, attribute: &Attribute) -> Option<[u32; 3]> {
    let Attribute { name, arguments, span } = attribute;
    let title = if name.name != "GroupSize" {
        format!("there is no attribute `{}`", name.name)
    } else if !(1..=3).contains(&arguments.len()) {
        "`GroupSize` takes one to three sizes".to_owned()
    } else {
        let mut size = [1; 3];
        for (extent, argument) in size.iter_mut().zip(arguments) {
            *extent =
                checker.constant_integer(argument)?.clamp(0, (LARGEST_GROUP + 1).into()) as u32;
        }
        if (1..=LARGEST_GROUP).contains(&size.iter().product()) {
            return Some(size);
        }
        format!("a group has from 1 to {LARGEST_GROUP} elements")
    };
    let error = Diagnostic::new(codes::GROUP_SIZE, *span, title);
    checker
        .report(error.hint("write `Attribute[GroupSize(64)]`, or `GroupSize(8, 8, 1)` for a tile"));
    None
}

impl Lowering<'_, '_> {
    pub fn resolve(&self, name: &Ident) -> Option<Meaning> {
        let binding = self.checker.scopes.lookup(&name.name)?;
        Some(match binding.symbol {
            Symbol::KernelLocal { index, .. } => Meaning::Local(index),
            Symbol::Global(id) => Meaning::Global(id),
            Symbol::Enumerator(_, value) => Meaning::Number(value.into()),
            Symbol::TemplateNumber(lane, number) => {
                Meaning::Number(Const::wrapped(leaves::computed(lane), number))
            }
            Symbol::Kernels(_) => Meaning::Kernels,
            Symbol::Function(_) => Meaning::HostFunction(binding.span),
            Symbol::Typedef(_) => Meaning::Type,
            Symbol::Local(_) => return None,
        })
    }

    /// Brings a local into scope. `value` lets a constant serve as a length or a case.
    pub fn declare(&mut self, local: Local, value: Option<Const>) {
        let name = Ident { name: local.name.clone(), span: local.span };
        let ty = local.storage.as_ref().map_or(Type::Invalid, |storage| storage.ty.clone());
        let value = value.map(|value| match value.ty() {
            Ty::F32 | Ty::F64 => Constant::Float(value.number()),
            _ => Constant::Int(value.integer()),
        });
        if !name.name.is_empty() {
            self.has_failed |= self.checker.scopes.lookup_here(&name.name).is_some();
            self.checker
                .declare(&name, Symbol::KernelLocal { index: self.locals.len(), ty, value });
        }
        self.locals.push(local);
    }

    pub fn typedef(&mut self, declaration: &Declaration) {
        let base = self.checker.base_type(&declaration.specifiers);
        for item in &declaration.declarators {
            let ty = self.checker.declarator(base.clone(), &item.declarator);
            if let Some(name) = &item.declarator.name {
                self.checker.declare_typedef(name, ty, declaration);
            }
        }
    }

    pub fn written_type(&mut self, written: &TypeName) -> Option<Type> {
        let ty = self.checker.type_name(written).outside_host();
        if ty.is_invalid() { self.give_up() } else { Some(ty) }
    }

    pub fn constant_integer(&mut self, expr: &syntax::Expr) -> Option<i128> {
        self.checker.constant_integer(expr).or_else(|| self.give_up())
    }

    /// The local that stands for a file-scope constant.
    pub fn global(&mut self, id: GlobalId, name: &Ident) -> Option<usize> {
        if let Some(&index) = self.globals.get(&id) {
            return Some(index);
        }
        let declared = self.checker.scopes.lookup(&name.name)?.span;
        let storage = self.global_storage(id, name, declared);
        self.globals.insert(id, self.locals.len());
        self.locals.push(Local::new(&name.name, declared, Role::ReadOnly, storage));
        Some(self.locals.len() - 1)
    }

    fn global_storage(&mut self, id: GlobalId, name: &Ident, declared: Span) -> Option<Storage> {
        let (ty, value) = self.checker.global(id);
        let Some(value) = value.cloned() else {
            let (what, hint) = match ty {
                Type::Invalid => return self.give_up(),
                Type::Stream(_) => ("stream", "pass it as a parameter"),
                _ => {
                    ("variable", "pass it as a parameter, or make it `const` with a constant value")
                }
            };
            let title = format!("a kernel cannot use the global {what} `{}`", name.name);
            let error = Diagnostic::new(codes::MUTABLE_GLOBAL, name.span, title);
            return self.fail(error.also(declared, "this belongs to the host").hint(hint));
        };
        let ty = match (ty, &value) {
            // A `size_t` count is signed, so that `i < N` holds for a negative `i`.
            (&Type::ULONG, value)
                if i32::try_from(value.integer()).is_ok()
                    && !self.checker.host[id].has_wide_literal =>
            {
                Type::LONG
            }
            _ => ty.outside_host(),
        };
        self.admit(&ty, name.span)?;
        let types = &self.checker.types;
        let constants = leaves::constants(types, &ty, &value);
        Some(Storage::constant(&mut self.code, types, &name.name, &ty, &constants))
    }
}
