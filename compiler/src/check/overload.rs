//! The kernels that share a name, and the choice among them.

use super::scope::{Binding, Symbol};
use super::signature::{KernelParameter, KernelSignature, ParameterKind};
use super::template::{TemplateArgument, TemplateId};
use super::types::{Scalar, Type};
use super::{Checker, Definition, KernelId};
use crate::diagnostics::{Diagnostic, codes::host, codes::overload as codes};
use crate::library::Module;
use crate::source::Span;
use crate::syntax::{self, Declarator, Ident, Specifiers, Storage};

/// How many candidates an error points at.
const MOST_LISTED: usize = 6;

/// Names an [`Overloads`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverloadsId(usize);

/// In the order of their declarations.
pub type Overloads = Vec<Overload>;

#[derive(Clone, Copy)]
pub struct Overload {
    pub callee: Callee,
    /// The name in its first declaration.
    pub declared: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Callee {
    Kernel(KernelId),
    Template(TemplateId),
}

/// What is known of a call when its callee is chosen.
pub struct Request<'r> {
    pub name: &'r Ident,
    /// Those between `<` and `>`, if the call has these.
    pub given: Option<&'r [TemplateArgument]>,
    /// Only host code passes a [`Type::Stream`].
    pub arguments: &'r [Type],
}

/// How well an argument suits a parameter, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    Promotion,
    Conversion,
    /// A scalar is broadcast, or lanes are dropped or added.
    OtherWidth,
}

/// A kernel that can take the arguments of a call.
pub struct Viable {
    id: KernelId,
    fits: Vec<Fit>,
    template_parameters: usize,
}

impl Viable {
    fn beats(&self, other: &Viable) -> bool {
        let [worst, others_worst] = [self, other].map(|it| it.fits.iter().max());
        if self.fits == other.fits {
            return self.template_parameters < other.template_parameters;
        }
        worst < others_worst || self.fits.iter().zip(&other.fits).all(|(own, others)| own <= others)
    }
}

impl<'a> Checker<'a> {
    pub fn overloads(&self, id: OverloadsId) -> &[Overload] {
        &self.overloads[id.0]
    }

