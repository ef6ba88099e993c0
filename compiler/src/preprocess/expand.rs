//! Macro expansion.
//!
//! A replacement is pushed in front of the input and read again. Its macro is active until the
//! mark at its end is passed, and a name that is read while its macro is active never expands.

use super::definition::{Definition, Macro, Parameters};
use super::{Fallible, Preprocessor};
use crate::diagnostics::{Diagnostic, codes::syntax as codes};
use crate::lex::{Kind, Symbol, Token, single_token};
use crate::limits::{MAX_NESTING, MAX_TOKENS};
use crate::source::{Expansion, Span};

/// Input that is waiting to be read.
pub enum Pending {
    Token(Token),
    EndOfMacro(Symbol),
    /// The end of a list that is being expanded by itself.
    Wall,
}

/// One use of a macro.
struct Call<'a> {
    definition: &'a Definition,
    span: Span,
    arguments: Vec<Vec<Token>>,
    /// Each argument with its macros expanded, once that has been needed.
    expanded: Vec<Option<Vec<Token>>>,
}

impl Preprocessor<'_> {
    /// The next token that is not a macro to expand.
    pub(super) fn next_expanded(&mut self) -> Fallible<Option<Token>> {
        while let Some(token) = self.next_unexpanded()? {
            let can_expand = token.kind == Kind::Word && !token.is_spent;
            let found = can_expand.then(|| self.state.macros.get(&token.text).cloned()).flatten();
            let token = match found.as_deref() {
                None => token,
                Some(Macro::Line) => {
                    let line = self.sources.place(token.span).line.to_string();
                    self.replace(token, Kind::Number, &line)
                }
                Some(Macro::File) => {
                    let path = self.sources.place(token.span).path.to_string_lossy();
                    let text = format!("\"{}\"", escape(&path));
                    self.charge(token.span, text.len() / 16)?;
                    self.replace(token, Kind::String, &text)
                }
                Some(Macro::Defined(definition)) if self.expand(token, definition)? => continue,
                Some(Macro::Defined(_)) => token,
            };
            return Ok(Some(token));
        }
        Ok(None)
    }

    pub(super) fn next_unexpanded(&mut self) -> Fallible<Option<Token>> {
        loop {
            match self.state.pending.pop() {
                None => return self.next_from_file(),
                Some(Pending::EndOfMacro(name)) => _ = self.state.active.remove(&name),
                Some(Pending::Wall) => {
                    self.state.pending.push(Pending::Wall);
                    return Ok(None);
                }
                Some(Pending::Token(mut token)) => {
                    token.is_spent |= self.state.active.contains(&token.text);
                    return Ok(Some(token));
                }
            }
        }
    }

    /// Expands `tokens` as if nothing came after them.
    pub(super) fn expand_all(&mut self, tokens: &[Token], span: Span) -> Fallible<Vec<Token>> {
        self.read_alone(tokens, span, Self::next_expanded)
    }

    /// Collects what `next` gives when `tokens` are the whole input.
    pub(super) fn read_alone(
        &mut self,
        tokens: &[Token],
        span: Span,
        next: fn(&mut Self) -> Fallible<Option<Token>>,
    ) -> Fallible<Vec<Token>> {
        if self.state.argument_depth == MAX_NESTING {
            let title =
                format!("macro arguments are nested deeper than the limit of {MAX_NESTING}");
            return Err(Diagnostic::new(codes::SOURCE_LIMIT, span, title).into());
        }
        self.state.argument_depth += 1;
        self.state.pending.push(Pending::Wall);
        self.state.pending.extend(tokens.iter().rev().copied().map(Pending::Token));
        let result = std::iter::from_fn(|| next(self).transpose()).collect();
        self.state.pending.pop();
        self.state.argument_depth -= 1;
        result
    }

    /// Counts `amount` tokens towards the limit on what macros may handle.
    pub(super) fn charge(&mut self, span: Span, amount: usize) -> Fallible<()> {
        self.state.macro_work += amount;
        if self.state.macro_work <= MAX_TOKENS {
            return Ok(());
        }
        let span = Span { expansion: None, ..span };
        let error = Diagnostic::new(codes::SOURCE_LIMIT, span, "macros expand to too much text");
        Err(error.note(format!("the limit is {MAX_TOKENS} tokens in a file")).into())
    }

    /// A long token counts as several, or copies of it could fill the memory.
    fn charge_for(&mut self, span: Span, tokens: &[Token]) -> Fallible<()> {
        self.charge(span, tokens.iter().map(|token| 1 + self.text(token).len() / 32).sum())
    }

    /// Replaces the macro `name`, unless it takes arguments and none follow.
    fn expand(&mut self, name: Token, definition: &Definition) -> Fallible<bool> {
        let mut call = Call { definition, span: name.span, arguments: vec![], expanded: vec![] };
        if let Some(parameters) = &definition.parameters {
            let next = self.next_unexpanded()?;
            if next.is_none_or(|next| next.kind != Kind::OpenParen) {
                self.state.pending.extend(next.map(Pending::Token));
                return Ok(false);
            }
            self.read_arguments(&mut call, parameters)?;
        }
        let mut replacement = self.substitute(&mut call)?;
        if let Some(first) = replacement.first_mut() {
            (first.starts_line, first.follows_space) = (name.starts_line, name.follows_space);
            first.doc = name.doc;
        }
        self.state.active.insert(name.text);
        self.state.pending.push(Pending::EndOfMacro(name.text));
        self.state.pending.extend(replacement.into_iter().rev().map(Pending::Token));
        Ok(true)
    }

    fn read_arguments(&mut self, call: &mut Call, parameters: &Parameters) -> Fallible<()> {
        let (name, wanted) = (&call.definition.name, parameters.positions.len());
        let (mut argument, mut depth) = (Vec::new(), 0usize);
        loop {
            let Some(token) = self.next_unexpanded()? else {
                let title = format!("the arguments of the macro `{name}` have no `)`");
                return Err(Diagnostic::new(codes::UNCLOSED, call.span, title).into());
            };
            self.charge(call.span, 1)?;
            let takes_the_rest = parameters.is_variadic && call.arguments.len() + 1 == wanted;
            match token.kind {
                Kind::CloseParen if depth == 0 => {
                    call.span = Span { expansion: call.span.expansion, ..call.span.to(token.span) };
                    break;
                }
                Kind::Comma if depth == 0 && !takes_the_rest => {
                    call.arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                _ => {}
            }
            argument.push(token);
        }
        if wanted > 0 || !argument.is_empty() || !call.arguments.is_empty() {
            call.arguments.push(argument);
        }
        let (given, least) = (call.arguments.len(), wanted - usize::from(parameters.is_variadic));
        if given < least || given > wanted {
            let plural = if least == 1 { "" } else { "s" };
            let title =
                format!("the macro `{name}` takes {least} argument{plural}, but has {given} here");
            let error = Diagnostic::new(codes::MACRO_ARGUMENTS, call.span, title);
            return Err(error.also(call.definition.span, "defined here").into());
        }
        call.arguments.resize(wanted, Vec::new());
        call.expanded.resize(wanted, None);
        Ok(())
    }

    /// The macro's body with its arguments put in, and `#` and `##` carried out.
    fn substitute(&mut self, call: &mut Call) -> Fallible<Vec<Token>> {
        let definition = call.definition;
        let mut output: Vec<Token> = Vec::new();
        let mut body = definition.body.iter().peekable();
        // Where the left operand of a `##` starts; an empty argument leaves nothing there.
        let (mut left_start, mut is_pasted) = (0, false);
        while let Some(token) = body.next() {
            if token.kind == Kind::Paste {
                is_pasted = true;
                continue;
            }
            let is_raw = is_pasted || body.peek().is_some_and(|next| next.kind == Kind::Paste);
            let quoted = body.peek().filter(|_| token.kind == Kind::Hash);
            let mut operand =
                if let Some(position) = quoted.and_then(|next| definition.parameter(next)) {
                    body.next();
                    let placed = self.place(call, token);
                    vec![self.stringify(placed, &call.arguments[position])]
                } else if let Some(position) = definition.parameter(token) {
                    if is_raw {
                        call.arguments[position].clone()
                    } else {
                        self.argument(call, position)?
                    }
                } else {
                    vec![self.place(call, token)]
                };
            self.charge(call.span, usize::from(operand.is_empty()))?;
            self.charge_for(call.span, &operand)?;
            if let Some(first) = operand.first_mut() {
                (first.starts_line, first.follows_space) = (false, token.follows_space);
            }
            if !std::mem::take(&mut is_pasted) {
                left_start = output.len();
            } else if let Some(&left) = output[left_start..].last() {
                if left.kind == Kind::Comma && is_variable_arguments(definition, token) {
                    // `, ## __VA_ARGS__` drops its comma when there are none, as in gcc.
                    output.pop_if(|_| operand.is_empty());
                } else if let Some(right) = operand.first_mut()
                    && let Some(joined) = self.paste(call, left, *right)?
                {
                    output.pop();
                    *right = joined;
                }
            }
            output.extend(operand);
        }
        Ok(output)
    }

    /// A token of the macro's body, placed at the macro's use.
    fn place(&mut self, call: &Call, token: &Token) -> Token {
        let (name, parent) = (call.definition.name.clone(), call.span.expansion);
        let expansion =
            self.sources.add_expansion(Expansion { name, spelling: token.span, parent });
        Token { span: Span { expansion: Some(expansion), ..call.span }, ..*token }
    }

    fn argument(&mut self, call: &mut Call, position: usize) -> Fallible<Vec<Token>> {
        if let Some(expanded) = &call.expanded[position] {
            return Ok(expanded.clone());
        }
        let expanded = self.expand_all(&call.arguments[position], call.span)?;
        Ok(call.expanded[position].insert(expanded).clone())
    }

    fn stringify(&mut self, hash: Token, argument: &[Token]) -> Token {
        let text = self.spell_with(argument, |kind, text| match kind {
            Kind::String | Kind::Char => escape(text).into(),
            _ => text.into(),
        });
        let text = format!("\"{text}\"");
        self.replace(hash, Kind::String, &text)
    }

    /// The token that two make together. Old programs paste pairs that make none, such as
    /// `name ## (`, and their preprocessors left those side by side.
    fn paste(&mut self, call: &Call, left: Token, right: Token) -> Fallible<Option<Token>> {
        self.charge_for(call.span, &[left])?;
        let text = [self.text(&left), self.text(&right)].concat();
        let left = Token { span: left.span.to(right.span), ..left };
        Ok(single_token(&text).map(|kind| self.replace(left, kind, &text)))
    }
}

fn is_variable_arguments(definition: &Definition, token: &Token) -> bool {
    definition.parameters.as_ref().is_some_and(|parameters| {
        parameters.is_variadic
            && definition.parameter(token) == Some(parameters.positions.len() - 1)
    })
}

/// `text` as the inside of a string literal.
fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n")
}
