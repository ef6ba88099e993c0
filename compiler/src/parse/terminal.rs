//! The grammar's terminals, and the words that have a fixed meaning.

use crate::lex::Kind;
use crate::syntax::{BaseType, Scalar};

/// A token as the grammar sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terminal {
    /// A punctuator or a literal.
    Mark(Kind),
    Name,
    /// A typedef, a tag or one of Brook's own types.
    TypeName,
    /// A keyword that is part of a type, such as `unsigned`.
    TypeWord,
    /// A type that starts an expression, as in `float2(x, y)`.
    Constructor,
    /// The first word of `unsigned int2(x, y)`.
    ConstructorSign,
    /// A specifier that may also follow a `*`.
    Qualifier,
    /// Any other specifier of one word that is no type.
    Modifier,
    Vout,
    Attribute,
    /// `struct` or `union`.
    Record,
    Enum,
    /// Stands before the parameter declarations of an old-style definition.
    OldStyle,
    If,
    Else,
    ElseIf,
    While,
    Do,
    For,
    Switch,
    Case,
    Default,
    Goto,
    Break,
    Continue,
    Return,
    Discard,
    SizeOf,
    AlignOf,
    TypeOf,
    IndexOf,
    StaticCast,
    OffsetOf,
    VaArg,
    /// The word that begins a template, or a list of instances.
    Template,
    /// `typename` or `class` among the parameters of a template.
    Typename,
    /// The name of a template, before its arguments.
    TemplateName,
    /// The word in a kernel's name. The operator that follows it is a `Name`.
    Operator,
}

/// The terminal of a word that can never be a name.
pub fn keyword(word: &str) -> Option<Terminal> {
    Some(match word {
        "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned"
        | "_Bool" => Terminal::TypeWord,
        "const" | "volatile" | "restrict" | "__restrict" | "__restrict__" => Terminal::Qualifier,
        "typedef" | "extern" | "static" | "auto" | "register" | "inline" | "__inline"
        | "__inline__" | "kernel" | "reduce" => Terminal::Modifier,
        "struct" | "union" => Terminal::Record,
        "enum" => Terminal::Enum,
        "if" => Terminal::If,
        "else" => Terminal::Else,
        "while" => Terminal::While,
        "do" => Terminal::Do,
        "for" => Terminal::For,
        "switch" => Terminal::Switch,
        "case" => Terminal::Case,
        "default" => Terminal::Default,
        "goto" => Terminal::Goto,
        "break" => Terminal::Break,
        "continue" => Terminal::Continue,
        "return" => Terminal::Return,
        "sizeof" => Terminal::SizeOf,
        "_Alignof" | "__alignof" | "__alignof__" => Terminal::AlignOf,
        "__typeof" | "__typeof__" => Terminal::TypeOf,
        "indexof" => Terminal::IndexOf,
        "static_cast" => Terminal::StaticCast,
        "__builtin_offsetof" => Terminal::OffsetOf,
        "__builtin_va_arg" => Terminal::VaArg,
        _ => return None,
    })
}

/// The lane types of Brook, by name. Each has vectors of 2, 3 and 4.
pub const LANE_TYPES: [(&str, Scalar); 14] = [
    ("float", Scalar::Float),
    ("double", Scalar::Double),
    ("int", Scalar::Int),
    ("uint", Scalar::UInt),
    ("char", Scalar::Char),
    ("uchar", Scalar::UChar),
    ("short", Scalar::Short),
    ("ushort", Scalar::UShort),
    ("long", Scalar::LongLong),
    ("ulong", Scalar::ULongLong),
    ("half", Scalar::Half),
    ("fixed", Scalar::Fixed),
    ("shortfixed", Scalar::ShortFixed),
    ("bool", Scalar::Bool),
];

/// The type that `word` names unless the program gives it another meaning.
pub fn built_in_type(word: &str) -> Option<BaseType> {
    if let [lane @ .., rows @ b'2'..=b'4', b'x', columns @ b'2'..=b'4'] = word.as_bytes() {
        let &(_, lane) = LANE_TYPES[..2].iter().find(|(name, _)| name.as_bytes() == lane)?;
        return Some(BaseType::Matrix(lane, rows - b'0', columns - b'0'));
    }
    let lane_name = word.strip_suffix(['2', '3', '4']).unwrap_or(word);
    let &(_, lane) = LANE_TYPES.iter().find(|(name, _)| *name == lane_name)?;
    Some(match word.as_bytes().get(lane_name.len()) {
        Some(digit) => BaseType::Vector(lane, digit - b'0'),
        None => BaseType::Scalar(lane),
    })
}

/// Whether `word` names a type that BrookGPU and Brook+ lacked. Their programs may use it for anything.
pub fn is_added_type(word: &str) -> bool {
    use Scalar::{Half, LongLong, ULongLong};
    matches!(
        built_in_type(word),
        Some(
            BaseType::Matrix(..)
                | BaseType::Scalar(Half | ULongLong)
                | BaseType::Vector(Half | LongLong | ULongLong, _)
        )
    )
}

/// The C++ feature that `word` brings in. In C these are plain names.
pub fn cpp_feature(word: &str) -> Option<&'static str> {
    Some(match word {
        "template" | "typename" => "a template",
        "class" | "public" | "private" | "protected" | "virtual" | "friend" => "a class",
        "namespace" | "using" => "a namespace",
        "new" => "`new`",
        "delete" => "`delete`",
        "operator" => "an overloaded operator",
        "try" | "catch" | "throw" => "an exception",
        "const_cast" | "reinterpret_cast" | "dynamic_cast" => "this cast",
        _ => return None,
    })
}
