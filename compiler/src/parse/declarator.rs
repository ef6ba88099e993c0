//! Builds declarators, and the heads of function definitions.

use super::actions::{Context, implicit_int};
use super::scope::Meaning;
use crate::diagnostics::{Diagnostic, codes::syntax as codes};
use crate::lex::Token;
use crate::source::Span;
use crate::syntax::*;

/// A declarator as it is read, from the name outwards.
pub struct PartialDeclarator {
    name: Option<Ident>,
    steps: Vec<Derived>,
    annotations: Vec<Annotation>,
    /// Expressions in parentheses right after the name.
    pub arguments: Option<(Vec<Expr>, Span)>,
    pub span: Span,
}

impl PartialDeclarator {
    pub fn unnamed(span: Span) -> Self {
        Self { name: None, steps: Vec::new(), annotations: Vec::new(), arguments: None, span }
    }

    pub fn named(name: Ident) -> Self {
        let span = name.span;
        Self { name: Some(name), ..Self::unnamed(span) }
    }

    pub fn step(step: Derived) -> Self {
        Self::unnamed(span_of(&step)).then(step)
    }

    pub fn then(mut self, step: Derived) -> Self {
        let span = span_of(&step);
        self.steps.push(step);
        self.covering(span)
    }

    pub fn with_arguments(self, list: Vec<Expr>, span: Span) -> Self {
        Self { arguments: Some((list, span)), ..self.covering(span) }
    }

    pub fn annotated(mut self, annotations: Vec<Annotation>) -> Self {
        self.annotations.extend(annotations);
        self
    }

    pub fn covering(self, span: Span) -> Self {
        Self { span: self.span.to(span), ..self }
    }
}

fn span_of(step: &Derived) -> Span {
    match step {
        Derived::Pointer { span, .. }
        | Derived::Array { span, .. }
        | Derived::Stream { span, .. } => *span,
        Derived::Function(signature) => signature.span,
    }
}

impl Context<'_> {
    pub fn pointer(&self, star: &Token, qualifiers: Vec<&Token>) -> Derived {
        let is_const = qualifiers.iter().any(|word| self.text(word) == "const");
        Derived::Pointer { is_const, span: star.span }
    }

    pub fn finish(
        &self,
        PartialDeclarator { name, mut steps, annotations, arguments, span }: PartialDeclarator,
    ) -> Declarator {
        if let Some((_, span)) = arguments {
            self.report(Diagnostic::new(
                codes::SYNTAX,
                span,
                "expected parameters with their types",
            ));
        }
        steps.reverse();
        Declarator { name, derived: steps, annotations, span }
    }

    pub fn parameter(
        &self,
        mut partial: PartialDeclarator,
        mut specifiers: Box<Specifiers>,
    ) -> Box<Parameter> {
        specifiers.annotations.append(&mut partial.annotations);
        let span = specifiers.span.to(partial.span);
        Box::new(Parameter { specifiers: *specifiers, declarator: self.finish(partial), span })
    }

    pub fn type_name(
        &self,
        partial: PartialDeclarator,
        specifiers: Box<Specifiers>,
    ) -> Box<TypeName> {
        let span = specifiers.span.to(partial.span);
        Box::new(TypeName { specifiers: *specifiers, derived: self.finish(partial).derived, span })
    }

    /// A definition without its body. Its parameters are in scope afterwards.
    pub fn function_head(
        &self,
        specifiers: Box<Specifiers>,
        mut partial: PartialDeclarator,
        old_style: Vec<Box<Declaration>>,
    ) -> Option<Box<Function>> {
        if let Some((names, span)) = partial.arguments.take() {
            let parameters = self.old_style_parameters(names, old_style)?;
            let signature =
                Signature { parameters, is_variadic: false, is_unspecified: false, span };
            partial.steps.insert(0, Derived::Function(signature));
        }
        let declarator = self.finish(partial);
        let Some(signature) = declarator.signature() else {
            let error = Diagnostic::new(
                codes::SYNTAX,
                declarator.span,
                "this has a body, but no parameter list",
            );
            self.report(
                error.hint("a function needs `(...)` before its `{`, and a value needs `=`"),
            );
            return None;
        };
        for parameter in &signature.parameters {
            self.bind(&parameter.declarator.name, Meaning::Value);
        }
        let (doc, span) = (self.doc(&specifiers), specifiers.span.to(declarator.span));
        Some(Box::new(Function {
            doc,
            template: Vec::new(),
            specifiers: *specifiers,
            declarator,
            body: Block::default(),
            span,
        }))
    }

    /// Gives each of `names` its type from `declarations`, or else `int`.
    fn old_style_parameters(
        &self,
        names: Vec<Expr>,
        declarations: Vec<Box<Declaration>>,
    ) -> Option<Vec<Parameter>> {
        let mut parameters = Vec::new();
        for Expr { kind, span } in names {
            let ExprKind::Name(name) = kind else {
                self.report(Diagnostic::new(
                    codes::SYNTAX,
                    span,
                    "expected a parameter with its type",
                ));
                return None;
            };
            parameters.push(*self.parameter(PartialDeclarator::named(name), implicit_int(span)));
        }
        let name_of =
            |declarator: &Declarator| declarator.name.as_ref().map(|name| name.name.clone());
        for Declaration { specifiers, declarators, .. } in
            declarations.into_iter().map(|boxed| *boxed)
        {
            for InitDeclarator { declarator, initializer } in declarators {
                let (name, span) = (name_of(&declarator), declarator.span);
                match parameters.iter_mut().find(|each| name_of(&each.declarator) == name) {
                    Some(parameter) if initializer.is_none() => {
                        *parameter = Parameter { specifiers: specifiers.clone(), declarator, span };
                    }
                    _ => {
                        let title =
                            "only the parameters can be declared before the body, without values";
                        self.report(Diagnostic::new(codes::SYNTAX, span, title));
                    }
                }
            }
        }
        Some(parameters)
    }
}
