//! Operations on streams, and calls of kernels.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::expression::Context;
use crate::check::KernelId;
use crate::check::host::tree::{Argument, Combine, Expr, Indirect, StreamOp, Transfer};
use crate::check::types::Type;
use crate::emit::rust::text::number;

impl Emitter<'_> {
    pub(super) fn stream_op(
        &mut self,
        op: &StreamOp,
        expr: &Expr,
        context: Context,
    ) -> TokenStream {
        let site = self.site(expr.span);
        match op {
            StreamOp::New(extents) => {
                let Type::Stream(element) = &expr.ty else { return TokenStream::new() };
                let (layout, extents) = (self.layout(element), self.extents(extents));
                quote!(c::Stream::new(#site, #layout, #extents))
            }
            StreamOp::Iterator { extents, start, end } => {
                let (extents, start, end) =
                    (self.extents(extents), self.lanes(start), self.lanes(end));
                quote!(c::Stream::iterator(#site, #extents, &#start, &#end))
            }
            StreamOp::View { stream, start, end } => {
                let (stream, start, end) =
                    (self.stream(stream), self.lanes(start), self.lanes(end));
                quote!(#stream.domain(#site, #start, #end))
            }
            StreamOp::Upload(it) if it.is_part => self.transfer(quote!(read_part), &site, it),
            StreamOp::Download(it) if it.is_part => self.transfer(quote!(write_part), &site, it),
            StreamOp::Upload(transfer) => self.transfer(quote!(read), &site, transfer),
            StreamOp::Download(transfer) => self.transfer(quote!(write), &site, transfer),
            StreamOp::Swap(a, b) => {
                let (a, b) = (self.stream(a), self.stream_reference(b));
                quote!(#a.swap(#site, #b))
            }
            StreamOp::Size(stream) => {
                let stream = self.stream(stream);
                quote!(#stream.size(#site))
            }
            StreamOp::Part(stream) => {
                let stream = self.stream(stream);
                quote!(#stream.part(#site))
            }
            StreamOp::Print(stream) => {
                let in_braces =
                    !matches!(&stream.ty, Type::Stream(element) if element.scalar().is_some());
                let stream = self.stream(stream);
                quote!(#stream.print(#site, #in_braces))
            }
            StreamOp::Scatter(operands) => self.indirect(quote!(scatter_op), &site, operands),
            StreamOp::Gather(operands) => self.indirect(quote!(gather_op), &site, operands),
            StreamOp::Call(id, arguments) => {
                let (arguments, element) = (self.arguments(*id, arguments), self.ty(&expr.ty));
                let method = match context {
                    _ if expr.ty == Type::Void => quote!(call),
                    Context::GivesType => quote!(reduce),
                    Context::NeedsType => quote!(reduce::<#element>),
                };
                let kernel = self.kernel_name(*id);
                quote!(#kernel.#method(#site, &[#(#arguments),*]))
            }
            StreamOp::DomainOffset(name, corner) => {
                self.narrow(quote!(domain_offset), name, corner)
            }
            StreamOp::DomainSize(name, extents) => self.narrow(quote!(domain_size), name, extents),
        }
    }

    fn narrow(&mut self, method: TokenStream, name: &str, lanes: &Expr) -> TokenStream {
        let lanes = self.value(lanes);
        match self.first_namesake(name).map(|id| self.kernel_name(id)) {
            Some(kernel) => quote!(#kernel.#method(#lanes)),
            None => quote!(mem::drop(#lanes)),
        }
    }

    /// The kernel that keeps the next domain for all the overloads and instances of a name.
    pub(super) fn first_namesake(&self, name: &str) -> Option<KernelId> {
        let stem = |name| str::split(name, '<').next();
        let mut launchable = self.program.kernels().filter(|(_, it)| it.checked.is_some());
        launchable.find(|(_, it)| stem(&it.signature.name) == stem(name)).map(|(id, _)| id)
    }

    /// A stream as the receiver of a method, which needs no copy of its handle.
    fn stream(&mut self, stream: &Expr) -> TokenStream {
        self.place(stream).memory().clone()
    }

    pub(super) fn stream_reference(&mut self, stream: &Expr) -> TokenStream {
        let stream = self.stream(stream);
        quote!(&#stream)
    }

    fn extents(&mut self, extents: &[Expr]) -> TokenStream {
        let extents = extents.iter().map(|extent| self.value(extent));
        quote!(&[#(#extents),*])
    }

    /// A scalar or a vector as an array.
    fn lanes(&mut self, value: &Expr) -> TokenStream {
        if value.ty.scalar().is_some() {
            let value = self.value(value);
            return quote!([#value]);
        }
        let value = self.typed(value);
        quote!(#value.to_array())
    }

    fn transfer(&mut self, method: TokenStream, site: &str, transfer: &Transfer) -> TokenStream {
        let (stream, memory) = (self.stream(&transfer.stream), self.typed(&transfer.memory));
        let capacity = transfer.capacity.as_ref().map(|bytes| self.value(bytes));
        let capacity = capacity.map_or(quote!(None), |bytes| quote!(Some(#bytes)));
        quote!(#stream.#method(#site, #memory, #capacity))
    }

    fn indirect(&mut self, method: TokenStream, site: &str, operands: &Indirect) -> TokenStream {
        let Indirect { destination, index, source, combine } = operands;
        let destination = self.stream(destination);
        let (index, source) = (self.stream_reference(index), self.stream_reference(source));
        let (variant, op) = match combine {
            Combine::Constant(constant) => (quote!(Constant), self.value(constant)),
            Combine::Function(id) => {
                let kernel = self.kernel_name(*id);
                (quote!(Function), quote!(&#kernel))
            }
        };
        quote!(#destination.#method(#site, #index, #source, c::Operation::#variant(#op)))
    }

    fn kernel_name(&mut self, id: KernelId) -> proc_macro2::Ident {
        if self.used.kernels.insert(id) {
            self.used.kernels.extend(self.first_namesake(&self.program.kernel(id).signature.name));
        }
        self.items.kernels[id.0 as usize].clone()
    }

    fn arguments(&mut self, id: KernelId, arguments: &[Argument]) -> Vec<TokenStream> {
        let parameters = &self.program.kernel(id).signature.parameters;
        let arguments =
            arguments.iter().zip(parameters).map(|(argument, parameter)| match argument {
                Argument::Constant(value) => {
                    let value = self.typed(value);
                    quote!(c::constant(#value))
                }
                Argument::Stream(stream) => {
                    let stream = self.stream(stream);
                    quote!(#stream.argument())
                }
                Argument::Array(memory, extents) => {
                    let (element, memory) = (self.ty(&parameter.element), self.value(memory));
                    let extents = extents.iter().copied().map(number);
                    quote!(c::array::<#element>(#memory, &[#(#extents),*]))
                }
                Argument::Result => quote!(c::Argument::Result),
            });
        arguments.collect()
    }
}
