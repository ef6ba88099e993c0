//! Brings the spellings of attributes to one form before the grammar sees them.
//!
//! An attribute that only advises the compiler is dropped, so it may stand anywhere. Each other
//! becomes a [`Kind::Annotation`] and a list in parentheses, which may be empty.

use std::borrow::Cow;

use super::actions::Context;
use super::feed::closers;
use crate::lex::{Kind, Symbols, Token};
use crate::syntax::{Annotation, AnnotationKind, Expr, ExprKind, Ident, TypeName, TypeOperand};

/// The attributes that change nothing that a correct program does.
const IGNORED_ATTRIBUTES: &str = "\
    access alloc_align alloc_size always_inline artificial assume_aligned \
    cdecl cold const deprecated designated_init dllexport dllimport error externally_visible \
    fallthrough fastcall flatten format format_arg gcc_struct gnu_inline hot leaf malloc may_alias \
    maybe_unused no_icf no_instrument_function no_reorder no_sanitize no_sanitize_address \
    no_sanitize_thread no_sanitize_undefined no_stack_protector noalias noclone nocommon noinline \
    noipa nonnull nonstring noplt noreturn _Noreturn nothrow optimize pure regparm restrict retain \
    returns_nonnull sentinel simd stdcall target target_clones unavailable unused used visibility \
    warn_unused_result warning weak";

const ANNOTATION_KEYWORDS: [&str; 5] =
    ["__attribute__", "__attribute", "__declspec", "_Alignas", "_Static_assert"];

/// `tokens` with every attribute dropped or in its plain form.
pub fn normalize<'t>(tokens: &'t [Token], symbols: &Symbols) -> Cow<'t, [Token]> {
    let introduces = |token: &Token| {
        token.kind == Kind::Word && ANNOTATION_KEYWORDS.contains(&&symbols[token.text])
    };
    if !tokens.iter().any(introduces) {
        return tokens.into();
    }
    let (closers, mut plain, mut at) = (closers(tokens), Vec::new(), 0);
    // The first of the tokens that were just dropped, whose place in the line the next one takes.
    let mut dropped: Option<Token> = None;
    while let Some(&token) = tokens.get(at) {
        let has_list =
            introduces(&token) && tokens.get(at + 1).is_some_and(|it| it.kind == Kind::OpenParen);
        let (start, end) =
            (plain.len(), closers.get(at + 1).copied().flatten().filter(|_| has_list));
        match end.and_then(|end| Some((end, rewritten(&tokens[at..=end], symbols)?))) {
            Some((end, annotations)) => {
                plain.extend(annotations);
                at = end;
            }
            None => plain.push(token),
        }
        let first = dropped.take().unwrap_or(token);
        match plain.get_mut(start) {
            Some(next) => {
                (next.starts_line, next.follows_space) = (first.starts_line, first.follows_space);
                next.doc = next.doc.or(first.doc);
            }
            None => dropped = Some(first),
        }
        at += 1;
    }
    plain.into()
}

/// What stands for an introducer and its parentheses. `None` if they are malformed.
fn rewritten(group: &[Token], symbols: &Symbols) -> Option<Vec<Token>> {
    let [word, open, inside @ .., close] = group else { return None };
    let annotation = |name: &Token, arguments: &[Token]| {
        [&[Token { kind: Kind::Annotation, ..*name }, *open], arguments, &[*close]].concat()
    };
    let list = match (&symbols[word.text], inside) {
        ("_Alignas" | "_Static_assert", _) => return Some(annotation(word, inside)),
        ("__declspec", list) => list,
        (_, [first, list @ .., _]) if first.kind == Kind::OpenParen => list,
        _ => return None,
    };
    let kept = entries(list)?.into_iter().filter_map(|(name, arguments)| {
        let text = bare(&symbols[name.text]);
        let arguments = if kind_of(text) == AnnotationKind::Aligned { arguments } else { &[] };
        (!IGNORED_ATTRIBUTES.split(' ').any(|ignored| ignored == text))
            .then(|| annotation(name, arguments))
    });
    Some(kept.flatten().collect())
}

/// The names in `packed, aligned(8)`, each with its arguments.
fn entries(list: &[Token]) -> Option<Vec<(&Token, &[Token])>> {
    let (closers, mut entries, mut at) = (closers(list), Vec::new(), 0);
    while let Some(token) = list.get(at) {
        match (token.kind, list.get(at + 1).map(|next| next.kind)) {
            (Kind::Comma, _) => {}
            (Kind::Word, Some(Kind::OpenParen)) => {
                let close = closers[at + 1]?;
                entries.push((token, &list[at + 2..close]));
                at = close;
            }
            (Kind::Word, _) => entries.push((token, &[][..])),
            _ => return None,
        }
        at += 1;
    }
    Some(entries)
}

/// `packed` for `__packed__`.
fn bare(name: &str) -> &str {
    name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name)
}

fn kind_of(name: &str) -> AnnotationKind {
    match name {
        "packed" => AnnotationKind::Packed,
        "aligned" | "align" | "_Alignas" => AnnotationKind::Aligned,
        "_Static_assert" => AnnotationKind::Assertion,
        _ => AnnotationKind::Unsupported,
    }
}

impl Context<'_> {
    pub fn annotation(&self, word: &Token, arguments: Vec<Expr>) -> Annotation {
        let name = bare(self.text(word));
        Annotation {
            kind: kind_of(name),
            name: Ident { name: name.to_owned(), span: word.span },
            arguments,
        }
    }

    /// `_Alignas(double)`.
    pub fn annotation_of_type(&self, word: &Token, ty: Box<TypeName>) -> Annotation {
        let alignment = Expr { span: ty.span, kind: ExprKind::AlignOf(TypeOperand::Type(ty)) };
        self.annotation(word, vec![alignment])
    }
}
