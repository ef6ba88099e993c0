//! Spells expressions, each where it is used if that reads better and means the same.

use brook_kernel::ir::lanes::Read;
use brook_kernel::ir::{
    Array, Const, Expr, Frame, Kind, Op, ParamId, Part, Space, Ty, TyKind, Value,
};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::function::Writer;
use crate::emit::rust::elements::stored;
use crate::emit::rust::text::number;

/// rustc's time grows faster than an expression's depth.
const DEEPEST: u8 = 6;

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq)]
enum Binding {
    /// A literal, or a name that is never assigned. It costs nothing to repeat.
    Atom,
    Call,
    /// It needs parentheses as an operand.
    Operator,
}

/// A value as Rust.
#[derive(Clone)]
pub struct Spelling {
    pub tokens: TokenStream,
    binding: Binding,
    /// How many expressions lie inside one another in it.
    depth: u8,
}

impl Spelling {
    fn new(tokens: TokenStream, binding: Binding) -> Spelling {
        Spelling { tokens, binding, depth: 0 }
    }

    fn name(name: &Ident) -> Spelling {
        Spelling::new(quote!(#name), Binding::Atom)
    }
}

impl Writer<'_> {
    /// The `let` for a value, unless it is to be written where it is used.
    pub fn define(&mut self, value: Value, expr: &Expr) -> TokenStream {
        let (mut spelling, usage) =
            (self.expr(self.function[value].ty, expr), self.usages[value.index()]);
        expr.each_operand(|operand| {
            spelling.depth = spelling.depth.max(self.spelling(operand).depth + 1)
        });
        let is_short = matches!(expr, Expr::Get(_)) || usage.count <= 1 && spelling.depth < DEEPEST;
        if spelling.binding == Binding::Atom || is_short && !usage.needs_name {
            self.values[value.index()] = Some(spelling);
            return TokenStream::new();
        }
        let stem = self.function[value].name.map_or("t", |var| &self.function[var].name);
        let (name, tokens) = (self.names.claim(stem), spelling.tokens);
        self.values[value.index()] = Some(Spelling::name(&name));
        quote!(let #name = #tokens;)
    }

    fn spelling(&self, value: Value) -> &Spelling {
        self.values[value.index()].as_ref().expect("a value is defined before it is used")
    }

    pub fn get(&self, value: Value) -> TokenStream {
        let tokens = &self.spelling(value).tokens;
        if self.is_in_lane && self.function[value].ty.has_lanes {
            quote!(#tokens.lane(lane))
        } else {
            tokens.clone()
        }
    }

    pub fn each(&self, values: &[Value]) -> Vec<TokenStream> {
        values.iter().map(|&value| self.get(value)).collect()
    }

    pub fn operand(&self, value: Value) -> TokenStream {
        let tokens = self.get(value);
        if self.spelling(value).binding == Binding::Operator { quote!((#tokens)) } else { tokens }
    }

    /// An index of a gather or scatter array.
    pub fn index(&self, index: &[Value]) -> TokenStream {
        let index = self.each(index);
        quote!([#(#index),*])
    }

    /// An item of a local array or a table, as a place.
    pub fn item(&self, array: Array, index: Value) -> TokenStream {
        let (name, index, len) =
            (&self.arrays[array.index()], self.get(index), number(self.function[array].len));
        quote!(#name[int::item(#index, #len)])
    }

    /// A part's type in memory, and its offset in bytes.
    pub fn part(&self, param: ParamId, part: Part) -> (TokenStream, TokenStream) {
        let layout = &self.kernel[param].layout;
        let (leaf, step) = (layout.leaves[part.leaf as usize], number(layout.step(part)));
        let further = part.subscript.map(|subscript| {
            let (index, len) = (self.get(subscript.index), number(subscript.len));
            quote!(+ #step * int::item(#index, #len))
        });
        let first = number(leaf.offset);
        (stored(leaf.format), quote!(#first #further))
    }

    /// Reads a part of a constant or an input.
    pub fn param(&self, param: ParamId, part: Part) -> TokenStream {
        let (name, at, (ty, offset)) =
            (&self.params[param.index()], self.at(), self.part(param, part));
        let nth = number(param.0);
        match self.kernel[param].kind {
            Kind::Constant => quote!(run.constant::<#ty>(#nth, #offset)),
            _ if self.has_lanes() && !self.is_in_lane => quote!(#name.load::<#ty>(#at, #offset)),
            _ => quote!(#name.at(#at).get::<#ty>(#offset)),
        }
    }

    fn expr(&mut self, ty: Ty, expr: &Expr) -> Spelling {
        let tokens = match expr {
            Expr::Const(constant) => return literal(*constant),
            Expr::Argument(nth) => return Spelling::name(&self.arguments[*nth as usize]),
            Expr::Op(op, operands) if ty.has_lanes => self.lanes_op(*op, operands),
            Expr::Op(op, operands) => return self.scalar_op(*op, operands),
            Expr::Get(var) => Spelling::name(&self.vars[var.index()]).tokens,
            Expr::Param(param, part) => match self.leaves.get(&(*param, part.leaf)) {
                Some(name) if part.subscript.is_none() => return Spelling::name(name),
                _ => self.param(*param, *part),
            },
            Expr::Item(array, index) => self.read_item(*array, *index),
            Expr::Position(frame, axis) => self.position(*frame, *axis),
            Expr::Element { param, part, index } => {
                let (name, index, (ty, offset)) =
                    (&self.params[param.index()], self.index(index), self.part(*param, *part));
                match self.kernel[*param].kind {
                    Kind::Scatter(_) => quote!(#name.get::<#ty>(#index, #offset)),
                    _ => quote!(#name.at(#index).get::<#ty>(#offset)),
                }
            }
            Expr::Lanes(read) => self.lanes_read(ty, read),
            Expr::Device(_) => unreachable!("only entry points read the device"),
        };
        Spelling::new(tokens, Binding::Call)
    }

    fn lanes_read(&mut self, ty: Ty, read: &Read) -> TokenStream {
        let lanes = rust_type(ty);
        let apply = |function: TokenStream, argument: TokenStream| quote!(#function(#argument));
        let (array, method) = (
            |param: &ParamId| &self.params[param.index()],
            |receiver: TokenStream, call| quote!(#receiver.#call),
        );
        match read {
            Read::Splat(scalar) => apply(quote!(#lanes::splat), self.get(*scalar)),
            Read::Counting(first) => apply(quote!(#lanes::counting), self.get(*first)),
            Read::Any(mask) => method(self.get(*mask), quote!(any())),
            Read::Fresh => quote!(at.fresh()),
            Read::Neighbours(param, part, index) => {
                let (name, index, (ty, offset)) =
                    (array(param), self.index(index), self.part(*param, *part));
                quote!(#name.load::<#ty>(#index, #offset))
            }
            Read::Locate(param, index) if !self.function[index[index.len() - 1]].ty.has_lanes => {
                let (name, column, row) =
                    (array(param), self.get(index[0]), self.each(&index[1..]));
                quote!(#name.row([0 #(, #row)*]).locate([#column]))
            }
            Read::Locate(param, index) => {
                let (name, index) = (array(param), self.index(index));
                quote!(#name.locate(#index))
            }
            Read::Located(param, part, places) => {
                let (ty, offset) = self.part(*param, *part);
                method(self.get(*places), quote!(load::<#ty>(#offset)))
            }
            Read::Walk(param, index, end) => {
                let (name, index, end) = (array(param), self.index(index), self.get(*end));
                let window = self.windows.pop().expect("each walk has a window");
                quote!(#name.walk(#window, #index, #end))
            }
            Read::Walked(param, walk, counter) => {
                let ((ty, _), counter) = (self.part(*param, 0.into()), self.get(*counter));
                method(self.get(*walk), quote!(at::<#ty>(#counter)))
            }
            Read::Lesser(a, b) => method(self.get(*a), apply(quote!(lesser), self.get(*b))),
            Read::Greater(a, b) => method(self.get(*a), apply(quote!(greater), self.get(*b))),
            Read::Below(row, read) => self.in_row(*row, |writer| writer.expr(ty, read).tokens),
            Read::Each(read) => {
                let read = self.in_lane(|writer| writer.expr(ty.scalar(), read).tokens);
                quote!(#lanes::from_fn(|lane| #read))
            }
        }
    }

    fn scalar_op(&self, op: Op, operands: &[Value]) -> Spelling {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let (ty, arguments) = (self.function[first].ty, self.each(operands));
        let joined = |parts: &[TokenStream]| Spelling::new(quote!(#(#parts)*), Binding::Operator);
        match (operator(op, ty), &arguments[..]) {
            (Some(operator), [_]) => joined(&[operator, self.operand(first)]),
            (Some(operator), _) => joined(&[self.operand(first), operator, self.operand(last)]),
            (None, [condition, a, b]) if op == Op::Select => {
                joined(&[quote!(if #condition { #a } else { #b })])
            }
            (None, _) => {
                let (module, function) = (module(ty), function(op, ty));
                Spelling::new(quote!(#module::#function(#(#arguments),*)), Binding::Call)
            }
        }
    }

    fn lanes_op(&self, op: Op, operands: &[Value]) -> TokenStream {
        match (op, &self.each(operands)[..]) {
            (Op::Select, [condition, a, b]) => quote!(#a.when(#condition, #b)),
            (_, arguments) => {
                let function = function(op, self.function[operands[0]].ty);
                let (first, rest) = (&arguments[0], &arguments[1..]);
                quote!(#first.#function(#(#rest),*))
            }
        }
    }

    fn read_item(&self, array: Array, index: Value) -> TokenStream {
        let (info, item) = (&self.function[array], self.item(array, index));
        if info.space == Space::Shared {
            let (name, index) = (&self.arrays[array.index()], self.get(index));
            return quote!(#name.item(#index).get());
        }
        if self.is_in_lane && info.ty.has_lanes { quote!(#item.lane(lane)) } else { item }
    }

    fn position(&self, frame: Frame, axis: u8) -> TokenStream {
        let (span, axis) = (self.at(), number(axis));
        let at = if self.has_lanes() { quote!(#span.lane(0)) } else { span };
        match frame {
            Frame::Domain => quote!(run.position(#at, #axis)),
            Frame::Group => quote!(member.position[#axis]),
            Frame::Input(param) => {
                let param = number(param.0);
                quote!(run.resized(#at, #param, #axis))
            }
        }
    }
}

pub fn literal(constant: Const) -> Spelling {
    let (ty, magnitude) = (constant.ty(), constant.number().abs());
    let digits = match ty.kind {
        TyKind::Bool => return Spelling::name(&format_ident!("{}", constant.is_true())),
        TyKind::Float if !magnitude.is_finite() => {
            let (ty, bits) = (rust_type(ty), number(constant.bits()));
            return Spelling::new(quote!(#ty::from_bits(#bits)), Binding::Atom);
        }
        TyKind::Float if ty == Ty::F32 => format!("{:?}", magnitude as f32),
        TyKind::Float => format!("{magnitude:?}"),
        TyKind::Signed | TyKind::Unsigned => constant.integer().abs().to_string(),
    };
    let magnitude: Literal =
        (digits + ty.name()).parse().expect("Rust reads the numbers that it prints");
    let sign = constant.number().is_sign_negative().then(|| quote!(-));
    Spelling::new(quote!(#sign #magnitude), Binding::Atom)
}

/// Rust's own operator, where it means the same.
fn operator(op: Op, ty: Ty) -> Option<TokenStream> {
    Some(match op {
        Op::Add if ty.is_float() => quote!(+),
        Op::Sub if ty.is_float() => quote!(-),
        Op::Mul if ty.is_float() => quote!(*),
        Op::Div if ty.is_float() => quote!(/),
        Op::Not => quote!(!),
        Op::And => quote!(&),
        Op::Or => quote!(|),
        Op::Xor => quote!(^),
        Op::Eq => quote!(==),
        Op::Lt => quote!(<),
        Op::Le => quote!(<=),
        _ => return None,
    })
}

/// The runtime's name for an operation on a type: `IsNan` is `is_nan`.
pub fn function(op: Op, from: Ty) -> Ident {
    match op {
        Op::ExactDiv => format_ident!("div"),
        Op::ExactSqrt => format_ident!("sqrt"),
        Op::Bitcast(to) if to.is_float() || from.is_float() => format_ident!("as_{}", to.name()),
        Op::Convert(to) | Op::Bitcast(to) => format_ident!("to_{}", to.name()),
        _ => {
            let words = format!("{op:?}")
                .chars()
                .flat_map(|letter| letter.is_uppercase().then_some('_').into_iter().chain([letter]))
                .collect::<String>();
            format_ident!("{}", words[1..].to_lowercase())
        }
    }
}

/// The runtime's module of the operations on a scalar type.
pub fn module(ty: Ty) -> TokenStream {
    match ty.kind {
        TyKind::Bool => quote!(boolean),
        TyKind::Signed if ty.is_long() => quote!(long),
        TyKind::Unsigned if ty.is_long() => quote!(ulong),
        TyKind::Signed => quote!(int),
        TyKind::Unsigned => quote!(uint),
        TyKind::Float if ty == Ty::F32 => quote!(float),
        TyKind::Float => quote!(double),
    }
}

pub fn rust_type(ty: Ty) -> Ident {
    match ty.has_lanes {
        true if ty.is_bool() => format_ident!("Mask"),
        true => format_ident!("{}", ty.name().to_uppercase()),
        false => format_ident!("{}", ty.name()),
    }
}
