//! Gives C's names Rust identifiers, changing only those that must change.

use std::collections::HashSet;

use proc_macro2::{Ident, Span};

use crate::check::Program;
use crate::check::host::tree::Origin;
use crate::emit::rust::names::{KEYWORDS, UNUSABLE, spellable};

/// The names that are taken in one namespace.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    /// In the order of claiming, so that a scope can give its own back.
    claimed: Vec<String>,
}

impl Names {
    fn reserving(names: &str) -> Self {
        Self { taken: names.split(' ').map(str::to_owned).collect(), claimed: Vec::new() }
    }

    /// For functions and variables.
    pub fn for_values() -> Self {
        Self::reserving("Some None Ok Err")
    }

    fn for_types() -> Self {
        Self::reserving("c c_void mem ptr Option bool i8 u8 i16 u16 i32 u32 i64 u64 f32 f64 usize")
    }

    /// An identifier as near to `wanted` as is free.
    pub fn claim(&mut self, wanted: &str) -> Ident {
        let name = self.claim_text(wanted);
        if is_keyword(&name) {
            Ident::new_raw(&name, Span::call_site())
        } else {
            Ident::new(&name, Span::call_site())
        }
    }

    /// As [`Self::claim`], for a loop or block label.
    pub fn claim_label(&mut self, wanted: &str) -> syn::Lifetime {
        let name = self.claim_text(&if is_keyword(wanted) {
            format!("{wanted}_")
        } else {
            wanted.to_owned()
        });
        syn::Lifetime::new(&format!("'{name}"), Span::call_site())
    }

    fn claim_text(&mut self, wanted: &str) -> String {
        let mut base = spellable(wanted);
        if UNUSABLE.contains(&base.as_str()) {
            base.push('_');
        }
        // Counting from the number in use keeps a thousand temporaries from costing a million tries.
        let numbers = (2..10).chain(self.claimed.len() + 10..);
        let mut candidates =
            std::iter::once(base.clone()).chain(numbers.map(|number| format!("{base}_{number}")));
        let name = candidates.find(|name| !self.taken.contains(name)).unwrap_or(base.clone());
        self.taken.insert(name.clone());
        self.claimed.push(name.clone());
        name
    }

    /// A point that [`Self::release`] can go back to.
    pub fn mark(&self) -> usize {
        self.claimed.len()
    }

    pub fn release(&mut self, mark: usize) {
        for name in self.claimed.drain(mark..) {
            self.taken.remove(&name);
        }
    }
}

fn is_keyword(name: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == name)
}

/// The identifier of each item of the module, by its id.
pub struct ItemNames {
    pub functions: Vec<Ident>,
    pub kernels: Vec<Ident>,
    pub enumerators: Vec<Ident>,
    pub globals: Vec<Ident>,
    pub startup: Ident,
    pub records: Vec<RecordNames>,
}

pub struct RecordNames {
    pub name: Ident,
    pub fields: Vec<Ident>,
    /// For the bytes that hold bit-fields: the name of those before each field, then of the last.
    pub fillers: Vec<Ident>,
    /// The function that describes it to a stream.
    pub layout: Ident,
}

impl ItemNames {
    pub fn new(program: &Program, values: &mut Names) -> Self {
        let (host, mut types) = (&program.host, Names::for_types());
        let records = program.types.records().map(|(_, record)| {
            let mut members = Names::default();
            let name = types.claim(record.name.as_deref().unwrap_or("Anonymous"));
            let fields = record
                .fields
                .iter()
                .map(|field| if field.name.is_empty() { "anonymous" } else { &field.name });
            let fields = fields.map(|name| members.claim(name)).collect();
            let fillers = (0..=record.fields.len())
                .map(|index| members.claim(&format!("bits_{index}")))
                .collect();
            RecordNames { name, fields, fillers, layout: members.claim("layout") }
        });
        // The runtime's functions are called by their path, so they take no name here.
        let functions = host.functions.iter().map(|function| match function.origin {
            Origin::Runtime => Names::default().claim(&function.name),
            _ => values.claim(&function.name),
        });
        Self {
            functions: functions.collect(),
            kernels: program
                .kernels
                .iter()
                .map(|kernel| values.claim(&kernel.signature.name))
                .collect(),
            enumerators: host
                .enumerators
                .iter()
                .map(|enumerator| values.claim(&enumerator.name))
                .collect(),
            globals: host.globals.iter().map(|global| values.claim(&global.name)).collect(),
            startup: values.claim("initialize_globals"),
            records: records.collect(),
        }
    }
}
