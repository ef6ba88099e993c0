//! Hands tokens to the grammar as terminals, following brackets and scopes on the way.

use super::actions::Context;
use super::scope::Mark;
use super::terminal::Terminal;
use crate::lex::{Kind, Token};
use crate::limits::MAX_NESTING;
use crate::syntax::BinaryOp;

/// What an open bracket holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    /// Parentheses where an operand may start, so that they may be a cast.
    Operand,
    /// Any other parentheses: a call, parameters or a condition.
    Paren,
    Square,
    Block(Mark),
    Members,
    Enumerators,
    Initializers,
}

/// The feed stopped at a bracket deeper than [`MAX_NESTING`].
#[derive(Debug)]
pub struct TooDeep;

/// The state to take up after the parentheses of an annotation or a `typeof`.
struct SavedState {
    depth: usize,
    previous: [Option<Terminal>; 2],
    has_type: bool,
    last_closed: Option<Bracket>,
}

/// The terminals of one file-scope item.
pub struct Feed<'a> {
    pub context: &'a Context<'a>,
    pub tokens: &'a [Token],
    /// The index of the token last handed over.
    pub current: usize,
    next: usize,
    /// For each opening bracket, the index of the one that closes it.
    pub closers: Vec<Option<usize>>,
    old_style_at: Option<usize>,
    queued: Option<Terminal>,
    pub brackets: Vec<Bracket>,
    last_closed: Option<Bracket>,
    /// For each `for` that is being read, the brackets around it and the start of its scope.
    loops: Vec<(usize, Mark)>,
    saved_states: Vec<SavedState>,
    /// The terminals before the one being chosen, nearest first.
    pub previous: [Option<Terminal>; 2],
    /// Whether the specifiers being read have their type, so that the next word is a name.
    pub has_type: bool,
    pub has_initializer: bool,
    /// Where the statement that holds the last token begins, if it is in a block.
    pub statement_start: Option<usize>,
}

impl<'a> Feed<'a> {
    pub fn new(context: &'a Context<'a>, tokens: &'a [Token], old_style_at: Option<usize>) -> Self {
        Self {
            context,
            tokens,
            current: 0,
            next: 0,
            closers: closers(tokens),
            old_style_at,
            queued: None,
            brackets: Vec::new(),
            last_closed: None,
            loops: Vec::new(),
            saved_states: Vec::new(),
            previous: [None; 2],
            has_type: false,
            has_initializer: false,
            statement_start: None,
        }
    }

