//! Statements, and the scopes of the variables that they declare.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Lifetime;

use super::jump::{Jumps, Region, inner_lists, walk};
use super::names::Names;
use super::types::aligned;
use super::{Emitter, operand};
use crate::check::host::tree::{Expr, ExprKind, LabelId, LocalId, Loop, Stmt};
use crate::check::types::Type;
use crate::emit::rust::text::number;

/// Where the jumps of the current function can go.
#[derive(Default)]
pub struct Flow {
    pub jumps: Jumps,
    /// In a function that seeks, the variable that holds the number of the label, or 0.
    pub sought: Option<Ident>,
    /// The Rust loops and labelled blocks around the current statement, innermost last.
    frames: Vec<Frame>,
    labels: Names,
    /// For each label that has a region open, whether a jump continues it rather than breaks.
    open: HashMap<LabelId, (Lifetime, bool)>,
    /// The locals whose `let` has been written ahead of their declaration.
    hoisted: HashSet<LocalId>,
}

struct Frame {
    kind: FrameKind,
    label: Lifetime,
    is_named: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FrameKind {
    Loop,
    /// The part of a loop that `continue` leaves, when something else must follow it.
    LoopBody,
    Switch,
    /// The body of a function that seeks.
    Restart,
    Region,
}

impl Flow {
    pub fn is_seeking(&self) -> bool {
        self.sought.is_some()
    }

