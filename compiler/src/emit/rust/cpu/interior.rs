//! Spells the choice, for each span, between a stencil's form for the interior and its general one.

use brook_kernel::ir::{Kind, Ty};
use brook_kernel::lanes::{Edge, Interior, Taps};
use quote::quote;

use super::expr::function;
use super::function::Writer;
use crate::emit::rust::text::number;

impl<'k> Writer<'k> {
    /// The body, or where there is a form for the interior, a choice between that and the general one.
    pub fn body_with(&mut self, interior: Option<&'k Interior>) {
        let Some(interior) = interior else { return self.body() };
        let names = self.names.clone();
        let general = self.nested(Writer::body);

        self.names = names.clone();
        self.block(&interior.prelude);
        self.read_ahead(&interior.taps);
        let check = |&Taps { array, first, count, .. }| {
            let (name, first, count) =
                (&self.params[array.index()], self.get(first), number(count));
            (
                quote!(#name.has_spans(#first, #count)),
                quote!(let #name = #name.checked(#first, #count);),
            )
        };
        let compare = |&Edge { column, conversion, limit }| {
            let convert = conversion.map(|op| function(op, Ty::I32));
            let convert = convert.map_or(quote!(i32::from), |name| quote!(int::#name));
            let (column, limit) = (self.get(column), self.get(limit));
            quote!(run.is_beside(#column, #convert, #limit))
        };
        let (mut tests, checked): (Vec<_>, Vec<_>) = interior.taps.iter().map(check).unzip();
        tests.extend(interior.edges.iter().map(compare));

        self.switch_to(&interior.function, names);
        let inner = self.nested(Writer::body);
        let choice = quote!(if #(#tests)&&* { #(#checked)* #inner } else { cold_path(); #general });
        self.out.extend(choice);
    }

    /// A stencil does little for each byte, so it would otherwise wait for memory.
    fn read_ahead(&mut self, taps: &[Taps]) {
        for (id, param) in self.kernel.each_param() {
            let place = match taps.iter().find(|it| it.array == id) {
                Some(taps) => self.index(&taps.leading),
                None if matches!(param.kind, Kind::Input | Kind::Output) => self.at(),
                None => continue,
            };
            let name = &self.params[id.index()];
            self.out.extend(quote!(#name.read_ahead(#place);));
        }
    }
}
