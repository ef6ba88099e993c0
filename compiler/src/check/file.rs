//! The first pass: file-scope declarations, and the linking of names between source files.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::host::tree::{EnumeratorId, Function, FunctionId, GlobalId, Origin};
use super::scope::{Binding, Symbol};
use super::types::{FunctionType, RecordId, Type};
use super::{Checker, Definition};
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::source::Span;
use crate::syntax::{self, Declaration, Ident, Item, Specifiers, Storage, Unit};

/// What the source files of a program know of each other.
#[derive(Default)]
pub struct Linker<'a> {
    /// The functions that have a body, with their file if they are `static`.
    bodies: HashSet<(Option<usize>, &'a str)>,
    kernel_names: HashSet<&'a str>,
    /// The globals, functions and kernels that every file may name.
    pub externals: HashMap<String, Binding>,
    pub function_definitions: Vec<(FunctionId, Definition<'a>)>,
    defined_functions: HashMap<FunctionId, (usize, Span)>,
    /// The file and place of each global's initialiser.
    pub initialized: HashMap<GlobalId, (usize, Span)>,
    /// The records that each file has defined.
    pub defined_records: HashSet<(usize, RecordId)>,
    /// The members that each file gives the tags that it defines, known before it is read.
    pub member_names: HashMap<(usize, &'a str), Vec<&'a str>>,
    /// One id for an enumerator, however many files include it.
    pub enumerators: HashMap<(String, i128), EnumeratorId>,
    /// The parts of the C library that have been used.
    pub library: HashMap<String, Symbol>,
    /// For [`Program::link_errors`](super::Program::link_errors).
    pub errors: Vec<Diagnostic>,
}

impl<'a> Linker<'a> {
    pub fn new(units: &'a [Unit]) -> Self {
        let mut linker = Self::default();
        for (index, unit) in units.iter().enumerate().filter(|(_, unit)| unit.module.is_none()) {
            for item in &unit.items {
                let function = match item {
                    Item::Function(function) => function,
                    Item::Declaration(declaration) => {
                        linker.note_records(index, &declaration.specifiers);
                        continue;
                    }
                    Item::Instance(_) => continue,
                };
                let Some(name) = &function.declarator.name else { continue };
                if declares_kernel(&function.specifiers) {
                    linker.kernel_names.insert(&name.name);
                } else {
                    let is_static = function.specifiers.storage == Some(Storage::Static);
                    linker.bodies.insert((is_static.then_some(index), &name.name));
                }
            }
        }
        linker
    }

    fn note_records(&mut self, unit: usize, specifiers: &'a Specifiers) {
        let syntax::BaseType::Record(record) = &specifiers.base else { return };
        let Some(members) = &record.members else { return };
        members.iter().for_each(|member| self.note_records(unit, &member.specifiers));
        if let Some(tag) = &record.tag {
            let declarators = members.iter().flat_map(|member| &member.declarators);
            let names = declarators
                .filter_map(|member| Some(member.declarator.name.as_ref()?.name.as_str()));
            self.member_names.insert((unit, &tag.name), names.collect());
        }
    }

    fn has_body(&self, unit: usize, name: &str) -> bool {
        self.bodies.contains(&(None, name)) || self.bodies.contains(&(Some(unit), name))
    }
}

pub fn declares_kernel(specifiers: &Specifiers) -> bool {
    specifiers.is_kernel || specifiers.is_reduce
}

impl<'a> Checker<'a> {
    pub(super) fn declare_unit(&mut self, unit: &'a Unit) {
        for &module in &unit.imports {
            self.import(module);
        }
        for item in &unit.items {
            let specifiers = match item {
                Item::Declaration(declaration) => &declaration.specifiers,
                Item::Function(function) => &function.specifiers,
                Item::Instance(_) => continue,
            };
            if self.options.kernels_only && !declares_kernel(specifiers) {
                self.quietly(|checker| checker.declare_item(item));
            } else {
                self.declare_item(item);
            }
        }
    }

    fn declare_item(&mut self, item: &'a Item) {
        match item {
            Item::Declaration(declaration) => self.declaration(declaration, &mut Vec::new()),
            Item::Instance(_) => {}
            Item::Function(function) if !function.template.is_empty() => {
                self.declare_template(function)
            }
            Item::Function(function) if declares_kernel(&function.specifiers) => {
                let syntax::Function { specifiers, declarator, doc, .. } = function;
                self.declare_kernel(specifiers, declarator, doc, Some(function));
            }
            Item::Function(function) => self.define_function(function),
        }
    }

    pub(super) fn declare_typedef(&mut self, name: &Ident, ty: Type, declaration: &Declaration) {
        if let (Type::Record(id), syntax::BaseType::Record(written)) =
            (&ty, &declaration.specifiers.base)
        {
            let record = self.types.record_mut(*id);
            let tag = written.tag.as_ref().map(|tag| &tag.name);
            if record.name.as_ref() == tag {
                record.name = Some(name.name.clone());
            }
        }
        let earlier = self.scopes.lookup_here(&name.name).map(|binding| &binding.symbol);
        if !matches!(earlier, Some(Symbol::Typedef(same)) if *same == ty) {
            self.declare(name, Symbol::Typedef(ty));
        }
    }

    /// Whether two definitions are one header's, included by two files.
    pub(super) fn is_shared_text(&self, first: Definition, second: Definition) -> bool {
        let text = |definition: Definition| self.sources.snippet(definition.function.span);
        first.unit != second.unit && text(first) == text(second)
    }

    fn define_function(&mut self, function: &'a syntax::Function) {
        let syntax::Function { specifiers, declarator, doc, .. } = function;
        let Some(name) = &declarator.name else { return };
        self.reject_kernel_specifiers(specifiers);
        let base = self.base_type(specifiers);
        let Type::Function(ty) = self.declarator(base, declarator) else {
            return self.declare_invalid(name);
        };
        // In a definition, `()` means no parameters.
        let ty = Rc::new(FunctionType { is_unspecified: false, ..(*ty).clone() });
        let unit = self.scopes.unit();
        let defined_elsewhere = match self.linked(&name.name, false) {
            Some(Binding { symbol: Symbol::Function(id), .. }) => {
                self.linker.defined_functions.get(&id).is_some_and(|&(other, _)| other != unit)
            }
            _ => false,
        };
        let id = if specifiers.is_inline && defined_elsewhere {
            let id = self.new_function(name, ty.clone(), true);
            self.scopes.bind(&name.name, Binding { symbol: Symbol::Function(id), span: name.span });
            id
        } else {
            self.link_function(name, ty.clone(), specifiers.storage == Some(Storage::Static))
        };
        if let Some((_, earlier)) = self.linker.defined_functions.insert(id, (unit, name.span)) {
            return self.report_redefinition(name, earlier, "is defined twice");
        }
        let entry = &mut self.host[id];
        (entry.ty, entry.origin, entry.doc) = (ty, Origin::Program, doc.clone());
        self.linker.function_definitions.push((id, Definition { function, unit }));
        if name.name == "main" {
            self.declare_main(id, name.span);
        }
    }

    fn declare_main(&mut self, id: FunctionId, span: Span) {
        let FunctionType { result, parameters, is_variadic, .. } = &*self.host[id].ty;
        let takes_arguments = match &parameters[..] {
            [] => true,
            [count, lists @ ..] => {
                count.is_integer()
                    && lists.len() <= 2
                    && lists.iter().all(|ty| ty.pointee().is_some())
            }
        };
        if takes_arguments && !is_variadic && (*result == Type::Void || result.is_integer()) {
            self.host.main = Some(id);
        } else {
            let title = "`main` must be `int main(void)` or `int main(int argc, char **argv)`";
            self.error(codes::INVALID_TYPE, span, title);
        }
    }

    /// A prototype. One of a library function or a kernel adds nothing to what is known of it.
    pub(super) fn declare_prototype(
        &mut self,
        name: &Ident,
        ty: Rc<FunctionType>,
        is_static: bool,
    ) {
        let is_known = self.is_built_in_function(&name.name)
            || self.linker.kernel_names.contains(name.name.as_str());
        if !is_known || self.linker.has_body(self.scopes.unit(), &name.name) {
            self.link_function(name, ty, is_static);
        }
    }

    fn link_function(&mut self, name: &Ident, ty: Rc<FunctionType>, is_static: bool) -> FunctionId {
        let is_static = is_static
            || self.linker.bodies.contains(&(Some(self.scopes.unit()), name.name.as_str()));
        let Some(Binding { symbol: Symbol::Function(id), span }) =
            self.linked(&name.name, is_static)
        else {
            let id = self.new_function(name, ty, is_static);
            self.declare_linked(name, Symbol::Function(id), is_static);
            return id;
        };
        let earlier = self.host[id].ty.clone();
        if !Type::Function(earlier.clone()).is_compatible(&Type::Function(ty.clone())) {
            self.report_redefinition(
                name,
                span,
                "is declared with another type, and C has no overloading",
            );
        } else if earlier.is_unspecified {
            self.host[id].ty = ty;
        }
        self.scopes.bind(&name.name, Binding { symbol: Symbol::Function(id), span });
        id
    }

    fn new_function(&mut self, name: &Ident, ty: Rc<FunctionType>, is_static: bool) -> FunctionId {
        let has_body = self.linker.has_body(self.scopes.unit(), &name.name);
        let (name, origin) =
            (name.name.clone(), if has_body { Origin::Program } else { Origin::External });
        self.host.add_function(Function {
            name,
            doc: None,
            ty,
            origin,
            is_static,
            definition: None,
        })
    }

    /// What a declaration of `name` with linkage declares again, if anything.
    pub(super) fn linked(&self, name: &str, is_static: bool) -> Option<Binding> {
        let in_other_files = || self.linker.externals.get(name).filter(|_| !is_static);
        self.scopes.lookup_at_file_scope(name).or_else(in_other_files).cloned()
    }

    /// Declares a name that is new to the program, for the other files too unless it is static.
    pub(super) fn declare_linked(&mut self, name: &Ident, symbol: Symbol, is_static: bool) {
        self.declare(name, symbol.clone());
        if !is_static {
            let binding = Binding { symbol, span: name.span };
            self.linker.externals.entry(name.name.clone()).or_insert(binding);
        }
    }

    pub(super) fn report_redefinition(&mut self, name: &Ident, earlier: Span, fault: &str) {
        let title = format!("`{}` {fault}", name.name);
        let fault = Diagnostic::new(codes::REDEFINED, name.span, title);
        self.report(fault.also(earlier, "the first is here"));
    }

    /// Reports the words that only a kernel or its parameters may have.
    pub(super) fn reject_kernel_specifiers(&mut self, specifiers: &Specifiers) {
        let words = [
            (specifiers.is_kernel, "kernel", "a function at file scope"),
            (specifiers.is_reduce, "reduce", "a reduce function and its result"),
            (specifiers.is_precise, "precise", "a kernel or a reduce function"),
            (specifiers.is_inout, "inout", "a kernel's parameter"),
            (specifiers.is_out, "out", "a kernel's parameter"),
            (specifiers.vout.is_some(), "vout", "a kernel's parameter"),
            (specifiers.is_shared, "shared", "an array inside a kernel"),
            (!specifiers.attributes.is_empty(), "Attribute", "a kernel"),
        ];
        if let Some((_, word, home)) = words.into_iter().find(|(is_written, ..)| *is_written) {
            let title = format!("`{word}` is only for {home}");
            self.error(codes::MISPLACED_SPECIFIER, specifiers.span, title);
        }
    }
}
