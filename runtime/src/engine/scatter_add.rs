//! `streamScatterOp` that adds in any order. It is a launch, into which the deferred calls that
//! make its index and its source are fused.

use super::fuse::{Plan, with_axes};
use super::version::Operand;
use super::{Engine, Handle, Snapshot};
use crate::backend::{Arg, Extent, Node, Work};
use crate::cache::{self, Cache};
use crate::program::{Origin, Program};
use crate::shape::Axes;
use crate::{Check, Result};
use brook_kernel::ir::{Kernel, Kind, Layout, Param};
use std::sync::{Arc, Weak};

const MOST_ADDERS: usize = 256;
/// A GPU's limit for every indirect operation. Longer streams take the ordered way, which reports it.
const MOST_ELEMENTS: usize = 1 << 30;

/// The kernel that ends a [`Work::ScatterAdd`], by the types of the index and of the elements.
pub(super) struct Adders(Cache<[Arc<Layout>; 2], Arc<Program>>);

impl Default for Adders {
    fn default() -> Adders {
        Adders(cache::holding(MOST_ADDERS))
    }
}

impl Adders {
    fn get(&mut self, index: &Arc<Layout>, element: &Arc<Layout>) -> Arc<Program> {
        self.0.get_or_insert([index.clone(), element.clone()], || adder(index, element)).clone()
    }
}

/// A kernel that only has parameters. Each back end adds in its own way.
fn adder(index: &Layout, element: &Layout) -> Arc<Program> {
    let params = [
        ("totals", Kind::Scatter(index.leaves.len() as u8), element),
        ("index", Kind::Input, index),
        ("source", Kind::Input, element),
    ];
    let param = |(name, kind, layout): (&str, _, &Layout)| Param {
        name: name.to_owned(),
        kind,
        layout: layout.clone(),
    };
    let (name, params) = ("streamScatterOp".to_owned(), params.map(param).into());
    Program::new(Kernel { name, params, ..Kernel::default() }, Origin::Runtime)
}

impl Engine {
    pub(super) fn may_add_in_any_order(&self, target: &Handle, source: &Snapshot) -> bool {
        let (options, element) = (&self.options, &source.version.layout);
        let is_exact = element.leaves.iter().all(|leaf| leaf.format.ty().is_integer());
        options.optimise
            && options.check == Check::Off
            && (is_exact || !options.deterministic)
            && target.shape().len().max(source.shape.len()) <= MOST_ELEMENTS
            && self.backend.adds_in_any_order(element)
    }

    pub(super) fn scatter_add(
        &mut self,
        stream: &Handle,
        index: Snapshot,
        source: Snapshot,
    ) -> Result<()> {
        let program = self.adders.get(&index.version.layout, &source.version.layout);
        if let Some(profiler) = &mut self.profiler {
            profiler.called(&program);
        }
        let lanes = index.version.layout.leaves.len() as u8;
        // The two may differ in shape, and then only one of them can be fused.
        let domain = if index.version.producer().is_some() { &index } else { &source }.shape.axes;
        let operands = [Operand::Written(Weak::new()), Operand::Read(index), Operand::Read(source)];
        self.limit_fusion(&program, &operands, &Extent::whole(domain))?;

        let (target, mut plan) = (self.working_copy(stream)?, Plan::default());
        let mut args = vec![Arg::Region(with_axes(target.clone(), lanes))];
        for operand in &operands[1..] {
            args.push(self.dense_input(&mut plan, operand, domain)?);
        }
        plan.end_with(Node::new(&program, args));
        self.run_plan(plan, Extent::whole(domain), Work::ScatterAdd)?;
        self.assign(stream, target.storage)
    }

    /// The argument for a stream that has as many elements as the domain, in any shape.
    fn dense_input(&mut self, plan: &mut Plan, operand: &Operand, domain: Axes) -> Result<Arg> {
        match operand {
            Operand::Read(snapshot) if !snapshot.is_whole() || snapshot.shape.axes != domain => {
                Ok(Arg::Region(self.whole(snapshot)?.reshaped(domain)))
            }
            _ => self.reading(plan, operand, Kind::Input),
        }
    }
}
