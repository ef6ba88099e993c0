//! Writes host code as Rust: one module, `host`, that keeps the names and structure of the C.
//!
//! Every pointer is a `*mut`, and no reference to a variable is ever made, so C's aliasing
//! carries over. Unsigned arithmetic wraps; signed arithmetic uses Rust's plain operators.

mod assign;
mod expression;
mod item;
mod jump;
mod literal;
mod names;
mod statement;
mod stream;
mod switch;
#[cfg(test)]
mod tests;
mod types;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use proc_macro2::{Delimiter, Group, Ident, TokenStream};
use quote::{ToTokens, quote};

use crate::Options;
use crate::check::host::tree::{FunctionId, GlobalId, Host, LocalId};
use crate::check::types::{RecordId, Types};
use crate::check::{KernelId, Program};
use crate::source::{Sources, Span};
use names::{ItemNames, Names};

/// The module `host`, and a `main` that runs it if the program has one. Empty if the program has
/// no host code.
pub fn emit(program: &Program, sources: &Sources, options: &Options) -> TokenStream {
    let host = &program.host;
    if !host.has_code() && !options.export_symbols {
        return TokenStream::new();
    }
    let mut names = Names::for_values();
    let mut emitter = Emitter {
        program,
        host,
        types: &program.types,
        sources,
        exports: options.export_symbols,
        may_misalign: program.types.records().any(|(_, record)| record.has_altered_alignment()),
        items: ItemNames::new(program, &mut names),
        names,
        locals: HashMap::new(),
        used: Used::default(),
        flow: statement::Flow::default(),
        targets: Vec::new(),
    };
    let (items, entry) = (emitter.items(), emitter.entry_point());
    quote! {
        /// The host code, translated from C. It is as unsafe as C, and keeps C's habits.
        #[allow(warnings, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        #[allow(unsafe_code, missing_docs, static_mut_refs, dangerous_implicit_autorefs)]
        #[allow(arithmetic_overflow, unconditional_panic, deref_nullptr, invalid_null_arguments)]
        pub mod host {
            use ::brook::raw::host::{self as c, Array as _, Pointer as _};
            use ::core::{ffi::c_void, mem, ptr};

            #items
        }

        #entry
    }
}

struct Emitter<'a> {
    program: &'a Program,
    host: &'a Host,
    types: &'a Types,
    sources: &'a Sources,
    /// Whether object files may refer to the program's functions and globals.
    exports: bool,
    /// Whether any pointer may be short of its type's alignment: one to a packed member, or one
    /// from `malloc` to a struct that asks for more.
    may_misalign: bool,
    items: ItemNames,
    /// The items, and the locals in scope. No local shadows another name, so any may be moved.
    names: Names,
    locals: HashMap<LocalId, Ident>,
    used: Used,
    flow: statement::Flow,
    /// How to read the target of each `Update` around the current expression.
    targets: Vec<TokenStream>,
}

/// What the code written so far refers to, and so needs a declaration.
#[derive(Default)]
struct Used {
    /// With whether it is the element type of a stream.
    records: BTreeMap<RecordId, bool>,
    functions: BTreeSet<FunctionId>,
    globals: BTreeSet<GlobalId>,
    kernels: BTreeSet<KernelId>,
}

impl Emitter<'_> {
    /// The text that a run-time error starts with.
    fn site(&self, span: Span) -> String {
        let place = self.sources.place(span);
        format!("{}:{}", place.path.display(), place.line)
    }
}

/// Makes tokens one operand. The printer adds parentheses where their place needs them.
fn operand(tokens: TokenStream) -> TokenStream {
    Group::new(Delimiter::None, tokens).into_token_stream()
}
