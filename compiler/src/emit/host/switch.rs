//! `switch`: a `match` where no case falls into the next, and else a run of `if`s.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::statement::FrameKind;
use super::{Emitter, literal};
use crate::check::host::tree::{Expr, ExprKind, LabelId, Stmt, Switch};
use crate::check::types::Scalar;
use crate::emit::rust::text::number;

/// Statements, and the labels that lead to them.
struct Group<'a> {
    /// `None` for `default`.
    cases: Vec<Option<&'a Expr>>,
    body: &'a [Stmt],
}

impl Emitter<'_> {
    pub(super) fn switch(&mut self, switch: &Switch) -> TokenStream {
        let mark = self.names.mark();
        let (value, declarations) = (self.typed(&switch.value), self.hoist_all(&switch.body));
        let (label, body) = self.framed(FrameKind::Switch, "switch", |emitter| {
            let groups = groups(switch);
            if emitter.flow.jumps.last_number(&switch.body).is_some() {
                emitter.seek_case(&value, switch)
            } else if groups.iter().rev().skip(1).all(|group| ends_in_jump(group.body)) {
                let arms = groups
                    .iter()
                    .map(|group| (&group.cases[..], emitter.arm(group.body)))
                    .collect();
                emitter.selection(&value, arms, quote!({}))
            } else {
                emitter.fall_through(&value, &groups)
            }
        });
        self.names.release(mark);
        match label {
            Some(label) => quote!(#declarations #label { #body }),
            None => quote!(#declarations #body),
        }
    }

    /// A `match` whose `default` comes last, as Rust needs.
    fn selection(
        &self,
        value: &TokenStream,
        arms: Vec<(&[Option<&Expr>], TokenStream)>,
        mut default: TokenStream,
    ) -> TokenStream {
        let mut written = TokenStream::new();
        for (cases, body) in arms {
            match cases.iter().map(|case| Some(self.pattern((*case)?))).collect::<Option<Vec<_>>>()
            {
                Some(patterns) => written.extend(quote!(#(#patterns)|* => #body,)),
                None => default = body,
            }
        }
        quote!(match #value { #written _ => #default, })
    }

    fn pattern(&self, case: &Expr) -> TokenStream {
        match case.kind {
            ExprKind::Enumerator(id) => {
                let name = &self.items.enumerators[id.0 as usize];
                quote!(#name)
            }
            ExprKind::Int(value @ ..0) => {
                let magnitude = literal::integer(-value, Scalar::Long, false);
                quote!(-#magnitude)
            }
            ExprKind::Int(value) => literal::integer(value, Scalar::Long, false),
            _ => quote!(_),
        }
    }

    /// The body of an arm, which needs no `break` at its end.
    fn arm(&mut self, body: &[Stmt]) -> TokenStream {
        let body = match body {
            [Stmt::Block(only)] | [Stmt::Block(only), Stmt::Break] => return self.arm(only),
            [body @ .., Stmt::Break] | body => self.block(body),
        };
        quote!({ #body })
    }

    fn fall_through(&mut self, value: &TokenStream, groups: &[Group]) -> TokenStream {
        let entry = self.names.claim("first_case");
        let numbered = (0u64..).map(number).map(|number| quote!(#number));
        let arms = groups.iter().map(|group| &group.cases[..]).zip(numbered.clone()).collect();
        let none = number(groups.len() as u64);
        let selection = self.selection(value, arms, quote!(#none));
        let bodies = groups.iter().zip(numbered).map(|(group, number)| {
            let body = self.block(group.body);
            quote!(if #entry <= #number { #body })
        });
        quote!(let #entry = #selection; #(#bodies)*)
    }

    /// A `switch` that may be entered anywhere: its cases are sought as labels are.
    fn seek_case(&mut self, value: &TokenStream, switch: &Switch) -> TokenStream {
        let cases: Vec<_> = switch
            .cases
            .iter()
            .map(|(case, label)| ([case.as_ref()], number(self.flow.jumps.numbers[label])))
            .collect();
        let arms = cases.iter().map(|(case, number)| (&case[..], quote!(#number))).collect();
        let (leave, sought) = (self.break_statement(), self.flow.sought.clone());
        let selection = self.selection(value, arms, quote!({ #leave }));
        let body = self.block(&switch.body);
        quote!(if #sought == 0 { #sought = #selection; } #body)
    }
}

/// Cuts the body at its cases. What comes before the first can never run.
fn groups(switch: &Switch) -> Vec<Group<'_>> {
    let cases: HashMap<LabelId, _> =
        switch.cases.iter().map(|(case, label)| (*label, case.as_ref())).collect();
    let case_of = |statement: &Stmt| {
        if let Stmt::Label(label) = statement { cases.get(label).copied() } else { None }
    };
    let mut groups: Vec<Group> = Vec::new();
    for run in switch.body.chunk_by(|a, b| case_of(a).is_some() == case_of(b).is_some()) {
        match (run.iter().map(case_of).collect::<Option<Vec<_>>>(), groups.last_mut()) {
            (Some(cases), _) => groups.push(Group { cases, body: &[] }),
            (None, Some(group)) => group.body = run,
            (None, None) => {}
        }
    }
    groups
}

fn ends_in_jump(statements: &[Stmt]) -> bool {
    match statements.last() {
        Some(Stmt::Break | Stmt::Continue | Stmt::Goto(_) | Stmt::Return(_)) => true,
        Some(Stmt::Block(body)) => ends_in_jump(body),
        _ => false,
    }
}
