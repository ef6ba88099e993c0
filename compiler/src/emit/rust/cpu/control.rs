//! Spells blocks, branches and loops. Where lanes part ways, each way is run under a mask.

use brook_kernel::ir::{Expr, Stmt, Value, walk};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::divergence::Spread;
use super::function::Writer;

/// A block that costs more than this is skipped when no lane takes it.
const WORTH_SKIPPING: usize = 12;

/// The lanes that run a statement.
#[derive(Clone)]
pub struct Active {
    /// `None` if they all do.
    pub mask: Option<Ident>,
    may_be_empty: bool,
}

impl Active {
    fn of(mask: Ident, may_be_empty: bool) -> Active {
        Active { mask: Some(mask), may_be_empty }
    }

    /// Those of these lanes that are also in another mask.
    pub fn and(&self, other: TokenStream) -> TokenStream {
        self.mask.as_ref().map_or_else(|| other.clone(), |mask| quote!(#mask.and(#other)))
    }
}

impl<'k> Writer<'k> {
    /// The lanes that start an element.
    pub fn first_active(&mut self) -> Active {
        if self.strategy.is_some_and(|strategy| strategy.has_effects) {
            return Active::of(self.mask(quote!(at.fresh())), false);
        }
        Active { mask: None, may_be_empty: false }
    }

    /// `looping` holds the lanes still in the innermost loop, if they may leave it at different times.
    pub fn block(&mut self, block: &'k [Stmt], mut active: Active, looping: Option<&Ident>) {
        for (at, stmt) in block.iter().enumerate() {
            match stmt {
                Stmt::Let(value, expr) => self.define(*value, expr),
                Stmt::If(condition, then, otherwise)
                    if self.spread(*condition) == Spread::Uniform =>
                {
                    self.branch(*condition, [then, otherwise], &active, looping);
                }
                Stmt::If(condition, then, otherwise) => {
                    self.masked_branch(*condition, [then, otherwise], &active, looping)
                }
                Stmt::Loop(body) => self.repeat(body, &active),
                Stmt::Break => self.out.extend(match (looping, &active.mask) {
                    (Some(looping), Some(mask)) if mask != looping => quote! {
                        #looping = #looping.and(#mask.not());
                        if !#looping.any() { break; }
                    },
                    _ => quote!(break;),
                }),
                Stmt::Sync => self.out.extend(quote!(sync().await;)),
                _ => self.effect(stmt, &active),
            }
            if let Some(looping) = looping
                && active.mask.as_ref() != Some(looping)
                && at + 1 < block.len()
                && stmt.may_break()
            {
                active = Active::of(self.mask(active.and(quote!(#looping))), true);
            }
        }
    }

    fn mask(&mut self, lanes: TokenStream) -> Ident {
        let mask = self.temporary("m");
        self.out.extend(quote!(let #mask = #lanes;));
        mask
    }

    fn branch(
        &mut self,
        condition: Value,
        blocks: [&'k [Stmt]; 2],
        active: &Active,
        looping: Option<&Ident>,
    ) {
        let condition = self.get(condition).clone();
        let [then, otherwise] =
            blocks.map(|block| self.nested(|writer| writer.block(block, active.clone(), looping)));
        let (holds, fails) = (&condition.tokens, condition.operand());
        self.out.extend(match (then.is_empty(), otherwise.is_empty()) {
            (_, true) => quote!(if #holds { #then }),
            (true, false) => quote!(if !#fails { #otherwise }),
            (false, false) => quote!(if #holds { #then } else { #otherwise }),
        });
    }

    fn masked_branch(
        &mut self,
        condition: Value,
        blocks: [&'k [Stmt]; 2],
        active: &Active,
        looping: Option<&Ident>,
    ) {
        let condition = self.settled(condition).tokens;
        // Both masks come first, since the first block may assign what the condition reads.
        let arms = blocks
            .into_iter()
            .zip([quote!(#condition), quote!(#condition.not())])
            .filter(|(block, _)| !block.is_empty());
        let arms: Vec<_> =
            arms.map(|(block, lanes)| (block, self.mask(active.and(lanes)))).collect();
        for (block, mask) in arms {
            let is_guarded = cost(block) > WORTH_SKIPPING;
            let body = self.nested(|writer| {
                writer.block(block, Active::of(mask.clone(), !is_guarded), looping)
            });
            self.out.extend(if is_guarded { quote!(if #mask.any() { #body }) } else { body });
        }
    }

    fn repeat(&mut self, body: &'k [Stmt], active: &Active) {
        let diverges =
            self.strategy.is_some_and(|strategy| strategy.divergence.exits_diverge(body));
        let looping = diverges.then(|| self.temporary("m"));
        let start = looping.as_ref().map(|looping| {
            let lanes = active
                .mask
                .as_ref()
                .map_or_else(|| quote!(Mask::splat(true)), |mask| quote!(#mask));
            quote!(let mut #looping = #lanes;)
        });
        let inside = Active { mask: looping.clone().or(active.mask.clone()), may_be_empty: false };
        let body = self.nested(|writer| writer.block(body, inside, looping.as_ref()));
        // A loop that no element enters need not end.
        self.out.extend(match &active.mask {
            Some(mask) if active.may_be_empty => quote!(if #mask.any() { #start loop { #body } }),
            _ => quote!(#start loop { #body }),
        });
    }
}

fn cost(block: &[Stmt]) -> usize {
    let mut cost = 0;
    walk(block, &mut |stmt| {
        cost += match stmt {
            Stmt::Let(_, Expr::Const(_) | Expr::Get(_)) => 0,
            Stmt::Let(_, Expr::Op(op, _)) => op.cost(),
            Stmt::Loop(_)
            | Stmt::Clear(_)
            | Stmt::Let(_, Expr::Element { .. } | Expr::Item(..)) => WORTH_SKIPPING,
            _ => 1,
        }
    });
    cost
}
