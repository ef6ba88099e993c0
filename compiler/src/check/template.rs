//! Templates. Each list of arguments makes an instance, which is a kernel like any other.

use std::collections::HashMap;

use super::overload::{Callee, Overload, Overloads, Request};
use super::scope::{Binding, Symbol};
use super::types::{Length, Scalar, Type};
use super::{Checker, Definition, KernelId};
use crate::diagnostics::{Diagnostic, codes::overload as codes};
use crate::source::Span;
use crate::syntax::{
    self, BaseType, Derived, ExprKind, Ident, Item, TemplateParameter, TypeOperand,
};

/// How many instances a program may have. A template that calls itself could make them without end.
const MOST_INSTANCES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TemplateId(usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArgument {
    Type(Type),
    Number(i128),
}

/// What Rust callers need to know of a template.
#[derive(Debug)]
pub struct Template {
    pub name: String,
    pub is_built_in: bool,
    /// The name of each, and for a number its type.
    pub parameters: Vec<(String, Option<Scalar>)>,
    /// For each parameter of the kernel, the one of these that is its element type.
    pub elements: Vec<Option<usize>>,
    /// Those that `template f<...>;` lists.
    pub listed: Vec<Instance>,
}

#[derive(Clone, Debug)]
pub struct Instance {
    pub kernel: KernelId,
    pub template: TemplateId,
    pub arguments: Vec<TemplateArgument>,
    /// Its first use.
    pub used_at: Span,
}

#[derive(Default)]
pub struct Templates<'a> {
    list: Vec<(Template, Definition<'a>)>,
    known: HashMap<(TemplateId, Vec<TemplateArgument>), KernelId>,
    instances: HashMap<KernelId, Instance>,
}

impl<'a> Templates<'a> {
    pub fn definition(&self, id: TemplateId) -> Definition<'a> {
        self.list[id.0].1
    }

    pub fn instance(&self, kernel: KernelId) -> Option<&Instance> {
        self.instances.get(&kernel)
    }

    pub fn into_list(self) -> Vec<Template> {
        self.list.into_iter().map(|(template, _)| template).collect()
    }
}

/// The instance, or why there is none.
type Made = Result<KernelId, Vec<Diagnostic>>;

impl<'a> Checker<'a> {
    pub(super) fn declare_template(&mut self, function: &'a syntax::Function) {
        let Some((name, signature)) =
            function.declarator.name.as_ref().zip(function.declarator.signature())
        else {
            return;
        };
        let definition = Definition { function, unit: self.scopes.unit() };
        let namesakes = self.overloads_to_join(name).clone();
        if namesakes
            .iter()
            .filter_map(|it| self.text_of(it.callee))
            .any(|it| self.is_shared_text(it, definition))
        {
            return;
        }
        let parameters: Vec<_> = function
            .template
            .iter()
            .map(|it| (it.name.name.clone(), self.number_type(it)))
            .collect();
        let element = |parameter: &syntax::Parameter| match &parameter.specifiers.base {
            BaseType::Named(ty) => parameters.iter().position(|it| *it == (ty.name.clone(), None)),
            _ => None,
        };
        let elements = signature.parameters.iter().map(element).collect();
        let template = Template {
            name: name.name.clone(),
            is_built_in: self.module().is_some(),
            parameters,
            elements,
            listed: Vec::new(),
        };
        let callee = Callee::Template(TemplateId(self.templates.list.len()));
        self.templates.list.push((template, definition));
        self.overloads_to_join(name).push(Overload { callee, declared: name.span });
    }

    fn number_type(&mut self, parameter: &TemplateParameter) -> Option<Scalar> {
        let ty = self.base_type(parameter.ty.as_ref()?).outside_host();
        if !ty.is_integer() && !ty.is_invalid() {
            let title =
                format!("a template takes types and integers, not `{}`", self.types.name(&ty));
            let fault = Diagnostic::new(codes::TEMPLATE_ARGUMENTS, parameter.name.span, title);
            self.report(fault.hint("pass the value to the kernel as a parameter"));
        }
        Some(ty.scalar().filter(|_| ty.is_integer()).unwrap_or(Scalar::Int))
    }

