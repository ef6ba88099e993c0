//! Gives the syntax tree its meaning: types, names, constants, kernels and host code.
//!
//! Checking has three passes. The first reads the file-scope declarations of every source file
//! and links their names. The second turns each kernel into IR, and the third types each host
//! function. So a body sees the final form of whatever it calls. An instance of a template, or a
//! kernel of a built-in module, is checked when it is first used.
//!
//! A fault is reported once, and leaves an `Invalid` type or node that raises no further ones.

mod annotation;
pub mod constant;
mod declarator;
mod enumeration;
mod file;
pub mod host;
pub mod kernel;
pub mod overload;
pub mod program;
mod record;
pub mod scope;
pub mod signature;
pub mod suggest;
pub mod template;
pub mod types;

use std::collections::HashMap;

use crate::Options;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, foreign};
use crate::library::Module;
use crate::source::{Sources, Span};
use crate::syntax::{self, Ident, Unit};
use constant::Constant;
use host::tree::{GlobalId, Host};
use program::{Kernel, NamedConstant};
pub use program::{KernelId, Program};
use scope::{Binding, Scopes, Symbol};
use signature::KernelSignature;
use types::{Scalar, Type, Types};

/// Checks the source files of one program.
pub fn check(
    units: &[Unit],
    sources: &Sources,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Program {
    let mut checker = Checker {
        units,
        sources,
        options,
        diagnostics,
        types: Types::of(options.target),
        scopes: Scopes::new(units.len()),
        kernels: Vec::new(),
        kernel_definitions: Vec::new(),
        overloads: Vec::new(),
        templates: template::Templates::default(),
        progress: kernel::Progress::default(),
        host: Host::default(),
        linker: file::Linker::new(units),
        body: host::Body::default(),
        shapes: host::Shapes::default(),
        typedef_alignments: HashMap::new(),
        own_forms: host::OwnForms::default(),
    };
    for (index, unit) in units.iter().enumerate() {
        checker.scopes.enter_unit(index);
        checker.declare_unit(unit);
    }
    checker.report_stray_prototypes();
    checker.check_kernels();
    checker.list_instances();
    if !options.kernels_only {
        checker.check_host_code();
    }
    checker.finish_kernels();
    let constants = checker.named_constants();
    let Checker { types, kernels, templates, host, linker, .. } = checker;
    Program {
        types,
        kernels,
        templates: templates.into_list(),
        host,
        constants,
        link_errors: linker.errors,
    }
}

/// The state that every part of checking shares.
pub struct Checker<'a> {
    units: &'a [Unit],
    pub sources: &'a Sources,
    pub options: &'a Options,
    pub diagnostics: &'a mut Diagnostics,
    pub types: Types,
    pub scopes: Scopes,
    kernels: Vec<Kernel>,
    /// Beside `kernels`; `None` for a kernel that is only declared.
    kernel_definitions: Vec<Option<Definition<'a>>>,
    overloads: Vec<overload::Overloads>,
    templates: template::Templates<'a>,
    progress: kernel::Progress<'a>,
    host: Host,
    linker: file::Linker<'a>,
    body: host::Body,
    shapes: host::Shapes,
    /// The typedefs that raise an alignment, by where their names are declared.
    typedef_alignments: HashMap<Span, u64>,
    own_forms: host::OwnForms,
}

/// The text of a function, and the source file whose names it sees.
#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    pub function: &'a syntax::Function,
    /// For [`Scopes::enter_unit`].
    pub unit: usize,
}

impl<'a> Checker<'a> {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.report(diagnostic);
    }

    /// Reports a diagnostic that has only a title.
    pub fn error(&mut self, code: &'static Code, span: Span, title: impl Into<String>) {
        self.report(Diagnostic::new(code, span, title));
    }

    /// Runs `attempt` and drops whatever it reports.
    pub fn quietly<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> T {
        let kept = std::mem::take(self.diagnostics);
        let result = attempt(self);
        *self.diagnostics = kept;
        result
    }

    /// What `name` means here. The C library's names are not among these until they are used.
    pub fn lookup(&self, name: &str) -> Option<&Symbol> {
        self.scopes.lookup(name).map(|binding| &binding.symbol)
    }

    /// Binds `name` in the innermost scope, and reports it if it is taken there.
    pub fn declare(&mut self, name: &Ident, symbol: Symbol) {
        let earlier = self.scopes.lookup_here(&name.name).map(|binding| binding.span);
        if let Some(earlier) = earlier.filter(|&span| !self.sources.is_built_in(span)) {
            self.report_redefinition(name, earlier, "is declared twice");
        }
        self.scopes.bind(&name.name, Binding { symbol, span: name.span });
    }

    pub fn signature(&self, id: KernelId) -> &KernelSignature {
        &self.kernels[id.0 as usize].signature
    }

    pub fn kernel_definition(&self, id: KernelId) -> Option<Definition<'a>> {
        self.kernel_definitions[id.0 as usize]
    }

    /// The built-in module that is being checked, if it is one.
    fn module(&self) -> Option<Module> {
        self.units[self.scopes.unit()].module
    }

    fn add_kernel(
        &mut self,
        signature: KernelSignature,
        definition: Option<Definition<'a>>,
    ) -> KernelId {
        let is_instance = definition.is_some_and(|it| !it.function.template.is_empty());
        let is_public = !is_instance && self.module().is_none();
        self.kernels.push(Kernel {
            obstacle: signature.obstacle(),
            signature,
            checked: None,
            as_function: None,
            is_public,
            is_instance,
        });
        self.kernel_definitions.push(definition);
        KernelId(self.kernels.len() as u32 - 1)
    }

    /// Runs `check` at the file scope of `unit`, away from whatever function is being checked.
    fn in_unit<T>(&mut self, unit: usize, check: impl FnOnce(&mut Self) -> T) -> T {
        let (way_back, body) = (self.scopes.enter_unit(unit), std::mem::take(&mut self.body));
        let result = check(self);
        self.scopes.return_to(way_back);
        self.body = body;
        result
    }

    /// The user's constants, without any name that two files give different meanings.
    fn named_constants(&self) -> Vec<NamedConstant> {
        let named = |(name, binding): (&String, &Binding)| {
            let (ty, value) = match binding.symbol {
                _ if self.sources.is_built_in(binding.span) => return None,
                Symbol::Enumerator(_, value) => (Type::INT, Constant::Int(value.into())),
                Symbol::Global(id) if self.host[id].ty == Type::Scalar(Scalar::Enum) => {
                    (Type::INT, self.host[id].value.as_ref()?.converted(Scalar::Int))
                }
                Symbol::Global(id) => (self.host[id].ty.clone(), self.host[id].value.clone()?),
                _ => return None,
            };
            Some(NamedConstant { name: name.clone(), ty, value })
        };
        let mut all: Vec<_> = self.scopes.file_bindings().filter_map(named).collect();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all.dedup();
        let namesakes = all.chunk_by(|a, b| a.name == b.name);
        namesakes.filter(|group| group.len() == 1).flatten().cloned().collect()
    }

    /// A global's type, and its value if it is `const` and its initialiser is a constant.
    pub fn global(&self, id: GlobalId) -> (&Type, Option<&Constant>) {
        let global = &self.host[id];
        (&global.ty, global.value.as_ref())
    }
}