    /// The text of a kernel or a template, if the program has it.
    pub fn text_of(&self, callee: Callee) -> Option<Definition<'a>> {
        match callee {
            Callee::Kernel(id) => self.kernel_definition(id),
            Callee::Template(id) => Some(self.templates.definition(id)),
        }
    }

    /// What a built-in module calls `name`.
    pub fn built_in(&self, module: Module, name: &str) -> Option<OverloadsId> {
        let unit = self.units.iter().position(|unit| unit.module == Some(module))?;
        self.scopes.lookup_in(unit, name)?.overloads()
    }

    pub(super) fn import(&mut self, module: Module) {
        let Some(unit) = self.units.iter().position(|unit| unit.module == Some(module)) else {
            return;
        };
        let is_static = |it: &Overload| {
            self.text_of(it.callee)
                .is_some_and(|it| it.function.specifiers.storage == Some(Storage::Static))
        };
        let private: Vec<_> = self.overloads.iter().map(|all| all.iter().any(is_static)).collect();
        self.scopes.import(unit, |binding| binding.overloads().is_none_or(|id| !private[id.0]));
    }

    /// The kernels that a declaration of `name` joins. Those of a built-in module stay its own.
    pub(super) fn overloads_to_join(&mut self, name: &Ident) -> &mut Overloads {
        let is_private = self.module().is_some();
        let id = match self.linked(&name.name, is_private) {
            Some(binding @ Binding { symbol: Symbol::Kernels(id), .. }) => {
                self.scopes.bind(&name.name, binding);
                id
            }
            _ => {
                self.overloads.push(Overloads::new());
                let id = OverloadsId(self.overloads.len() - 1);
                self.declare_linked(name, Symbol::Kernels(id), is_private);
                id
            }
        };
        &mut self.overloads[id.0]
    }

    pub(super) fn declare_kernel(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        doc: &Option<String>,
        function: Option<&'a syntax::Function>,
    ) {
        let Some(name) = &declarator.name else { return };
        let Some(mut signature) = self.kernel_signature(specifiers, declarator, doc.clone()) else {
            let title = format!("`{}` is not a function, so it cannot be a kernel", name.name);
            return self.error(host::MISPLACED_SPECIFIER, name.span, title);
        };
        let definition = function.map(|function| Definition { function, unit: self.scopes.unit() });
        let namesakes = self.overloads_to_join(name).clone();
        let Some(id) =
            plain_kernels(&namesakes).find(|&id| self.signature(id).has_arguments_of(&signature))
        else {
            let callee = Callee::Kernel(self.add_kernel(signature, definition));
            return self.overloads_to_join(name).push(Overload { callee, declared: name.span });
        };
        let earlier = self.signature(id).clone();
        if earlier.is_valid && signature.is_valid && !earlier.agrees_with(&signature) {
            self.report_redefinition(name, earlier.span, "is declared with other parameters");
        }
        match (self.kernel_definition(id), definition) {
            (None, Some(_)) => {
                signature.doc = signature.doc.or(earlier.doc);
                self.kernels[id.0 as usize].signature = signature;
                self.kernel_definitions[id.0 as usize] = definition;
            }
            (Some(first), Some(second)) if !self.is_shared_text(first, second) => {
                self.report_redefinition(name, earlier.span, "is defined twice");
            }
            _ => {}
        }
    }

    /// A prototype without a body, beside a body without a prototype, is a slip and no overload.
    pub(super) fn report_stray_prototypes(&mut self) {
        for all in self.overloads.clone() {
            let has_body = |id| self.kernel_definition(id).is_some();
            let prototype = plain_kernels(&all).find(|&id| !has_body(id));
            let body = plain_kernels(&all).find(|&id| {
                has_body(id) && all.iter().any(|it| it.declared == self.signature(id).span)
            });
            if let (Some(prototype), Some(body)) = (prototype, body) {
                let KernelSignature { name, span, .. } =
                    self.signature(prototype.max(body)).clone();
                let first = self.signature(prototype.min(body)).span;
                self.report_redefinition(
                    &Ident { name, span },
                    first,
                    "is declared with other parameters",
                );
            }
        }
    }

    /// Those that can take the arguments.
    pub fn viable(&mut self, overloads: &[Overload], request: &Request) -> Vec<Viable> {
        let mut found = Vec::new();
        for overload in overloads {
            let (id, template_parameters) = match overload.callee {
                Callee::Kernel(_) if request.given.is_some() => continue,
                Callee::Kernel(id) => (id, 0),
                Callee::Template(template) => match self.deduce(template, request) {
                    Ok(id) => (id, self.templates.definition(template).function.template.len()),
                    Err(_) => continue,
                },
            };
            let parameters = &self.signature(id).parameters;
            let fits =
                parameters.iter().zip(request.arguments).map(|(to, from)| self.fit(from, to));
            let fits =
                fits.collect::<Option<_>>().filter(|_| parameters.len() == request.arguments.len());
            found.extend(fits.map(|fits| Viable { id, fits, template_parameters }));
        }
        found
    }

    /// The kernel that a call means. If there is only one, it is left to the caller to refuse the arguments.
    pub fn choose_overload(
        &mut self,
        overloads: &[Overload],
        request: &Request,
    ) -> Option<KernelId> {
        match overloads {
            [Overload { callee: Callee::Kernel(id), .. }] if request.given.is_none() => {
                return Some(*id);
            }
            _ if request.arguments.iter().any(Type::is_invalid) => return None,
            [Overload { callee: Callee::Template(id), .. }] => {
                return self
                    .deduce(*id, request)
                    .map_err(|faults| faults.into_iter().for_each(|it| self.report(it)))
                    .ok();
            }
            _ => {}
        }
        let viable = self.viable(overloads, request);
        let is_best =
            |one: &&Viable| viable.iter().all(|other| other.id == one.id || one.beats(other));
        if let Some(best) = viable.iter().find(is_best) {
            return Some(best.id);
        }
        let types: Vec<_> = request.arguments.iter().map(|ty| self.types.name(ty)).collect();
        let (Ident { name, span }, types) = (request.name, types.join(", "));
        let unbeaten = viable.iter().filter(|one| !viable.iter().any(|other| other.beats(one)));
        let (fault, places, label): (_, Vec<_>, _) = if viable.is_empty() {
            let fault = Diagnostic::new(
                codes::NO_OVERLOAD,
                *span,
                format!("no `{name}` takes `({types})`"),
            );
            (fault, overloads.iter().map(|it| it.declared).collect(), "this takes other arguments")
        } else {
            let fault = Diagnostic::new(
                codes::AMBIGUOUS_CALL,
                *span,
                format!("more than one `{name}` takes `({types})`"),
            );
            (
                fault.hint("cast an argument to the type that is meant"),
                unbeaten.map(|it| self.signature(it.id).span).collect(),
                "this suits as well as any",
            )
        };
        self.report(
            places
                .into_iter()
                .take(MOST_LISTED)
                .fold(fault, |fault, place| fault.also(place, label)),
        );
        None
    }

    fn fit(&self, argument: &Type, parameter: &KernelParameter) -> Option<Fit> {
        let (to, axes) = (&parameter.element, parameter.kind.axes());
        let shape = |ty| match self.types.matrix(ty) {
            Some(matrix) => Some((matrix.lane, matrix.rows, matrix.columns)),
            None => ty.lanes().map(|(lane, width)| (lane, 1, width)),
        };
        let is_exact = match argument {
            _ if to.is_invalid() => true,
            Type::Stream(element) => parameter.kind != ParameterKind::Constant && **element == *to,
            Type::Array(..) => super::kernel::axes(argument) == (axes, to),
            _ => axes == 0 && argument == to,
        };
        if is_exact {
            return Some(Fit::Exact);
        }
        let ((from, rows, width), (to, to_rows, to_width)) =
            shape(argument).zip(shape(to)).filter(|_| axes == 0)?;
        if (rows, width) != (to_rows, to_width) {
            return (rows == 1 && to_rows == 1).then_some(Fit::OtherWidth);
        }
        let is_promotion =
            super::kernel::promoted(from) == to || (from, to) == (Scalar::Float, Scalar::Double);
        Some(if is_promotion { Fit::Promotion } else { Fit::Conversion })
    }
}

impl Binding {
    pub fn overloads(&self) -> Option<OverloadsId> {
        if let Symbol::Kernels(id) = self.symbol { Some(id) } else { None }
    }
}

fn plain_kernels(overloads: &[Overload]) -> impl Iterator<Item = KernelId> {
    overloads
        .iter()
        .filter_map(|it| if let Callee::Kernel(id) = it.callee { Some(id) } else { None })
}
