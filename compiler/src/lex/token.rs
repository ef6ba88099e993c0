//! Preprocessing tokens, and the table that holds their text.

use std::sync::Arc;

use logos::Logos;
use rustc_hash::FxHashMap;

use crate::source::Span;
use crate::syntax::BinaryOp;

/// What a piece of text is. Keywords are words like any other until they reach the parser.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    #[regex(r"[ \t\x0b\x0c]+")]
    Space,
    #[token("\n")]
    Newline,
    #[regex(r"//[^\n]*", allow_greedy = true)]
    #[token("/*", skip_block_comment)]
    Comment,

    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r"\.?[0-9]([0-9A-Za-z_.]|[eEpP][+-])*")]
    Number,
    #[regex("L?'", |lexer| skip_quoted(lexer, b'\''))]
    Char,
    #[regex("L?\"", |lexer| skip_quoted(lexer, b'"'))]
    String,

    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    #[token("<:")]
    OpenBracket,
    #[token("]")]
    #[token(":>")]
    CloseBracket,
    #[token("{")]
    #[token("<%")]
    OpenBrace,
    #[token("}")]
    #[token("%>")]
    CloseBrace,
    #[token("#")]
    #[token("%:")]
    Hash,
    #[token("##")]
    #[token("%:%:")]
    Paste,
    #[token(";")]
    Semicolon,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token("::")]
    DoubleColon,
    #[token("?")]
    Question,
    #[token(".")]
    Dot,
    #[token("->")]
    Arrow,
    #[token("...")]
    Ellipsis,
    #[token("!")]
    Bang,
    #[token("~")]
    Tilde,
    #[token("=")]
    Equals,

    #[token("++", |_| BinaryOp::Add)]
    #[token("--", |_| BinaryOp::Sub)]
    Step(BinaryOp),

    #[token("+", |_| BinaryOp::Add)]
    #[token("-", |_| BinaryOp::Sub)]
    #[token("*", |_| BinaryOp::Mul)]
    #[token("/", |_| BinaryOp::Div)]
    #[token("%", |_| BinaryOp::Rem)]
    #[token("<<", |_| BinaryOp::Shl)]
    #[token(">>", |_| BinaryOp::Shr)]
    #[token("&", |_| BinaryOp::BitAnd)]
    #[token("|", |_| BinaryOp::BitOr)]
    #[token("^", |_| BinaryOp::BitXor)]
    #[token("==", |_| BinaryOp::Eq)]
    #[token("!=", |_| BinaryOp::Ne)]
    #[token("<", |_| BinaryOp::Lt)]
    #[token("<=", |_| BinaryOp::Le)]
    #[token(">", |_| BinaryOp::Gt)]
    #[token(">=", |_| BinaryOp::Ge)]
    #[token("&&", |_| BinaryOp::And)]
    #[token("||", |_| BinaryOp::Or)]
    Op(BinaryOp),

    #[token("+=", |_| BinaryOp::Add)]
    #[token("-=", |_| BinaryOp::Sub)]
    #[token("*=", |_| BinaryOp::Mul)]
    #[token("/=", |_| BinaryOp::Div)]
    #[token("%=", |_| BinaryOp::Rem)]
    #[token("<<=", |_| BinaryOp::Shl)]
    #[token(">>=", |_| BinaryOp::Shr)]
    #[token("&=", |_| BinaryOp::BitAnd)]
    #[token("|=", |_| BinaryOp::BitOr)]
    #[token("^=", |_| BinaryOp::BitXor)]
    OpEquals(BinaryOp),

    /// An attribute that has a meaning, or the like. The parser makes these, each before a `(`.
    Annotation,
    /// Text that is no token: an error only if it reaches the parser.
    Stray,
    /// Stands where the parser cut out a faulty statement.
    Invalid,
}

/// Takes a block comment, to the end of the text if it is never closed.
fn skip_block_comment(lexer: &mut logos::Lexer<Kind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |at| at + 2));
}

/// Takes a literal up to its closing quote. One that its line does not close is stray text.
fn skip_quoted(lexer: &mut logos::Lexer<Kind>, quote: u8) -> Result<(), ()> {
    let rest = lexer.remainder().as_bytes();
    let mut at = 0;
    while at < rest.len() && rest[at] != quote && rest[at] != b'\n' {
        let is_escape = rest[at] == b'\\' && matches!(rest.get(at + 1), Some(b'\\' | b'"' | b'\''));
        at += 1 + usize::from(is_escape);
    }
    let is_closed = rest.get(at) == Some(&quote);
    lexer.bump(at + usize::from(is_closed));
    if is_closed { Ok(()) } else { Err(()) }
}

/// A word, literal or punctuator.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: Symbol,
    pub span: Span,
    pub starts_line: bool,
    /// Whether white space or a comment stands before it on its line.
    pub follows_space: bool,
    /// Whether it names a macro but was met inside that macro, and so never expands.
    pub is_spent: bool,
    /// The greatest alignment that `#pragma pack` allows where it stands.
    pub packing: Option<u8>,
    /// The comment just above it.
    pub doc: Option<Symbol>,
}

impl Token {
    /// Whether it stands in the first column, as the start of a definition usually does.
    pub fn is_at_margin(&self) -> bool {
        self.starts_line && !self.follows_space
    }
}

/// Stands for a text in [`Symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

/// Every distinct token text, kept once.
#[derive(Debug, Default)]
pub struct Symbols {
    texts: Vec<Arc<str>>,
    by_text: FxHashMap<Arc<str>, Symbol>,
}

impl Symbols {
    /// Every text that has a symbol.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(|text| &**text)
    }

    /// The symbol for `text`.
    pub fn intern(&mut self, text: &str) -> Symbol {
        if let Some(&symbol) = self.by_text.get(text) {
            return symbol;
        }
        let (symbol, text) = (Symbol(self.texts.len() as u32), Arc::<str>::from(text));
        self.texts.push(text.clone());
        self.by_text.insert(text, symbol);
        symbol
    }
}

impl std::ops::Index<Symbol> for Symbols {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.0 as usize]
    }
}
