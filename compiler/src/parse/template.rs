//! Templates and operators, and the words that a program may have taken for itself.

use super::actions::Context;
use super::scope::Meaning;
use super::terminal::{Terminal, is_added_type, keyword};
use crate::lex::{Kind, Token};
use crate::syntax::{BinaryOp, Function, Ident, Specifiers, TemplateParameter};

/// The word that begins a template, and its parameters.
pub type TemplateHead<'a> = (&'a Token, Vec<TemplateParameter>);

impl Context<'_> {
    /// Whether the tokens of an item are those of a kernel or a reduce function.
    pub fn begins_kernel(&self, tokens: &[Token]) -> bool {
        let head = tokens.iter().take_while(|token| {
            !matches!(token.kind, Kind::OpenParen | Kind::OpenBrace | Kind::Equals)
        });
        // In C++ host code, these words may be names.
        head.zip(tokens.iter().skip(1)).any(|(token, next)| match self.text(token) {
            "kernel" | "reduce" => next.kind == Kind::Word,
            word => word == "Attribute" && next.kind == Kind::OpenBracket,
        })
    }

    pub fn template_parameter(
        &self,
        ty: Option<Box<Specifiers>>,
        name: Ident,
    ) -> TemplateParameter {
        self.scopes
            .borrow_mut()
            .declare(&name.name, if ty.is_some() { Meaning::Value } else { Meaning::Typedef });
        TemplateParameter { name, ty }
    }

    pub fn template(
        &self,
        (word, template): TemplateHead,
        head: Option<Box<Function>>,
    ) -> Option<Box<Function>> {
        let mut function = head?;
        function.doc = word.doc.map(|doc| self.doc_text(doc)).or(function.doc);
        (function.template, function.span) = (template, word.span.to(function.span));
        Some(function)
    }

    /// Declares the name that an item gives to a template, if it is one, so that `f<2>(x)` may
    /// stand above it or inside it.
    pub fn foresee_template(&self, item: &[Token]) {
        let is_template = item.first().is_some_and(|word| self.text(word) == "template");
        let mut pairs = item.windows(2).take_while(|pair| pair[1].kind != Kind::OpenBrace);
        if is_template
            && pairs.any(|pair| matches!(self.text(&pair[1]), "kernel" | "reduce"))
            && let Some(pair) = pairs.find(|pair| pair[1].kind == Kind::OpenParen)
            && pair[0].kind == Kind::Word
            && item[1].kind == Kind::Op(BinaryOp::Lt)
        {
            self.scopes.borrow_mut().declare(self.text(&pair[0]), Meaning::Template);
        }
    }

    /// `operator*`.
    pub fn operator_name(&self, word: &Token, operator: &Token) -> Ident {
        Ident {
            name: format!("operator{}", self.text(operator)),
            span: word.span.to(operator.span),
        }
    }

    /// Takes away from a whole file each added type whose name it declares at file scope. A kernel may
    /// use that name above its declaration, and a function inside its own body.
    pub fn yield_type_names(&self, tokens: &[Token]) {
        let (mut depth, mut is_typedef) = (0, false);
        for pair in tokens.windows(2) {
            is_typedef =
                self.text(&pair[0]) == "typedef" || is_typedef && pair[0].kind != Kind::Semicolon;
            depth += i32::from(matches!(pair[0].kind, Kind::OpenParen | Kind::OpenBrace));
            depth -= i32::from(matches!(pair[0].kind, Kind::CloseParen | Kind::CloseBrace));
            if depth == 0
                && !is_typedef
                && pair[1].kind == Kind::Word
                && is_added_type(self.text(&pair[1]))
                && self.ends_type(&pair[0])
            {
                self.scopes.borrow_mut().declare(self.text(&pair[1]), Meaning::Value);
            }
        }
    }

    fn ends_type(&self, token: &Token) -> bool {
        let word = self.text(token);
        match (token.kind, keyword(word)) {
            (Kind::Word, None) => word != "precise",
            (Kind::Word, Some(terminal)) => {
                terminal == Terminal::TypeWord && !matches!(word, "signed" | "unsigned")
            }
            (kind, _) => kind == Kind::Op(BinaryOp::Mul),
        }
    }
}