    pub fn kind(&self, index: usize) -> Option<Kind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    /// The text of the token at `index`, if it is a word.
    pub fn word(&self, index: usize) -> Option<&'a str> {
        let token = self.tokens.get(index).filter(|token| token.kind == Kind::Word)?;
        Some(self.context.text(token))
    }

    /// Whether a statement, a member or a file-scope item may begin after the previous terminal.
    pub fn is_after_boundary(&self) -> bool {
        let holds_items =
            matches!(self.brackets.last(), None | Some(Bracket::Block(_) | Bracket::Members));
        holds_items
            && match self.previous[0] {
                Some(Terminal::Mark(Kind::CloseBrace)) => {
                    matches!(self.last_closed, Some(Bracket::Block(_)))
                }
                Some(Terminal::Mark(kind)) => {
                    matches!(kind, Kind::Semicolon | Kind::OpenBrace | Kind::Invalid)
                }
                other => matches!(other, None | Some(Terminal::OldStyle)),
            }
    }

    fn choose(&mut self) -> Option<Terminal> {
        if let Some(terminal) = self.queued.take() {
            return Some(terminal);
        }
        self.current = self.next;
        if self.is_after_boundary() && !matches!(self.brackets.last(), Some(Bracket::Members)) {
            self.statement_start = (!self.brackets.is_empty()).then_some(self.current);
        }
        let kind = self.kind(self.current)?;
        if self.old_style_at.take_if(|at| *at == self.current).is_some() {
            return Some(Terminal::OldStyle);
        }
        self.next += 1;
        Some(match kind {
            Kind::Word => match self.classify() {
                Terminal::Else if self.word(self.next) == Some("if") => {
                    self.next += 1;
                    Terminal::ElseIf
                }
                terminal => terminal,
            },
            Kind::Op(_) if self.previous[0] == Some(Terminal::Operator) => Terminal::Name,
            Kind::Op(BinaryOp::Ge) if self.closes_stream() => {
                self.queued = Some(Terminal::Mark(Kind::Equals));
                Terminal::Mark(Kind::Op(BinaryOp::Gt))
            }
            kind => Terminal::Mark(kind),
        })
    }

    /// Whether the `>=` at hand is really `>` and `=`, as in `iter float s<9>=iter(0, 9)`.
    fn closes_stream(&self) -> bool {
        let starts_iterator = self.word(self.next) == Some("iter")
            && self.kind(self.next + 1) == Some(Kind::OpenParen)
            && self.context.meaning("iter").is_none();
        starts_iterator || self.previous[0] == Some(Terminal::Mark(Kind::Op(BinaryOp::Lt)))
    }

    fn opened_by(&self, kind: Kind) -> Option<Bracket> {
        use Terminal::{
            Constructor, ElseIf, Enum, For, If, Mark, Name, Record, Switch, TypeName, While,
        };
        let is_in_block = matches!(self.brackets.last(), None | Some(Bracket::Block(_)));
        Some(match (kind, self.previous) {
            (Kind::OpenBracket, _) => Bracket::Square,
            (
                Kind::OpenParen,
                [Some(Name | TypeName | Constructor | Mark(Kind::CloseParen)), _],
            )
            | (Kind::OpenParen, [Some(If | ElseIf | While | For | Switch), _]) => Bracket::Paren,
            (Kind::OpenParen, _) if self.has_type => Bracket::Paren,
            (Kind::OpenParen, _) => Bracket::Operand,
            (Kind::OpenBrace, [Some(Mark(Kind::OpenParen)), _]) => {
                Bracket::Block(self.context.scopes.borrow().mark())
            }
            (Kind::OpenBrace, [Some(Record), _] | [Some(Name), Some(Record)]) => Bracket::Members,
            (Kind::OpenBrace, [Some(Enum), _] | [Some(Name), Some(Enum)]) => Bracket::Enumerators,
            (Kind::OpenBrace, [Some(Mark(Kind::Equals)), _]) => Bracket::Initializers,
            (Kind::OpenBrace, [Some(Mark(Kind::CloseParen)), _])
                if self.last_closed == Some(Bracket::Operand)
                    && (self.has_initializer || !self.brackets.is_empty()) =>
            {
                Bracket::Initializers
            }
            (Kind::OpenBrace, _) if is_in_block => {
                Bracket::Block(self.context.scopes.borrow().mark())
            }
            (Kind::OpenBrace, _) => Bracket::Initializers,
            _ => return None,
        })
    }

    fn follow_scopes(&mut self, terminal: Terminal, closed: Option<Bracket>) {
        let (mut scopes, depth) = (self.context.scopes.borrow_mut(), self.brackets.len());
        let mut ends_statement = terminal == Terminal::Mark(Kind::Semicolon);
        if let Some(Bracket::Block(mark)) = closed {
            scopes.return_to(mark);
            ends_statement = true;
        }
        if terminal == Terminal::For {
            self.loops.push((depth, scopes.mark()));
        } else if ends_statement && self.word(self.next) != Some("else") {
            while let Some((_, mark)) = self.loops.pop_if(|(around, _)| *around >= depth) {
                scopes.return_to(mark);
            }
        }
    }

    /// An annotation leaves no trace on what follows it, and `typeof(...)` is as a word of a type.
    fn suspend(&mut self, terminal: Terminal) {
        let (previous, has_type) = match terminal {
            Terminal::Mark(Kind::Annotation) => (self.previous, self.has_type),
            Terminal::TypeOf => ([Some(Terminal::TypeWord), self.previous[0]], true),
            _ => return,
        };
        let (depth, last_closed) = (self.brackets.len(), self.last_closed);
        self.saved_states.push(SavedState { depth, previous, has_type, last_closed });
    }

    fn resume(&mut self) {
        if let Some(state) = self.saved_states.pop_if(|state| state.depth >= self.brackets.len()) {
            (self.previous, self.has_type) = (state.previous, state.has_type);
            self.last_closed = state.last_closed;
        }
    }

    fn follow(&mut self, terminal: Terminal) {
        self.suspend(terminal);
        let mut closed = None;
        if let Terminal::Mark(kind) = terminal {
            self.brackets.extend(self.opened_by(kind));
            self.has_initializer |= kind == Kind::Equals;
            if matches!(kind, Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace) {
                closed = self.brackets.pop();
                self.last_closed = closed;
            }
        }
        self.follow_scopes(terminal, closed);
        self.has_type = match terminal {
            Terminal::TypeName | Terminal::TypeWord => true,
            Terminal::Qualifier | Terminal::Modifier => self.has_type,
            Terminal::Name => matches!(self.previous[0], Some(Terminal::Record | Terminal::Enum)),
            _ => matches!(closed, Some(Bracket::Members | Bracket::Enumerators)),
        };
        self.previous = [Some(terminal), self.previous[0]];
        if closed.is_some() {
            self.resume();
        }
    }
}

impl<'a> Iterator for Feed<'a> {
    type Item = Result<(usize, (Terminal, &'a Token), usize), TooDeep>;

    fn next(&mut self) -> Option<Self::Item> {
        let terminal = self.choose()?;
        self.follow(terminal);
        let fed = (self.current, (terminal, &self.tokens[self.current]), self.next);
        Some(if self.brackets.len() > MAX_NESTING { Err(TooDeep) } else { Ok(fed) })
    }
}

/// Pairs each kind of bracket by itself, so that a missing `)` does not upset the braces.
pub fn closers(tokens: &[Token]) -> Vec<Option<usize>> {
    let mut closers = vec![None; tokens.len()];
    let mut open: [Vec<usize>; 3] = Default::default();
    for (index, token) in tokens.iter().enumerate() {
        let opener = match token.kind {
            Kind::CloseParen => open[0].pop(),
            Kind::CloseBracket => open[1].pop(),
            Kind::CloseBrace => open[2].pop(),
            _ => None,
        };
        match (token.kind, opener) {
            (_, Some(opener)) => closers[opener] = Some(index),
            (Kind::OpenParen, _) => open[0].push(index),
            (Kind::OpenBracket, _) => open[1].push(index),
            (Kind::OpenBrace, _) => open[2].push(index),
            _ => {}
        }
    }
    closers
}
