//! Decides what a word is where it stands: a name, a type, a constructor or a Brook specifier.

use super::feed::{Bracket, Feed};
use super::scope::Meaning;
use super::terminal::{Terminal, built_in_type, cpp_feature, is_added_type, keyword};
use crate::lex::Kind;
use crate::syntax::{BaseType, BinaryOp, Scalar};

const STAR: Kind = Kind::Op(BinaryOp::Mul);

impl Feed<'_> {
    /// The terminal of the word at hand.
    pub(super) fn classify(&self) -> Terminal {
        let word = self.context.text(&self.tokens[self.current]);
        match keyword(word) {
            Some(Terminal::TypeWord) if word != "void" => return self.type_word(word),
            Some(terminal) => return terminal,
            None => {}
        }
        let meaning = self.context.meaning(word);
        match self.previous[0] {
            Some(Terminal::Record | Terminal::Enum) => {
                if meaning.is_none() && (built_in_type(word).is_none() || is_added_type(word)) {
                    self.context.scopes.borrow_mut().declare(word, Meaning::Tag);
                }
                return Terminal::Name;
            }
            Some(Terminal::Mark(Kind::Dot | Kind::Arrow) | Terminal::Goto) => {
                return Terminal::Name;
            }
            Some(Terminal::ConstructorSign) => return Terminal::Constructor,
            _ => {}
        }
        if meaning.is_none() && is_added_type(word) && self.is_declared_without_type() {
            return Terminal::Name;
        }
        let is_type = self.is_type(word);
        if let Some(terminal) = self.of_templates(word, meaning) {
            terminal
        } else if !is_type && let Some(terminal) = self.contextual(word) {
            terminal
        } else if self.has_type {
            if self.completes_sign(self.current) { Terminal::TypeName } else { Terminal::Name }
        } else if !is_type {
            let is_type = meaning.is_none() && self.is_used_as_type(word);
            self.context.guessed_a_type.set(self.context.guessed_a_type.get() || is_type);
            if is_type { Terminal::TypeName } else { Terminal::Name }
        } else if self.is_label() {
            Terminal::Name
        } else if !self.constructs(self.current) {
            Terminal::TypeName
        } else if meaning == Some(Meaning::Tag) {
            // A library function may share its name with a struct.
            Terminal::Name
        } else {
            Terminal::Constructor
        }
    }

    /// Whether the word at hand is being declared in C89's way, where `int` may be left out: as in
    /// `static half = 2;`, `half(x) {` or `f(half) int half; {`.
    fn is_declared_without_type(&self) -> bool {
        let after = self.current + 1;
        let is_list_of_names = |open: usize| {
            let close = self
                .closers
                .get(open)
                .copied()
                .flatten()
                .filter(|_| self.kind(open) == Some(Kind::OpenParen));
            close.is_some_and(|close| {
                let is_name = |at| {
                    self.word(at).is_some_and(|word| {
                        keyword(word).is_none() && (is_added_type(word) || !self.is_type(word))
                    })
                };
                (open + 1..close).all(|at| {
                    if (at - open) % 2 == 1 {
                        is_name(at)
                    } else {
                        self.kind(at) == Some(Kind::Comma)
                    }
                }) && (self.kind(close + 1) == Some(Kind::OpenBrace)
                    || self.word(close + 1).is_some())
            })
        };
        match self.brackets[..] {
            _ if self.has_type || self.word(0) == Some("template") => false,
            [Bracket::Paren] if !self.has_initializer => (0..self.current)
                .rfind(|&at| self.kind(at) == Some(Kind::OpenParen))
                .is_some_and(is_list_of_names),
            [] if !self.has_initializer && is_list_of_names(after) => true,
            [] | [.., Bracket::Block(_)] => {
                self.previous[0] != Some(Terminal::TypeWord)
                    && (self.is_after_specifier() || self.current == 0)
                    && matches!(
                        self.kind(after),
                        Some(Kind::Equals | Kind::Semicolon | Kind::Comma)
                    )
            }
            _ => false,
        }
    }

    fn type_word(&self, word: &str) -> Terminal {
        let is_sign = matches!(word, "signed" | "unsigned");
        let has_lanes = matches!(self.word(self.current + 1), Some("int" | "short" | "char"));
        if self.previous[0] == Some(Terminal::ConstructorSign) || self.constructs(self.current) {
            Terminal::Constructor
        } else if is_sign
            && (has_lanes || self.completes_sign(self.current + 1))
            && self.constructs(self.current + 1)
        {
            Terminal::ConstructorSign
        } else {
            Terminal::TypeWord
        }
    }

    pub fn is_type(&self, word: &str) -> bool {
        match self.context.meaning(word) {
            Some(meaning) => matches!(meaning, Meaning::Typedef | Meaning::Tag),
            None => built_in_type(word).is_some(),
        }
    }

    /// Whether the word at `index` is the vector in `unsigned int4`, not a variable of that name.
    fn completes_sign(&self, index: usize) -> bool {
        let vector = self.word(index).and_then(built_in_type);
        matches!(
            vector,
            Some(BaseType::Vector(
                Scalar::Int | Scalar::Short | Scalar::Char | Scalar::LongLong,
                _
            ))
        ) && matches!(self.word(index.wrapping_sub(1)), Some("signed" | "unsigned"))
            && !matches!(self.kind(index + 1), Some(Kind::Semicolon | Kind::Equals))
    }

    /// The terminal of a word of C++ that a kernel may use, where a name could not stand.
    fn of_templates(&self, word: &str, meaning: Option<Meaning>) -> Option<Terminal> {
        let (after, is_at_top) = (self.current + 1, self.brackets.is_empty());
        let is_before_angle = self.kind(after) == Some(Kind::Op(BinaryOp::Lt));
        let is_before_template =
            || self.word(after).and_then(|it| self.context.meaning(it)) == Some(Meaning::Template);
        match word {
            "template"
                if self.current == 0
                    && (is_before_angle && self.is_kernel() || is_before_template()) =>
            {
                Some(Terminal::Template)
            }
            "typename" | "class"
                if is_at_top
                    && self.word(0) == Some("template")
                    && self.word(after).is_some()
                    && self.is_kernel() =>
            {
                Some(Terminal::Typename)
            }
            "operator"
                if is_at_top
                    && self.kind(after + 1) == Some(Kind::OpenParen)
                    && self.is_kernel() =>
            {
                matches!(self.kind(after), Some(Kind::Op(_))).then_some(Terminal::Operator)
            }
            _ => (meaning == Some(Meaning::Template) && is_before_angle && !self.has_type)
                .then_some(Terminal::TemplateName),
        }
    }

    fn is_kernel(&self) -> bool {
        self.context.begins_kernel(self.tokens)
    }

    /// The terminal of a word that is special only where a name could not stand.
    fn contextual(&self, word: &str) -> Option<Terminal> {
        let after = self.current + 1;
        let is_before_word = self.word(after).is_some();
        let is_before_brackets_and_word = || {
            self.kind(after) == Some(Kind::OpenBracket)
                && self.closers[after].is_some_and(|close| self.word(close + 1).is_some())
        };
        // A variable at the end of a line that lacks its `;` is followed by a word too.
        let may_specify = || self.has_type || self.may_start_declaration();
        match word {
            "out" | "inout" | "iter" | "shared" | "precise" if is_before_word && may_specify() => {
                Some(Terminal::Modifier)
            }
            "vout" if is_before_brackets_and_word() && may_specify() => Some(Terminal::Vout),
            "Attribute" if is_before_brackets_and_word() && may_specify() => {
                Some(Terminal::Attribute)
            }
            "typeof" if self.kind(after) == Some(Kind::OpenParen) && !self.has_type => {
                self.context.meaning(word).is_none().then_some(Terminal::TypeOf)
            }
            "discard"
                if self.kind(after) == Some(Kind::Semicolon)
                    && self.context.meaning(word).is_none() =>
            {
                self.may_start_statement().then_some(Terminal::Discard)
            }
            _ => None,
        }
    }

    fn may_start_statement(&self) -> bool {
        use Terminal::{Do, Else, Mark};
        let follows_head =
            matches!(self.previous[0], Some(Mark(Kind::CloseParen | Kind::Colon) | Else | Do));
        matches!(self.brackets.last(), Some(Bracket::Block(_)))
            && (follows_head || self.is_after_boundary())
    }

    fn is_after_specifier(&self) -> bool {
        use Terminal::{Modifier, Qualifier, TypeName, TypeWord, Vout};
        matches!(self.previous[0], Some(Modifier | Qualifier | TypeName | TypeWord | Vout))
    }

    fn may_start_declaration(&self) -> bool {
        use Kind::{CloseBracket, Colon, Comma, OpenParen};
        self.is_after_boundary()
            || self.is_after_specifier()
            || self.word(0) == Some("template")
                && self.previous[0] == Some(Terminal::Mark(Kind::Op(BinaryOp::Gt)))
                && self.brackets.is_empty()
            || matches!(
                self.previous[0],
                Some(Terminal::Mark(OpenParen | Comma | CloseBracket | Colon))
            )
    }

    fn is_label(&self) -> bool {
        self.kind(self.current + 1) == Some(Kind::Colon) && self.may_start_statement()
    }

    /// Whether the type that ends at `index` starts an expression. `float (*p)<>`, `int (*)[3]`
    /// and `int (x);` are the declarations that look like one.
    fn constructs(&self, index: usize) -> bool {
        let open = index + 1;
        if self.kind(open) != Some(Kind::OpenParen) || self.is_after_specifier() {
            return false;
        }
        let Some(close) = self.closers[open] else { return true };
        let is_in_code =
            self.has_initializer || matches!(self.brackets.first(), Some(Bracket::Block(_)));
        let is_pointer = self.kind(open + 1) == Some(STAR);
        let after = self.kind(close + 1);
        let has_suffix = matches!(after, Some(Kind::OpenParen | Kind::OpenBracket));
        let opens_extents = after == Some(Kind::Op(BinaryOp::Lt));
        let declares = match self.word(open + 1) {
            _ if !is_in_code && (is_pointer || self.is_after_boundary()) => true,
            _ if self.is_after_boundary() => {
                has_suffix
                    || opens_extents
                    || matches!(after, Some(Kind::Semicolon | Kind::Equals | Kind::Comma))
            }
            Some(word) => {
                let is_type_word =
                    matches!(keyword(word), Some(Terminal::TypeWord | Terminal::Qualifier));
                let next_kinds = [self.kind(open + 2), self.kind(open + 3)];
                (is_type_word || self.is_type(word))
                    && !matches!(
                        next_kinds,
                        [Some(Kind::OpenParen), _] | [Some(Kind::Word), Some(Kind::OpenParen)]
                    )
            }
            None => {
                let is_stream =
                    opens_extents && self.kind(close + 2) == Some(Kind::Op(BinaryOp::Gt));
                is_pointer && (has_suffix || is_stream || self.kind(close - 1) == Some(STAR))
            }
        };
        !declares
    }

    /// Whether an undeclared word can only be meant as a type, as in `vec4 v` or `Foo *p;`.
    /// Taking it for one lets the checker name the real fault.
    fn is_used_as_type(&self, word: &str) -> bool {
        let bracket = self.brackets.last();
        let holds_values =
            matches!(bracket, Some(Bracket::Initializers | Bracket::Enumerators | Bracket::Square));
        if holds_values || !self.may_start_declaration() || cpp_feature(word).is_some() {
            return false;
        }
        let is_name = |index: usize| {
            let word = self.word(index).filter(|_| !self.tokens[index].starts_line);
            word.is_some_and(|word| keyword(word).is_none() && !self.is_type(word))
        };
        let stars =
            (self.current + 1..).take_while(|&index| self.kind(index) == Some(STAR)).count();
        let after = self.current + 1 + stars;
        if self.kind(after) == Some(Kind::CloseParen) {
            let is_cast = bracket == Some(&Bracket::Operand)
                && self.previous[0] == Some(Terminal::Mark(Kind::OpenParen));
            return stars > 0 || (is_cast && is_name(after + 1));
        }
        if self.kind(after) == Some(Kind::Comma) {
            return stars > 0;
        }
        let is_in_prototype =
            !self.has_initializer && matches!(self.brackets[..], [Bracket::Paren]);
        let is_in_extents = self.kind(after + 1) == Some(Kind::Op(BinaryOp::Gt));
        let cannot_be_product = self.is_after_boundary()
            || self.is_after_specifier()
            || (is_in_prototype && !is_in_extents);
        is_name(after) && (stars == 0 || cannot_be_product)
    }
}
