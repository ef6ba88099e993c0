//! Makes sense of the words before a declarator, which C takes in any order.

use super::actions::Context;
use super::declarator::PartialDeclarator;
use super::terminal::{Terminal, built_in_type, keyword};
use crate::diagnostics::{Diagnostic, codes::syntax as codes};
use crate::lex::{Symbol, Token};
use crate::source::Span;
use crate::syntax::*;

/// One specifier.
pub enum Specifier<'a> {
    Word(&'a Token),
    Named(&'a Token),
    /// `extern "C"`.
    Linkage(&'a Token, &'a Token),
    /// A struct, union, enum or `typeof`, and the comment before it.
    Tagged(BaseType, Span, Option<Symbol>),
    Annotation(Annotation),
    Vout(Option<Expr>, Span),
    Attributes(Vec<Attribute>, &'a Token, Span),
}

impl Specifier<'_> {
    fn span(&self) -> Span {
        match self {
            Self::Word(token) | Self::Named(token) | Self::Linkage(token, _) => token.span,
            Self::Tagged(_, span, _) | Self::Vout(_, span) | Self::Attributes(_, _, span) => *span,
            Self::Annotation(annotation) => annotation.name.span,
        }
    }

    fn doc(&self) -> Option<Symbol> {
        match self {
            Self::Word(token) | Self::Named(token) | Self::Linkage(token, _) => token.doc,
            Self::Attributes(_, token, _) => token.doc,
            Self::Tagged(_, _, doc) => *doc,
            Self::Vout(..) | Self::Annotation(_) => None,
        }
    }
}

/// The annotations of the struct, union or enum that `specifier` defines.
fn definition_annotations<'s>(specifier: &'s mut Specifier) -> Option<&'s mut Vec<Annotation>> {
    match specifier {
        Specifier::Tagged(BaseType::Record(it), ..) if it.members.is_some() => {
            Some(&mut it.annotations)
        }
        Specifier::Tagged(BaseType::Enum(it), ..) if it.enumerators.is_some() => {
            Some(&mut it.annotations)
        }
        _ => None,
    }
}

/// Gives a definition the attributes just after its `}`, and a `__declspec(align)` before it.
fn attach_annotations(list: Vec<Specifier>) -> Vec<Specifier> {
    let mut rest: Vec<Specifier> = Vec::with_capacity(list.len());
    for mut specifier in list {
        if let Some(own) = definition_annotations(&mut specifier) {
            let is_microsofts = |it: &mut Specifier| matches!(it, Specifier::Annotation(it) if it.name.name == "align");
            if let Some(Specifier::Annotation(annotation)) = rest.pop_if(is_microsofts) {
                own.push(annotation);
            }
        }
        match (rest.last_mut().and_then(definition_annotations), specifier) {
            (Some(own), Specifier::Annotation(it)) if it.name.name != "_Alignas" => own.push(it),
            (_, specifier) => rest.push(specifier),
        }
    }
    rest
}

/// The specifiers that together name a type.
#[derive(Default)]
struct TypeWords {
    /// All but the words that adjust an integer.
    cores: Vec<(BaseType, Span)>,
    signed: usize,
    unsigned: usize,
    short: usize,
    long: usize,
}

impl TypeWords {
    fn is_empty(&self) -> bool {
        self.cores.len() + self.signed + self.unsigned + self.short + self.long == 0
    }

    fn resolve(mut self) -> Option<BaseType> {
        use Scalar::*;
        let core = self.cores.pop().map_or(BaseType::Scalar(Int), |(core, _)| core);
        let signs = self.signed + self.unsigned;
        if !self.cores.is_empty() || signs > 1 {
            return None;
        }
        let by_sign = |signed, unsigned| if self.unsigned == 0 { signed } else { unsigned };
        let integer = |lane| match lane {
            Char => Some(by_sign(Char, UChar)),
            Short => Some(by_sign(Short, UShort)),
            Int => Some(by_sign(Int, UInt)),
            _ => None,
        };
        Some(match (core, self.short, self.long) {
            (core, 0, 0) if signs == 0 => core,
            (BaseType::Scalar(lane), 0, 0) => BaseType::Scalar(integer(lane)?),
            (BaseType::Vector(LongLong, width), 0, 0) => {
                BaseType::Vector(by_sign(LongLong, ULongLong), width)
            }
            (BaseType::Vector(lane, width), 0, 0) => BaseType::Vector(integer(lane)?, width),
            (BaseType::Scalar(Int), 1, 0) => BaseType::Scalar(by_sign(Short, UShort)),
            (BaseType::Scalar(Int), 0, 1) => BaseType::Scalar(by_sign(Long, ULong)),
            (BaseType::Scalar(Int), 0, 2) => BaseType::Scalar(by_sign(LongLong, ULongLong)),
            (BaseType::Scalar(Double), 0, 1) if signs == 0 => BaseType::Scalar(LongDouble),
            _ => return None,
        })
    }

