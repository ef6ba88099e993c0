//! Checks a literal format of the `printf` and `scanf` families against its arguments.

use brook_kernel::printf::{Class, Conversion, Family, Piece, conversions, pieces};

use super::tree::{Expr, ExprKind};
use crate::check::Checker;
use crate::check::types::{Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::libc;
use crate::source::Span;
use crate::target::Target;

/// What a conversion takes.
#[derive(Clone, Copy)]
enum Wanted {
    /// An integer of this many bytes after its promotion.
    Integer(u64),
    Floating,
    Pointer,
    /// A pointer to this, or to the type that differs from it in sign.
    PointerTo(Scalar),
    PointerToPointer,
}

impl Wanted {
    fn by(conversion: &Conversion, family: Family, target: Target) -> Option<Self> {
        let ([size, _], is_plain) =
            (integer_sizes(conversion, target), conversion.length.is_empty());
        let integers = [Scalar::Char, Scalar::Short, Scalar::Int, Scalar::Long];
        let integer = integers.into_iter().find(|integer| integer.size() == size)?;
        Some(match (conversion.class()?, family) {
            (Class::Signed | Class::Unsigned, Family::Print) => Self::Integer(size.max(4)),
            (Class::Character, Family::Print) => Self::Integer(4),
            (Class::Floating, Family::Print) => Self::Floating,
            (Class::Pointer, Family::Print) | (Class::Error, _) => Self::Pointer,
            (Class::Signed | Class::Unsigned | Class::Count, _) => Self::PointerTo(integer),
            (Class::Floating, _) if is_plain => Self::PointerTo(Scalar::Float),
            (Class::Floating, _) => Self::PointerTo(Scalar::Double),
            (Class::String | Class::Character, _) if is_plain => Self::PointerTo(Scalar::Char),
            (Class::String | Class::Character, _) => Self::Pointer,
            (Class::Pointer, _) => Self::PointerToPointer,
        })
    }

    fn accepts(self, ty: &Type) -> bool {
        let pointee = ty.pointee().map(Type::innermost_element);
        match self {
            Self::Integer(size) => {
                ty.is_integer() && ty.scalar().is_some_and(|it| it.promoted().size() == size)
            }
            Self::Floating => ty.scalar().is_some_and(Scalar::is_floating),
            Self::Pointer => pointee.is_some(),
            Self::PointerTo(scalar) => {
                pointee.is_some_and(|it| super::convert::may_point_alike(it, &Type::Scalar(scalar)))
            }
            Self::PointerToPointer => pointee.and_then(Type::pointee).is_some(),
        }
    }

    fn description(self) -> String {
        match self {
            Self::Integer(8) => "a 64-bit integer".to_owned(),
            Self::Integer(_) => "an `int`".to_owned(),
            Self::Floating => "a `float` or a `double`".to_owned(),
            Self::Pointer => "a pointer".to_owned(),
            Self::PointerTo(scalar) => format!("a pointer to `{}`", scalar.name()),
            Self::PointerToPointer => "a pointer to a pointer".to_owned(),
        }
    }
}

impl Checker<'_> {
    /// Warns of what is amiss in a call of the library's `function`, and adapts its format.
    pub(super) fn check_format(&mut self, function: &str, values: &mut [Expr], call: Span) {
        let Some((family, position)) = libc::format_parameter(function) else { return };
        let Some([format, arguments @ ..]) = values.get_mut(position..) else { return };
        let ExprKind::Decay(array) = &mut format.kind else { return };
        let ExprKind::String(text) = &mut array.kind else { return };
        let mut used = 0;
        for conversion in conversions(text, family) {
            let Some(wanted) = Wanted::by(&conversion, family, self.types.target) else {
                let title = format!("`{}` is not a conversion", conversion.text.escape_ascii());
                let warning = Diagnostic::new(codes::FORMAT_MISMATCH, format.span, title);
                return self.report(warning.hint("a percent sign is written `%%`"));
            };
            let amounts = conversion.amount_arguments().map(|index| (index, Wanted::Integer(4)));
            for (index, wanted) in amounts.chain(conversion.argument.map(|index| (index, wanted))) {
                self.check_format_argument(&conversion, wanted, arguments.get(index), call);
                used = used.max(index + 1);
            }
        }
        if let Some(extra) = arguments.get(used) {
            self.error(
                codes::FORMAT_MISMATCH,
                extra.span,
                "the format has no `%` for this argument",
            );
        }
        respell(text, family, self.types.target);
    }

    fn check_format_argument(
        &mut self,
        conversion: &Conversion,
        wanted: Wanted,
        argument: Option<&Expr>,
        call: Span,
    ) {
        let written = conversion.text.escape_ascii();
        let Some(Expr { ty, span, .. }) = argument else {
            let title = format!("there is no argument left for `{written}`");
            return self.error(codes::FORMAT_MISMATCH, call, title);
        };
        // Any other argument is an error already.
        if matches!(ty, Type::Scalar(_) | Type::Pointer(_)) && !wanted.accepts(ty) {
            let (wanted, text, ty) = (wanted.description(), self.quote(*span), self.types.name(ty));
            let title = format!("`{written}` takes {wanted}, but `{text}` has type `{ty}`");
            self.error(codes::FORMAT_MISMATCH, *span, title);
        }
    }
}

/// The bytes of the integer that a conversion names, to the program and to the library.
fn integer_sizes(conversion: &Conversion, target: Target) -> [u64; 2] {
    match conversion.length {
        b"l" => [target.long_bytes, target.library_long_bytes()],
        b"z" | b"t" => [target.size_bytes(), target.pointer_bytes],
        _ => [conversion.integer_size() as u64; 2],
    }
}

/// The length by which the library knows a conversion's type, if the program's is another.
fn library_length(conversion: &Conversion, target: Target) -> Option<&'static [u8]> {
    let [own, library] = integer_sizes(conversion, target);
    match conversion.class()? {
        Class::Floating if conversion.length == b"L" => Some(b"l"),
        Class::Signed | Class::Unsigned | Class::Count if own != library => Some(b"ll"),
        _ => None,
    }
}

fn respell(format: &mut Vec<u8>, family: Family, target: Target) {
    if conversions(format, family).all(|it| library_length(&it, target).is_none()) {
        return;
    }
    let respelled = pieces(format, family).flat_map(|piece| match piece {
        Piece::Text(b"%") => b"%%".to_vec(),
        Piece::Text(text) => text.to_vec(),
        Piece::Conversion(it) if let Some(length) = library_length(&it, target) => {
            [&it.text[..it.text.len() - 2], length, &[it.letter]].concat()
        }
        Piece::Conversion(it) => it.text.to_vec(),
    });
    *format = respelled.collect();
}
