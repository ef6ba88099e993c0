//! Spells expressions, for one element or for lanes.

use brook_kernel::ir::{Array, Const, Expr, Frame, Kind, Op, ParamId, Space, Ty, Value};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::divergence::Spread;
use super::function::Writer;
use crate::emit::rust::text::number;

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq)]
enum Binding {
    /// A name or a literal, which costs nothing to repeat.
    Atom,
    Call,
    /// It needs parentheses as an operand.
    Operator,
}

/// A value as Rust. It is a scalar unless its spread is `Varying`.
#[derive(Clone)]
pub struct Spelling {
    pub tokens: TokenStream,
    pub spread: Spread,
    binding: Binding,
}

impl Spelling {
    pub fn name(name: &Ident, spread: Spread) -> Spelling {
        Spelling { tokens: quote!(#name), spread, binding: Binding::Atom }
    }

    pub fn operand(&self) -> TokenStream {
        let tokens = &self.tokens;
        if self.binding == Binding::Operator { quote!((#tokens)) } else { tokens.clone() }
    }

    /// With a lane for each element.
    pub fn lanes(&self, ty: Ty) -> TokenStream {
        let (tokens, lanes) = (&self.tokens, lanes_type(ty));
        match self.spread {
            Spread::Uniform => quote!(#lanes::splat(#tokens)),
            Spread::Counting => quote!(I32::counting(#tokens)),
            Spread::Varying => tokens.clone(),
        }
    }

    /// For the one element that `lane` numbers.
    pub fn in_lane(&self) -> TokenStream {
        let tokens = &self.tokens;
        match self.spread {
            Spread::Uniform => tokens.clone(),
            Spread::Counting => quote!(int::add(#tokens, lane as i32)),
            Spread::Varying => quote!(#tokens.lane(lane)),
        }
    }
}

impl Writer<'_> {
    /// Defines a value, in each row that has its own.
    pub fn define(&mut self, value: Value, expr: &Expr) {
        let differs = self.strategy.is_some_and(|strategy| strategy.variance.value(value).y);
        // What all rows share is not to be repeated in each.
        let is_shared = !differs && self.strategy.is_some_and(|strategy| strategy.rows > 1);
        self.each_row(differs, |writer| {
            let mut spelling = writer.expr(value, expr);
            let is_settled = spelling.binding == Binding::Atom && !matches!(expr, Expr::Get(_));
            if !is_settled
                && (!writer.is_inlined[value.index()]
                    || is_shared && spelling.binding != Binding::Atom)
            {
                spelling = writer.copy(&spelling);
            }
            writer.values[value.index()].push(spelling);
        });
    }

    pub fn get(&self, value: Value) -> &Spelling {
        let rows = &self.values[value.index()];
        rows.get(self.row).unwrap_or(&rows[0])
    }

    pub fn lanes(&self, value: Value) -> TokenStream {
        self.get(value).lanes(self.kernel.function[value].ty)
    }

    /// A value, computed here once however often it is then repeated.
    pub fn settled(&mut self, value: Value) -> Spelling {
        let spelling = self.get(value).clone();
        if spelling.binding == Binding::Atom { spelling } else { self.copy(&spelling) }
    }

    /// A name for what an expression gives here.
    pub fn copy(&mut self, spelling: &Spelling) -> Spelling {
        let (name, tokens) = (self.temporary("t"), &spelling.tokens);
        self.out.extend(quote!(let #name = #tokens;));
        Spelling::name(&name, spelling.spread)
    }

    /// An index of a gather or scatter array, for one element or for the one that `lane` numbers.
    pub fn index_in_lane(&mut self, index: &[Value]) -> TokenStream {
        let index: Vec<_> = index.iter().map(|&at| self.settled(at).in_lane()).collect();
        quote!([#(#index),*])
    }

    /// A leaf of an input at this position.
    pub fn input(&self, param: ParamId, leaf: u32) -> TokenStream {
        let (name, at, (ty, offset)) =
            (&self.params[param.index()], self.at(), self.leaf(param, leaf));
        if self.strategy.is_some() {
            quote!(#name.load::<#ty>(#at, #offset))
        } else {
            quote!(#name.at(#at).get::<#ty>(#offset))
        }
    }

    /// An item of a local array or a table, as a place.
    pub fn item(&self, array: Array, index: &TokenStream) -> TokenStream {
        let (name, len) = (&self.arrays[array.index()], number(self.kernel.function[array].len));
        quote!(#name[int::item(#index, #len)])
    }

    fn expr(&mut self, value: Value, expr: &Expr) -> Spelling {
        let (ty, spread) = (self.kernel.function[value].ty, self.spread(value));
        let tokens = match expr {
            Expr::Const(constant) => return literal(*constant),
            Expr::Get(var) => {
                let names = &self.vars[var.index()];
                return Spelling::name(names.get(self.row).unwrap_or(&names[0]), spread);
            }
            Expr::Op(op, operands) if spread == Spread::Varying => self.lanes_op(*op, operands),
            Expr::Op(op, operands) => return Spelling { spread, ..self.scalar_op(*op, operands) },
            Expr::Param(param, leaf) => match self.leaves.get(&(*param, *leaf)) {
                Some(name) => return Spelling::name(name, spread),
                None => self.input(*param, *leaf),
            },
            Expr::Item(array, index) => self.read_item(*array, *index),
            Expr::Position(frame, axis) => self.position(*frame, *axis),
            Expr::Element { param, leaf, index } => {
                self.element_leaf(ty, spread, *param, *leaf, index)
            }
            Expr::Device(_) => unreachable!("only entry points read the device"),
        };
        Spelling { tokens, spread, binding: Binding::Call }
    }

    fn scalar_op(&self, op: Op, operands: &[Value]) -> Spelling {
        let ty = self.kernel.function[operands[0]].ty;
        let (a, last) = (self.get(operands[0]), self.get(operands[operands.len() - 1]));
        let arguments: Vec<_> = operands.iter().map(|&operand| &self.get(operand).tokens).collect();
        let (tokens, binding) = match (operator(op, ty), &arguments[..]) {
            _ if matches!(op, Op::Convert(to) | Op::Bitcast(to) if to == ty) => {
                (a.tokens.clone(), a.binding.max_call())
            }
            (Some(operator), [_]) => {
                ([operator, a.operand()].into_iter().collect(), Binding::Operator)
            }
            (Some(operator), _) => {
                ([a.operand(), operator, last.operand()].into_iter().collect(), Binding::Operator)
            }
            (None, [condition, a, b]) if op == Op::Select => {
                (quote!(if #condition { #a } else { #b }), Binding::Operator)
            }
            (None, _) => {
                let (module, function) = (module(ty), function(op, ty));
                (quote!(#module::#function(#(#arguments),*)), Binding::Call)
            }
        };
        Spelling { tokens, spread: Spread::Uniform, binding }
    }

    fn lanes_op(&self, op: Op, operands: &[Value]) -> TokenStream {
        let ty = self.kernel.function[operands[0]].ty;
        let arguments: Vec<_> = operands.iter().map(|&operand| self.lanes(operand)).collect();
        match (op, &arguments[..]) {
            (Op::Convert(to) | Op::Bitcast(to), [a]) if to == ty => a.clone(),
            (Op::Select, [condition, a, b]) => quote!(#a.when(#condition, #b)),
            _ => {
                let (function, first, rest) = (function(op, ty), &arguments[0], &arguments[1..]);
                quote!(#first.#function(#(#rest),*))
            }
        }
    }

    fn read_item(&mut self, array: Array, index: Value) -> TokenStream {
        let info = &self.kernel.function[array];
        if info.space == Space::Shared {
            let (name, index) = (&self.arrays[array.index()], &self.get(index).tokens);
            return quote!(#name.item(#index).get());
        }
        if self.spread(index) == Spread::Uniform {
            return self.item(array, &self.get(index).tokens);
        }
        let index = self.settled(index).in_lane();
        let (lanes, item) = (lanes_type(info.ty), self.item(array, &index));
        let own = self.array_varies(array).then(|| quote!(.lane(lane)));
        quote!(#lanes::from_fn(|lane| #item #own))
    }

    fn position(&self, frame: Frame, axis: u8) -> TokenStream {
        let (span, axis) = (self.at(), number(axis));
        let at = if self.strategy.is_some() { quote!(#span.lane(0)) } else { quote!(#span) };
        match frame {
            Frame::Domain => quote!(run.position(#at, #axis)),
            Frame::Group => quote!(member.position[#axis]),
            Frame::Input(param) => {
                let param = number(param.0);
                quote!(run.resized(#at, #param, #axis))
            }
        }
    }

    fn element_leaf(
        &mut self,
        ty: Ty,
        spread: Spread,
        param: ParamId,
        leaf: u32,
        index: &[Value],
    ) -> TokenStream {
        let (name, (stored, offset)) = (self.params[param.index()].clone(), self.leaf(param, leaf));
        if matches!(self.kernel[param].kind, Kind::Scatter(_)) {
            let (lanes, index) = (lanes_type(ty), self.index_in_lane(index));
            let read = quote!(#name.get::<#stored>(#index, #offset));
            return if spread == Spread::Uniform {
                read
            } else {
                quote!(#lanes::from_fn(|lane| #read))
            };
        }
        let firsts = index.iter().map(|&at| &self.get(at).tokens);
        if spread == Spread::Uniform {
            return quote!(#name.at([#(#firsts),*]).get::<#stored>(#offset));
        }
        if self.strategy.is_some_and(|strategy| strategy.divergence.reads_neighbours(index)) {
            return quote!(#name.load::<#stored>([#(#firsts),*], #offset));
        }
        let places = self.locate(param, index);
        quote!(#places.load::<#stored>(#offset))
    }

    /// The places that the lanes of an index read, found once for all the leaves there.
    fn locate(&mut self, param: ParamId, index: &[Value]) -> Ident {
        let key = (param, index.to_vec(), self.row);
        if let Some((_, places)) = self.located.iter().rev().find(|(known, _)| *known == key) {
            return places.clone();
        }
        let (places, index): (_, Vec<_>) =
            (self.temporary("p"), index.iter().map(|&at| self.lanes(at)).collect());
        let name = &self.params[param.index()];
        self.out.extend(quote!(let #places = #name.locate([#(#index),*]);));
        self.located.push((key, places.clone()));
        places
    }
}

impl Binding {
    /// For an expression that only passes another on: if that is a variable, it may yet be assigned.
    fn max_call(self) -> Binding {
        if self == Binding::Atom { Binding::Call } else { self }
    }
}

pub fn literal(constant: Const) -> Spelling {
    let (ty, number) = (constant.ty().name(), constant.number());
    let text = match constant {
        Const::Bool(value) => return Spelling::name(&format_ident!("{value}"), Spread::Uniform),
        Const::F32(bits) if !number.is_finite() => return from_bits(ty, bits.into()),
        Const::F64(bits) if !number.is_finite() => return from_bits(ty, bits),
        Const::F32(_) => format!("{:?}{ty}", number.abs() as f32),
        Const::F64(_) => format!("{:?}{ty}", number.abs()),
        Const::I32(_) | Const::U32(_) => format!("{}{ty}", number.abs()),
    };
    let magnitude: Literal = text.parse().expect("Rust reads the numbers that it prints");
    let sign = number.is_sign_negative().then(|| quote!(-));
    Spelling { tokens: quote!(#sign #magnitude), spread: Spread::Uniform, binding: Binding::Atom }
}

fn from_bits(ty: &str, bits: u64) -> Spelling {
    let (ty, bits) = (format_ident!("{ty}"), number(bits));
    Spelling {
        tokens: quote!(#ty::from_bits(#bits)),
        spread: Spread::Uniform,
        binding: Binding::Atom,
    }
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
fn function(op: Op, from: Ty) -> Ident {
    match op {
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

fn module(ty: Ty) -> TokenStream {
    match ty {
        Ty::Bool => quote!(boolean),
        Ty::I32 => quote!(int),
        Ty::U32 => quote!(uint),
        Ty::F32 => quote!(float),
        Ty::F64 => quote!(double),
    }
}

pub fn lanes_type(ty: Ty) -> TokenStream {
    match ty {
        Ty::Bool => quote!(Mask),
        Ty::I32 => quote!(I32),
        Ty::U32 => quote!(U32),
        Ty::F32 => quote!(F32),
        Ty::F64 => quote!(F64),
    }
}