    /// What stands between `<` and `>`.
    pub fn template_arguments(&mut self, written: &[TypeOperand]) -> Option<Vec<TemplateArgument>> {
        let arguments = written.iter().map(|operand| match operand {
            TypeOperand::Type(ty) => Some(self.type_name(ty).outside_host())
                .filter(|ty| !ty.is_invalid())
                .map(TemplateArgument::Type),
            TypeOperand::Value(value) => self.constant_integer(value).map(TemplateArgument::Number),
        });
        arguments.collect::<Vec<_>>().into_iter().collect()
    }

    /// The instance that a call asks for. Streams, arrays and outputs say most about their types, since
    /// they are not converted: a plain value counts only for a type that none of these has.
    pub(super) fn deduce(&mut self, id: TemplateId, request: &Request) -> Made {
        let (template, Definition { function, .. }) = &self.templates.list[id.0];
        let Ident { name, span } = request.name;
        let refusal = |title: String| {
            let declared = function.declarator.name.as_ref().map_or(function.span, |it| it.span);
            vec![
                Diagnostic::new(codes::TEMPLATE_ARGUMENTS, *span, title)
                    .also(declared, "the template"),
            ]
        };
        let given = request.given.unwrap_or_default();
        if given.len() > template.parameters.len() {
            return Err(refusal(format!(
                "`{name}` takes {} between `<` and `>`, not {}",
                template.parameters.len(),
                given.len()
            )));
        }
        let written = function.declarator.signature().map_or(&[][..], |it| &it.parameters);
        let mut arguments = Vec::new();
        for (nth, (parameter, number_type)) in template.parameters.iter().enumerate() {
            let clues = |of_plain_values: bool| -> Vec<_> {
                let passed = written.iter().zip(&template.elements).zip(request.arguments);
                let passed =
                    passed.filter(|((written, _), _)| is_plain_value(written) == of_plain_values);
                passed
                    .filter_map(|((written, element), ty)| match number_type {
                        None => {
                            (*element == Some(nth)).then(|| TemplateArgument::Type(element_of(ty)))
                        }
                        Some(_) => {
                            extent_named(parameter, written, ty).map(TemplateArgument::Number)
                        }
                    })
                    .collect()
            };
            let sources = [
                given.get(nth).cloned().into_iter().collect(),
                clues(false),
                as_doubles(clues(true)),
            ];
            let found = sources.into_iter().find(|it| !it.is_empty()).unwrap_or_default();
            if let Some(other) = found.iter().find(|other| **other != found[0]) {
                let [first, other] = [&found[0], other].map(|it| self.spell_argument(it));
                return Err(refusal(format!(
                    "`{parameter}` of `{name}` is `{first}` by one argument, and `{other}` by another"
                )));
            }
            arguments.push(match (found.into_iter().next(), number_type) {
                (Some(TemplateArgument::Number(number)), Some(ty)) if ty.wrap(number) == number => {
                    TemplateArgument::Number(number)
                }
                (Some(ty @ TemplateArgument::Type(_)), None) => ty,
                (Some(other), _) => {
                    let wanted = number_type
                        .map_or("a type".to_owned(), |ty| format!("of type `{}`", ty.name()));
                    return Err(refusal(format!(
                        "`{parameter}` of `{name}` is {wanted}, and cannot be `{}`",
                        self.spell_argument(&other)
                    )));
                }
                (None, _) => {
                    return Err(refusal(format!(
                        "this call does not say what `{parameter}` is; give it, as in `{name}<...>`"
                    )));
                }
            });
        }
        self.instantiate(id, arguments, *span)
    }

    fn spell_argument(&self, argument: &TemplateArgument) -> String {
        match argument {
            TemplateArgument::Type(ty) => self.types.name(ty),
            TemplateArgument::Number(number) => number.to_string(),
        }
    }

