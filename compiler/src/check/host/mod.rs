//! The third pass: types the host functions, and writes out what C leaves implicit.

mod call;
mod convert;
mod expression;
mod foreign;
mod format;
mod gnu;
mod initializer;
mod kernel_call;
mod library;
mod method;
mod operator;
mod shape;
mod statement;
pub mod stream;
#[cfg(test)]
mod tests;
mod traverse;
pub mod tree;
mod variable;
mod vector;

pub use foreign::OwnForms;
use std::collections::HashMap;

use super::Checker;
use super::scope::{Binding, Symbol};
use super::types::Type;
use crate::diagnostics::{Code, Diagnostic, codes::host as codes};
use crate::source::Span;
use crate::syntax;
pub use shape::Shapes;
use statement::{GotoLabel, OpenSwitch};
use tree::{Expr, FunctionBody, FunctionId, LocalId, Stmt};

/// What is known of the host function that is being checked.
#[derive(Default)]
pub struct Body {
    function: Option<FunctionId>,
    variadic: Option<LocalId>,
    pub allows_variable_lengths: bool,
    /// Whether the current expression initialises a `static` local, and so outlives the call.
    is_static: bool,
    /// The local that is being declared, until its own initialiser mentions it.
    initializing: Option<LocalId>,
    /// Declarations that the current statement needs before it: temporaries and array lengths.
    prelude: Vec<Stmt>,
    labels: HashMap<String, GotoLabel>,
    switches: Vec<OpenSwitch>,
    loop_depth: usize,
    /// Inside a statement expression, how many `switch`es are open around it.
    expression_switches: Option<usize>,
}

/// What a parameter list sets aside while it is read.
pub struct SavedByPrototype {
    allows_variable_lengths: bool,
    prelude: Vec<Stmt>,
}

impl Body {
    pub fn enter_prototype(&mut self) -> SavedByPrototype {
        SavedByPrototype {
            allows_variable_lengths: std::mem::replace(&mut self.allows_variable_lengths, true),
            prelude: std::mem::take(&mut self.prelude),
        }
    }

    pub fn leave_prototype(&mut self, saved: SavedByPrototype) {
        self.allows_variable_lengths = saved.allows_variable_lengths;
        self.prelude = saved.prelude;
    }
}

impl Checker<'_> {
    pub(super) fn check_host_code(&mut self) {
        for (id, definition) in std::mem::take(&mut self.linker.function_definitions) {
            self.scopes.enter_unit(definition.unit);
            self.host[id].definition = self.function_body(id, definition.function);
        }
        self.check_shapes();
    }

    fn function_body(
        &mut self,
        id: FunctionId,
        function: &syntax::Function,
    ) -> Option<FunctionBody> {
        let (signature, ty) = (function.declarator.signature()?, self.host[id].ty.clone());
        self.body = Body { function: Some(id), allows_variable_lengths: true, ..Body::default() };
        self.scopes.push();
        let parameters = self.declare_parameters(signature);
        for (&parameter, declared) in parameters.iter().zip(&ty.parameters) {
            // A struct that is defined inside the list has now been defined a second time.
            if !self.host[parameter].ty.is_compatible(declared) {
                self.host[parameter].ty = declared.clone();
            }
        }
        let variadic = ty.is_variadic.then(|| self.new_local("arguments", Type::LONG.pointer_to()));
        self.body.variadic = variadic;
        let mut statements = std::mem::take(&mut self.body.prelude);
        for statement in &function.body.statements {
            self.statement(statement, &mut statements);
        }
        self.scopes.pop();
        self.report_missing_labels();
        self.body = Body::default();
        Some(FunctionBody { parameters, variadic, statements })
    }

    /// Binds a name whose declaration was faulty, so that its uses raise no further errors.
    pub(super) fn declare_invalid(&mut self, name: &syntax::Ident) {
        let symbol = Symbol::Typedef(Type::Invalid);
        self.scopes.bind(&name.name, Binding { symbol, span: name.span });
    }

    /// Reports an error, and gives the expression that stands in for the faulty one.
    fn fail(&mut self, code: &'static Code, span: Span, title: impl Into<String>) -> Expr {
        self.fail_with(Diagnostic::new(code, span, title))
    }

    fn fail_with(&mut self, fault: Diagnostic) -> Expr {
        let span = fault.primary.span;
        self.report(fault);
        Expr::invalid(span)
    }

    /// Reports that `found` is not `wanted`, as in "a number", unless it is faulty already.
    fn mismatch(&mut self, found: &Expr, wanted: &str) -> Expr {
        if found.ty.is_invalid() {
            return Expr::invalid(found.span);
        }
        let (text, ty) = (self.quote(found.span), self.types.name(&found.ty));
        let title = format!("expected {wanted}, but `{text}` has type `{ty}`");
        let mut fault = Diagnostic::new(codes::TYPE_MISMATCH, found.span, title);
        if matches!(found.ty, Type::Stream(_)) && !wanted.contains("<>") {
            fault = fault.hint(stream::ELEMENT_ACCESS_HINT);
        }
        self.fail_with(fault)
    }

    /// The text at `span` on one line, cut short enough for a title.
    pub(super) fn quote(&self, span: Span) -> String {
        const MAX_LENGTH: usize = 40;
        let words = self.sources.snippet(span).split_whitespace().take(MAX_LENGTH);
        let text = words.collect::<Vec<_>>().join(" ");
        match text.char_indices().nth(MAX_LENGTH) {
            Some((end, _)) => format!("{}...", &text[..end]),
            None => text,
        }
    }
}