    fn fault(&self, span: Span) -> Diagnostic {
        match self.cores[..] {
            [(BaseType::Record(_) | BaseType::Enum(_), definition), _, ..] => {
                let end = Span { start: definition.end, ..definition };
                Diagnostic::new(codes::SYNTAX, end, "expected `;` after this definition")
                    .label("add `;` here")
            }
            _ => Diagnostic::new(codes::BAD_SPECIFIERS, span, "these words do not make one type"),
        }
    }
}

impl Context<'_> {
    pub fn specifiers(&self, list: Vec<Specifier>) -> Box<Specifiers> {
        let span = list[0].span().to(list[list.len() - 1].span());
        if let Some(doc) = list.iter().find_map(Specifier::doc) {
            self.docs.borrow_mut().insert(span, doc);
        }
        let mut specifiers = Box::new(Specifiers { span, ..Specifiers::default() });
        let mut words = TypeWords::default();
        for specifier in attach_annotations(list) {
            match specifier {
                Specifier::Annotation(annotation) => specifiers.annotations.push(annotation),
                Specifier::Word(token) => self.add_word(token, &mut specifiers, &mut words),
                Specifier::Named(token) => {
                    let is_redefined = self.meaning(self.text(token)).is_some();
                    let built_in = built_in_type(self.text(token)).filter(|_| !is_redefined);
                    let core = built_in.unwrap_or_else(|| BaseType::Named(self.ident(token)));
                    words.cores.push((core, token.span));
                }
                Specifier::Linkage(word, language) => {
                    if (self.text(word), self.text(language)) != ("extern", "\"C\"") {
                        let title = "the only string that can stand here is that of `extern \"C\"`";
                        self.report(Diagnostic::new(codes::BAD_SPECIFIERS, language.span, title));
                    }
                    specifiers.storage.get_or_insert(Storage::Extern);
                }
                Specifier::Tagged(core, span, _) => words.cores.push((core, span)),
                Specifier::Vout(bound, _) => {
                    specifiers.vout = Some(Vout { bound: bound.map(Box::new) })
                }
                Specifier::Attributes(list, ..) => specifiers.attributes.extend(list),
            }
        }
        let Specifiers { is_out, is_iter, is_shared, is_reduce, .. } = *specifiers;
        // C's implicit `int` would quietly truncate what was meant to be a stream of floats.
        if words.is_empty()
            && (is_out || is_iter || is_shared || is_reduce || specifiers.vout.is_some())
        {
            let error = Diagnostic::new(codes::BAD_SPECIFIERS, span, "a type must follow this");
            self.report(error.hint("as in `out float r<>`, or `reduce void sum(...)`"));
            return specifiers;
        }
        let fault = words.fault(span);
        specifiers.base = words.resolve().unwrap_or_else(|| {
            self.report(fault);
            BaseType::Invalid
        });
        specifiers
    }

    /// The type of a constructor.
    pub fn constructed(&self, sign: Option<&Token>, word: &Token) -> Box<TypeName> {
        let is_keyword = keyword(self.text(word)) == Some(Terminal::TypeWord);
        let last = if is_keyword { Specifier::Word(word) } else { Specifier::Named(word) };
        let specifiers =
            self.specifiers(sign.map(Specifier::Word).into_iter().chain([last]).collect());
        self.type_name(PartialDeclarator::unnamed(specifiers.span), specifiers)
    }

    fn add_word(&self, token: &Token, specifiers: &mut Specifiers, words: &mut TypeWords) {
        let mut store = |storage| {
            if specifiers.storage.replace(storage).is_some_and(|earlier| earlier != storage) {
                let title = "only one of `typedef`, `extern` and `static` can be given";
                self.report(Diagnostic::new(codes::BAD_SPECIFIERS, token.span, title));
            }
        };
        match self.text(token) {
            "typedef" => store(Storage::Typedef),
            "extern" => store(Storage::Extern),
            "static" => store(Storage::Static),
            "const" => specifiers.is_const = true,
            "volatile" => specifiers.is_volatile = true,
            "inline" | "__inline" | "__inline__" => specifiers.is_inline = true,
            "kernel" => specifiers.is_kernel = true,
            "reduce" => specifiers.is_reduce = true,
            "out" => specifiers.is_out = true,
            "inout" => (specifiers.is_out, specifiers.is_inout) = (true, true),
            "precise" => specifiers.is_precise = true,
            "iter" => specifiers.is_iter = true,
            "shared" => specifiers.is_shared = true,
            "signed" => words.signed += 1,
            "unsigned" => words.unsigned += 1,
            "short" => words.short += 1,
            "long" => words.long += 1,
            "void" => words.cores.push((BaseType::Void, token.span)),
            "_Bool" => words.cores.push((BaseType::Scalar(Scalar::Bool), token.span)),
            // What is no type here, such as `register`, has no effect.
            word => words.cores.extend(built_in_type(word).map(|core| (core, token.span))),
        }
    }
}