    /// Makes the signature of an instance. Its body is checked only if a call chooses it.
    fn instantiate(
        &mut self,
        template: TemplateId,
        arguments: Vec<TemplateArgument>,
        used_at: Span,
    ) -> Made {
        if let Some(&kernel) = self.templates.known.get(&(template, arguments.clone())) {
            return Ok(kernel);
        }
        if self.templates.known.len() >= MOST_INSTANCES {
            let title =
                format!("the program needs more than {MOST_INSTANCES} instances of templates");
            return Err(vec![Diagnostic::new(
                crate::diagnostics::codes::kernel::KERNEL_LIMIT,
                used_at,
                title,
            )]);
        }
        let definition @ Definition { function, unit } = self.templates.definition(template);
        let spelled: Vec<_> = arguments.iter().map(|it| self.spell_argument(it)).collect();
        let name = format!("{}<{}>", self.templates.list[template.0].0.name, spelled.join(", "));
        let (signature, faults) = self.quietly(|checker| {
            let signature = checker.in_unit(unit, |checker| {
                checker.bind_arguments(template, &arguments);
                checker.kernel_signature(
                    &function.specifiers,
                    &function.declarator,
                    function.doc.clone(),
                )
            });
            checker.diagnostics.blame(0, function.span, used_at, &name);
            (signature, std::mem::take(checker.diagnostics).into_vec())
        });
        let mut signature = signature.filter(|it| it.is_valid).ok_or(faults)?;
        signature.name = name;
        let kernel = self.add_kernel(signature, Some(definition));
        self.templates.known.insert((template, arguments.clone()), kernel);
        self.templates.instances.insert(kernel, Instance { kernel, template, arguments, used_at });
        Ok(kernel)
    }

    /// Opens a scope in which a template's parameters are these.
    fn bind_arguments(&mut self, id: TemplateId, arguments: &[TemplateArgument]) {
        self.scopes.push();
        let (template, definition) = &self.templates.list[id.0];
        for ((written, (_, number_type)), argument) in
            definition.function.template.iter().zip(&template.parameters).zip(arguments)
        {
            let symbol = match argument {
                TemplateArgument::Type(ty) => Symbol::Typedef(ty.clone()),
                TemplateArgument::Number(number) => {
                    Symbol::TemplateNumber(number_type.unwrap_or(Scalar::Int), *number)
                }
            };
            self.scopes.bind(&written.name.name, Binding { symbol, span: written.name.span });
        }
    }

    /// If `kernel` is an instance, opens a scope with its arguments.
    pub(super) fn bind_instance(&mut self, kernel: KernelId) {
        if let Some(Instance { template, arguments, .. }) = self.templates.instance(kernel).cloned()
        {
            self.bind_arguments(template, &arguments);
        }
    }

