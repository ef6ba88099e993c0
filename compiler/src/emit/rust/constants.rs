//! A file's constants as Rust's, so that a Rust host need not repeat them.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::elements::Elements;
use super::names::Names;
use crate::check::Program;
use crate::check::constant::Constant;
use crate::check::types::{Scalar, Type};

/// Those that are numbers or vectors. A program with a `main` has its host code already, and gets none.
pub fn definitions(program: &Program, elements: &Elements) -> Vec<TokenStream> {
    let is_plain =
        |ty: &Type| matches!(ty, Type::Scalar(lane) | Type::Vector(lane, _) if lane.is_element());
    let wanted =
        || program.constants.iter().filter(|it| program.host.main.is_none() && is_plain(&it.ty));
    let names = Names::without([]).claim_all(wanted().map(|constant| constant.name.as_str()));
    let definitions = wanted().zip(names).map(|(constant, name)| {
        let ty = elements.spell(&constant.ty, &quote!(super::));
        let value = match constant.ty {
            Type::Vector(lane, count) => {
                let lanes = (0..count.into()).map(|index| number(lane, constant.value.part(index)));
                quote!(#ty::new(#(#lanes),*))
            }
            Type::Scalar(lane) => number(lane, &constant.value),
            _ => unreachable!("only numbers and vectors are wanted"),
        };
        quote!(pub const #name: #ty = #value;)
    });
    definitions.collect()
}

fn number(lane: Scalar, value: &Constant) -> TokenStream {
    let (integer, float) = (Literal::i128_unsuffixed(value.integer()), value.float());
    let literal = match lane {
        Scalar::Fixed => return quote!(::brook::Fixed(#integer)),
        Scalar::ShortFixed => return quote!(::brook::ShortFixed(#integer)),
        Scalar::Half => {
            let single = number(Scalar::Float, value);
            return quote!(::brook::f16::from_f32_const(#single));
        }
        Scalar::Float | Scalar::Double if !float.is_finite() => {
            let ty = if lane == Scalar::Float { quote!(f32) } else { quote!(f64) };
            let name = match float {
                f64::INFINITY => "INFINITY",
                f64::NEG_INFINITY => "NEG_INFINITY",
                _ => "NAN",
            };
            let name = format_ident!("{name}");
            return quote!(#ty::#name);
        }
        Scalar::Float => Literal::f32_unsuffixed(float as f32),
        Scalar::Double => Literal::f64_unsuffixed(float),
        _ => integer,
    };
    quote!(#literal)
}