    /// The innermost frame of one of these kinds, and its label if a jump to it needs one.
    fn target(&mut self, kinds: &[FrameKind]) -> Option<(FrameKind, Option<Lifetime>)> {
        let depth = self.frames.len();
        let (index, frame) =
            self.frames.iter_mut().enumerate().rfind(|(_, frame)| kinds.contains(&frame.kind))?;
        let needs_label = frame.kind != FrameKind::Loop || index + 1 < depth;
        frame.is_named |= needs_label;
        Some((frame.kind, needs_label.then(|| frame.label.clone())))
    }
}

impl Emitter<'_> {
    pub(super) fn function_body(&mut self, statements: &[Stmt]) -> TokenStream {
        self.flow = Flow { jumps: Jumps::of(statements), ..Flow::default() };
        if self.flow.jumps.numbers.is_empty() {
            return self.block(statements);
        }
        let mut declarations = TokenStream::new();
        walk(statements, &mut |statement| declarations.extend(self.hoist(statement)));
        let sought = self.names.claim("goto");
        self.flow.sought = Some(sought.clone());
        let (label, body) =
            self.framed(FrameKind::Restart, "goto", |emitter| emitter.block(statements));
        quote!(#declarations let mut #sought = 0; #label loop { #body break; })
    }

    /// Writes `inside` in a frame, and gives the frame's label with its colon if a jump names it.
    pub(super) fn framed(
        &mut self,
        kind: FrameKind,
        name: &str,
        inside: impl FnOnce(&mut Self) -> TokenStream,
    ) -> (Option<TokenStream>, TokenStream) {
        let mark = self.flow.labels.mark();
        let label = self.flow.labels.claim_label(name);
        self.flow.frames.push(Frame {
            kind,
            label: label.clone(),
            is_named: kind == FrameKind::Region,
        });
        let body = inside(self);
        self.flow.labels.release(mark);
        (self.flow.frames.pop().filter(|frame| frame.is_named).map(|_| quote!(#label:)), body)
    }

    /// A list of statements with a scope of its own, without its braces.
    pub(super) fn block(&mut self, statements: &[Stmt]) -> TokenStream {
        let mark = self.names.mark();
        let tokens = self.statements(statements);
        self.names.release(mark);
        tokens
    }

    /// A block of `statements` and then `last`, which sees their variables.
    pub(super) fn statement_expression(
        &mut self,
        statements: &[Stmt],
        last: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let mark = self.names.mark();
        let (statements, last) = (self.statements(statements), last(self));
        self.names.release(mark);
        quote!({ #statements #last })
    }

    fn statements(&mut self, statements: &[Stmt]) -> TokenStream {
        match self.flow.is_seeking() {
            true => self.seeking_list(statements),
            false => {
                let regions = self.flow.jumps.regions(statements).unwrap_or_default();
                self.list_with_regions(statements, 0..statements.len(), &regions)
            }
        }
    }

    fn list(&mut self, statements: &[Stmt]) -> TokenStream {
        statements.iter().map(|statement| self.statement(statement)).collect()
    }

    /// Writes the statements of `range`, which holds all of `regions`.
    fn list_with_regions(
        &mut self,
        statements: &[Stmt],
        range: std::ops::Range<usize>,
        regions: &[Region],
    ) -> TokenStream {
        let Some((region, others)) = regions.split_first() else {
            return self.list(&statements[range]);
        };
        let (inner, later) =
            others.split_at(others.partition_point(|other| other.range.start < region.range.end));
        let before = self.list(&statements[range.start..region.range.start]);
        let declarations = self.hoist_all(&statements[region.range.clone()]);
        let (label, body) =
            self.framed(FrameKind::Region, &self.host[region.label].name, |emitter| {
                let label =
                    emitter.flow.frames.last().map(|frame| (frame.label.clone(), region.is_loop));
                emitter.flow.open.extend(label.map(|label| (region.label, label)));
                emitter.list_with_regions(statements, region.range.clone(), inner)
            });
        let wrapped = if region.is_loop {
            quote!(#label loop { #body break; })
        } else {
            quote!(#label { #body })
        };
        let after = self.list_with_regions(statements, region.range.end..range.end, later);
        quote!(#before #declarations #wrapped #after)
    }

    /// Writes statements so that those before the sought label are passed over.
    fn seeking_list(&mut self, mut rest: &[Stmt]) -> TokenStream {
        let (mut tokens, sought) = (TokenStream::new(), self.flow.sought.clone());
        let last = self.flow.jumps.last_number(rest);
        while let Some((at, highest)) = rest.iter().enumerate().find_map(|(at, statement)| {
            Some((at, self.flow.jumps.last_number(std::slice::from_ref(statement))?))
        }) {
            let (passed, holder) = (self.list(&rest[..at]), self.statement(&rest[at]));
            tokens.extend((!passed.is_empty()).then(|| quote!(if #sought == 0 { #passed })));
            let (is_guarded, highest) = (Some(highest) != last, number(highest));
            tokens.extend(match rest[at] {
                Stmt::Label(_) => quote!(if #sought == #highest { #sought = 0; }),
                _ if is_guarded => quote!(if #sought <= #highest { #holder }),
                _ => holder,
            });
            rest = &rest[at + 1..];
        }
        tokens.extend(self.list(rest));
        tokens
    }

    /// Names a local, and gives the pattern that binds it.
    pub(super) fn bind(&mut self, id: LocalId, is_hoisted: bool) -> TokenStream {
        let (local, name) = (&self.host[id], self.names.claim(&self.host[id].name));
        self.locals.insert(id, name.clone());
        let is_mutable = (local.is_changed || is_hoisted) && !matches!(local.ty, Type::Stream(_));
        if is_mutable { quote!(mut #name) } else { quote!(#name) }
    }

    /// Declares the variables of `statements` now, because Rust's blocks will cut across C's.
    pub(super) fn hoist_all(&mut self, statements: &[Stmt]) -> TokenStream {
        statements.iter().filter_map(|statement| self.hoist(statement)).collect()
    }

    fn hoist(&mut self, statement: &Stmt) -> Option<TokenStream> {
        let (&Stmt::Declare(id, _) | &Stmt::DeclareVariableArray(id, _)) = statement else {
            return None;
        };
        self.flow.hoisted.insert(id).then_some(())?;
        let local = &self.host[id].ty;
        let (binding, ty, zero) = (self.bind(id, true), self.ty(local), self.zero(local));
        let Stmt::Declare(..) = statement else {
            return Some(quote!(let #binding = c::VariableArray::<#ty>::default();));
        };
        let (ty, zero) = aligned(self.host[id].align, ty, zero);
        Some(quote!(let #binding: #ty = #zero;))
    }

    fn declaration(&mut self, id: LocalId, value: Option<&Expr>) -> TokenStream {
        let local = &self.host[id].ty;
        if self.flow.hoisted.contains(&id) {
            let Some(value) = value else { return TokenStream::new() };
            let place = self.place(&Expr::new(ExprKind::Local(id), local.clone(), value.span));
            return self.store(&place, value);
        }
        let value = value.map(|value| self.value(value)).unwrap_or_else(|| self.zero(local));
        let (binding, ty) = (self.bind(id, false), self.ty(local));
        if let Type::Stream(_) = local {
            quote!(let #binding = #value;)
        } else {
            let (ty, value) = aligned(self.host[id].align, ty, value);
            quote!(let #binding: #ty = #value;)
        }
    }

    fn variable_array(&mut self, id: LocalId, count: &Expr) -> TokenStream {
        let (ty, site, count) =
            (self.ty(&self.host[id].ty), self.site(count.span), self.value(count));
        let memory = match self.host[id].align.map(number) {
            Some(align) => quote!(c::VariableArray::<#ty>::aligned(#site, #count, #align)),
            None => quote!(c::VariableArray::<#ty>::new(#site, #count)),
        };
        if let Some(name) = self.locals.get(&id) {
            return quote!(#name = #memory;);
        }
        let binding = self.bind(id, false);
        quote!(let #binding = #memory;)
    }

    fn statement(&mut self, statement: &Stmt) -> TokenStream {
        match statement {
            Stmt::Expr(expr) => self.effect(expr),
            Stmt::Declare(id, value) => self.declaration(*id, value.as_ref()),
            Stmt::DeclareVariableArray(id, count) => self.variable_array(*id, count),
            Stmt::Once(flag, effect) => {
                let (effect, flag) = (self.effect(effect), &self.items.globals[flag.0 as usize]);
                quote!(if !#flag { #flag = true; #effect })
            }
            Stmt::Block(body) => {
                let body = self.block(body);
                quote!({ #body })
            }
            // The variable stays in Rust's scope, where it hides no other.
            Stmt::Scope(body) => self.block(body),
            Stmt::If { arms, otherwise } => self.if_chain(arms, otherwise),
            Stmt::Loop(repetition) => self.repetition(repetition),
            Stmt::Switch(switch) => self.switch(switch),
            Stmt::Label(_) => TokenStream::new(),
            Stmt::Goto(label) => self.goto(*label),
            Stmt::Break => self.break_statement(),
            Stmt::Continue => match self.flow.target(&[FrameKind::Loop, FrameKind::LoopBody]) {
                Some((FrameKind::Loop, label)) => quote!(continue #label;),
                target => {
                    let label = target.and_then(|(_, label)| label);
                    quote!(break #label;)
                }
            },
            Stmt::Return(value) => {
                let value = value.as_ref().map(|value| self.value(value));
                quote!(return #value;)
            }
        }
    }

    pub(super) fn break_statement(&mut self) -> TokenStream {
        let label =
            self.flow.target(&[FrameKind::Loop, FrameKind::Switch]).and_then(|(_, label)| label);
        quote!(break #label;)
    }

    fn goto(&mut self, label: LabelId) -> TokenStream {
        if let Some((_, restart)) = self.flow.target(&[FrameKind::Restart]) {
            let (sought, number) = (&self.flow.sought, number(self.flow.jumps.numbers[&label]));
            return quote!(#sought = #number; continue #restart;);
        }
        let (label, is_loop) = &self.flow.open[&label];
        if *is_loop { quote!(continue #label;) } else { quote!(break #label;) }
    }

    fn if_chain(&mut self, arms: &[(Expr, Vec<Stmt>)], otherwise: &[Stmt]) -> TokenStream {
        let last_of = |body: &[Stmt]| self.flow.jumps.last_number(body);
        let is_entered = arms
            .iter()
            .map(|(_, body)| &body[..])
            .chain([otherwise])
            .any(|body| last_of(body).is_some());
        let sought = self.flow.sought.clone();
        let arms = arms.iter().map(|(condition, body)| {
            let test = self.value(condition);
            let test = match self.flow.jumps.last_number(body).map(number) {
                Some(highest) => {
                    operand(quote!(if #sought == 0 { #test } else { #sought <= #highest }))
                }
                None if is_entered => quote!(#sought == 0 && #test),
                None => test,
            };
            let body = self.block(body);
            quote!(if #test { #body })
        });
        let mut branches: Vec<_> = arms.collect();
        let otherwise = self.block(otherwise);
        branches.extend((!otherwise.is_empty()).then(|| quote!({ #otherwise })));
        quote!(#(#branches)else*)
    }

    fn repetition(&mut self, repetition: &Loop) -> TokenStream {
        let Loop { condition, tests_first, body, step } = repetition;
        let (before, after) =
            if *tests_first { (condition.as_ref(), None) } else { (None, condition.as_ref()) };
        let (label, inside) = self.framed(FrameKind::Loop, "repeat", |emitter| {
            let mut tokens = if (step.is_some() || after.is_some()) && continues(body) {
                let (label, body) =
                    emitter.framed(FrameKind::LoopBody, "next", |emitter| emitter.block(body));
                quote!(#label { #body })
            } else {
                emitter.block(body)
            };
            tokens.extend(step.as_ref().map(|step| emitter.effect(step)));
            tokens.extend(after.map(|condition| match condition.kind {
                ExprKind::Int(0) => quote!(break;),
                _ => {
                    let ends = emitter.negation(condition);
                    quote!(if #ends { break; })
                }
            }));
            tokens
        });
        let Some(condition) = before.map(|condition| self.value(condition)) else {
            return quote!(#label loop { #inside });
        };
        let sought = self.flow.jumps.last_number(body).and(self.flow.sought.as_ref()).into_iter();
        quote!(#label while #(#sought != 0 ||)* #condition { #inside })
    }
}

/// Whether a `continue` in `statements` belongs to the loop around them.
fn continues(statements: &[Stmt]) -> bool {
    statements.iter().any(|statement| match statement {
        Stmt::Continue => true,
        Stmt::Loop(_) => false,
        _ => inner_lists(statement).any(continues),
    })
}