    /// The kernels that `f` or `f<float>` names, with what is given between the brackets.
    pub(super) fn named_kernels<'e>(
        &self,
        expr: &'e syntax::Expr,
    ) -> Option<(&'e Ident, Overloads, Option<&'e [TypeOperand]>)> {
        let (name, given) = expr.as_callee()?;
        let Symbol::Kernels(id) = self.resolve(&name.name)? else { return None };
        Some((name, self.overloads(id).to_vec(), given))
    }

    /// The kernel that host code means by `expr`, where it is used with these arguments.
    pub(super) fn host_kernel(
        &mut self,
        expr: &syntax::Expr,
        arguments: &[Type],
    ) -> Option<KernelId> {
        let (name, overloads, written) = self.named_kernels(expr)?;
        let given =
            written.map_or(Some(None), |written| self.template_arguments(written).map(Some))?;
        let id = self
            .choose_overload(&overloads, &Request { name, given: given.as_deref(), arguments })?;
        self.publish(id);
        Some(id)
    }

    /// Checks `template f<float>, f<double>;`.
    pub(super) fn list_instances(&mut self) {
        for (unit, file) in self.units.iter().enumerate() {
            for item in &file.items {
                if let Item::Instance(expr) = item {
                    self.in_unit(unit, |checker| checker.list_instance(expr));
                }
            }
        }
    }

    fn list_instance(&mut self, expr: &syntax::Expr) -> Option<()> {
        let templates = self.named_kernels(expr).map(|(name, all, written)| {
            (
                name,
                all.into_iter()
                    .filter(|it| matches!(it.callee, Callee::Template(_)))
                    .collect::<Vec<_>>(),
                written,
            )
        });
        let Some((name, templates, Some(written))) = templates.filter(|it| !it.1.is_empty()) else {
            self.error(
                codes::TEMPLATE_ARGUMENTS,
                expr.span,
                "this template is declared, but never defined",
            );
            return None;
        };
        let given = self.template_arguments(written)?;
        let request = Request { name, given: Some(&given), arguments: &[] };
        // Templates of one name are listed together, since only a call could tell them apart.
        let made: Vec<_> = templates
            .iter()
            .filter_map(|it| {
                if let Callee::Template(id) = it.callee {
                    Some(self.deduce(id, &request))
                } else {
                    None
                }
            })
            .collect();
        if made.iter().all(Result::is_err) {
            made.into_iter().next()?.err()?.into_iter().for_each(|fault| self.report(fault));
            return None;
        }
        for kernel in made.into_iter().flatten() {
            self.publish(kernel);
            let instance = self.templates.instance(kernel)?.clone();
            self.require_generic_form(&instance, expr.span)?;
            let listed = &mut self.templates.list[instance.template.0].0.listed;
            if listed.iter().all(|it| it.kernel != kernel) {
                listed.push(instance);
            }
        }
        Some(())
    }

    /// One Rust function must be able to stand for all the listed instances.
    fn require_generic_form(&mut self, instance: &Instance, span: Span) -> Option<()> {
        let (template, _) = &self.templates.list[instance.template.0];
        let own = self.signature(instance.kernel);
        let first = template.listed.first().map_or(own, |first| self.signature(first.kernel));
        let is_foreign = |it: &TemplateArgument| matches!(it, TemplateArgument::Type(ty) if self.types.non_element_part(ty).is_some());
        let mut pairs = own.parameters.iter().zip(&first.parameters).zip(&template.elements);
        let fault = if own.is_launchable() && instance.arguments.iter().any(is_foreign) {
            "the types of a listed instance are those that a stream can hold"
        } else if pairs
            .any(|((own, first), variable)| variable.is_none() && own.element != first.element)
        {
            "a parameter of a listed template has one type, or that of a `typename`"
        } else {
            return Some(());
        };
        self.error(codes::TEMPLATE_ARGUMENTS, span, fault);
        None
    }
}

/// A literal such as `1.0` is a `float` until it meets a `double`, so the two types do not disagree.
fn as_doubles(mut clues: Vec<TemplateArgument>) -> Vec<TemplateArgument> {
    let [float, double] =
        [Scalar::Float, Scalar::Double].map(|it| TemplateArgument::Type(Type::Scalar(it)));
    if clues.contains(&double) {
        clues.retain(|it| *it != float);
    }
    clues
}

fn is_plain_value(parameter: &syntax::Parameter) -> bool {
    // Host code may reduce into a variable of another type.
    parameter.declarator.derived.is_empty() && !parameter.specifiers.is_out
        || parameter.specifiers.is_reduce
}

fn element_of(argument: &Type) -> Type {
    match argument {
        Type::Stream(element) | Type::Pointer(element) | Type::Array(element, _) => {
            element_of(element)
        }
        _ => argument.outside_host(),
    }
}

/// The length that an array has on the axis where its parameter is written `[name]`.
fn extent_named(name: &str, parameter: &syntax::Parameter, mut argument: &Type) -> Option<i128> {
    for step in parameter.declarator.derived.iter().rev() {
        let (Derived::Array { length: written, .. }, Type::Array(item, length)) = (step, argument)
        else {
            return None;
        };
        match (written.as_deref().map(|it| &it.kind), length) {
            (Some(ExprKind::Name(it)), Length::Fixed(length)) if it.name == name => {
                return Some((*length).into());
            }
            _ => argument = item,
        }
    }
    None
}
