//! Ways to go through the IR.

use super::{Atomic, AtomicPlace, Update, Value, Var, device, lanes};
use super::{Block, Const, Counter, Expr, Function, ParamId, Part, Stmt, Subscript, Turns};

/// Calls `visit` on every statement, a block's owner before its contents.
pub fn walk<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        for inner in stmt.blocks() {
            walk(inner, visit);
        }
    }
}

// The operands are listed once, for shared and for mutable references.
macro_rules! operands {
    ($name:ident $(, $mutable:tt)?) => {
        impl Part {
            fn $name(&$($mutable)? self, visit: &mut dyn FnMut(&$($mutable)? Value)) {
                if let Part { subscript: Some(Subscript { index, .. }), .. } = self {
                    visit(index);
                }
            }
        }

        impl Update {
            fn $name(&$($mutable)? self, visit: &mut dyn FnMut(&$($mutable)? Value)) {
                if let Update::ExchangeIf(expected) = self {
                    visit(expected);
                }
            }
        }

        impl Atomic {
            fn $name(&$($mutable)? self, visit: &mut dyn FnMut(&$($mutable)? Value)) {
                let Atomic { place, update, operand, .. } = self;
                match place {
                    AtomicPlace::Element { part, index, .. } => {
                        part.$name(visit);
                        index.into_iter().for_each(&mut *visit);
                    }
                    AtomicPlace::Item(_, index) => visit(index),
                }
                update.$name(visit);
                visit(operand);
            }
        }

        impl Expr {
            fn $name(&$($mutable)? self, visit: &mut dyn FnMut(&$($mutable)? Value)) {
                use {device::Read::*, lanes::Read::*};
                match self {
                    Expr::Op(_, values) => values.into_iter().for_each(visit),
                    Expr::Lanes(Locate(_, index)) => index.into_iter().for_each(visit),
                    Expr::Element { part, index, .. } | Expr::Lanes(Neighbours(_, part, index)) => {
                        part.$name(visit);
                        index.into_iter().for_each(visit);
                    }
                    Expr::Lanes(Located(_, part, places)) => {
                        part.$name(visit);
                        visit(places);
                    }
                    Expr::Lanes(Walk(_, index, end)) => index.into_iter().chain([end]).for_each(visit),
                    Expr::Lanes(Walked(_, a, b) | Lesser(a, b) | Greater(a, b)) => {
                        [a, b].into_iter().for_each(visit)
                    }
                    Expr::Param(_, part) => part.$name(visit),
                    Expr::Item(_, value)
                    | Expr::Device(Quad(_, value))
                    | Expr::Device(Load(_, value) | Lane(value, _) | Split(value, _))
                    | Expr::Lanes(Splat(value) | Counting(value) | Any(value)) => visit(value),
                    Expr::Device(Texel(_, values)) => values.into_iter().for_each(visit),
                    Expr::Device(Join(values)) => values.into_iter().for_each(visit),
                    Expr::Lanes(Below(_, inner) | Each(inner)) => inner.$name(visit),
                    Expr::Const(_) | Expr::Get(_) | Expr::Position(..) | Expr::Argument(_) => {}
                    Expr::Device(Builtin(_) | Uniform(_)) | Expr::Lanes(Fresh) => {}
                }
            }
        }

        impl Stmt {
            fn $name(&$($mutable)? self, visit: &mut dyn FnMut(&$($mutable)? Value)) {
                use device::Write::*;
                match self {
                    Stmt::Let(_, expr) => expr.$name(visit),
                    Stmt::Set(_, value)
                    | Stmt::If(value, ..)
                    | Stmt::Discard(value) => visit(value),
                    Stmt::SetItem(_, first, second)
                    | Stmt::Loop(Turns::Counted(Counter { from: first, to: second, .. }), _) => {
                        [first, second].into_iter().for_each(visit)
                    }
                    Stmt::Atomic(atomic) => atomic.$name(visit),
                    Stmt::Device(Atomic(device::Atomic { index, operand, update, .. })) => {
                        update.$name(visit);
                        [index, operand].into_iter().for_each(visit)
                    }
                    Stmt::Scatter { index, parts, .. } => {
                        index.into_iter().for_each(&mut *visit);
                        for (part, value) in parts {
                            part.$name(visit);
                            visit(value);
                        }
                    }
                    Stmt::Push(_, values, _)
                    | Stmt::Output(_, values)
                    | Stmt::Call { arguments: values, .. }
                    | Stmt::Return(values)
                    | Stmt::Lanes(lanes::Write::Store(_, values, _) | lanes::Write::Prefetch(_, values))
                    | Stmt::Device(Colour(_, values)) => values.into_iter().for_each(visit),
                    Stmt::Device(Store(_, index, words)) => {
                        [index].into_iter().chain(words).for_each(visit)
                    }
                    Stmt::Device(Quad(_, index, items)) => {
                        [index].into_iter().chain(items).for_each(visit)
                    }
                    Stmt::Device(Merge(_, values)) => values.into_iter().for_each(visit),
                    Stmt::Lanes(lanes::Write::Each { mask, write, .. }) => {
                        mask.into_iter().for_each(&mut *visit);
                        write.$name(visit);
                    }
                    Stmt::Loop(Turns::Unknown | Turns::Finite, _) => {}
                    Stmt::Clear(_) | Stmt::Break | Stmt::Sync | Stmt::Device(Kill) => {}
                }
            }
        }
    };
}

operands!(operands);
operands!(operands_mut, mut);

impl Expr {
    /// Calls `visit` on each value that it uses.
    pub fn each_operand(&self, mut visit: impl FnMut(Value)) {
        self.operands(&mut |value| visit(*value));
    }

    /// A copy that uses other values.
    pub fn map_operands(&self, mut map: impl FnMut(Value) -> Value) -> Expr {
        let mut copy = self.clone();
        copy.operands_mut(&mut |value| *value = map(*value));
        copy
    }
}

impl Stmt {
    /// Calls `visit` on each value that it uses, apart from those in its blocks.
    pub fn each_operand(&self, mut visit: impl FnMut(Value)) {
        self.operands(&mut |value| visit(*value));
    }

    /// The statement with other values. Its blocks, if it has any, are left unchanged.
    pub fn with_operands(mut self, mut map: impl FnMut(Value) -> Value) -> Stmt {
        self.operands_mut(&mut |value| *value = map(*value));
        self
    }

    /// The blocks directly inside it.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let blocks = match self {
            Stmt::If(_, then, otherwise) => [Some(then), Some(otherwise)],
            Stmt::Loop(_, body) => [Some(body), None],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }

    /// A copy with other blocks.
    pub fn map_blocks(&self, mut map: impl FnMut(&Block) -> Block) -> Stmt {
        match self {
            Stmt::If(condition, then, otherwise) => Stmt::If(*condition, map(then), map(otherwise)),
            Stmt::Loop(turns, body) => Stmt::Loop(*turns, map(body)),
            other => other.clone(),
        }
    }

    /// The variables that it assigns, apart from those in its blocks.
    pub fn assigned(&self) -> &[Var] {
        match self {
            Stmt::Set(var, _) | Stmt::Loop(Turns::Counted(Counter { var, .. }), _) => {
                std::slice::from_ref(var)
            }
            Stmt::Call { results, .. } => results,
            Stmt::Atomic(atomic) => std::slice::from_ref(&atomic.result),
            Stmt::Device(device::Write::Atomic(atomic)) => atomic.result.as_slice(),
            Stmt::Lanes(lanes::Write::Each { write, .. }) => write.assigned(),
            _ => &[],
        }
    }

    /// Whether it may leave the loop that it stands in.
    pub fn may_break(&self) -> bool {
        match self {
            Stmt::Break => true,
            Stmt::If(_, then, otherwise) => then.iter().chain(otherwise).any(Stmt::may_break),
            _ => false,
        }
    }
}

/// How many statements of a block, at every depth, pass a test.
pub fn count(block: &[Stmt], test: impl Fn(&Stmt) -> bool) -> usize {
    let mut count = 0;
    walk(block, &mut |stmt| count += usize::from(test(stmt)));
    count
}

/// How many statements a block has, at every depth.
pub fn size(block: &[Stmt]) -> usize {
    count(block, |_| true)
}

/// Calls `visit` on the variable of every assignment in a block, at every depth.
pub fn each_assigned(block: &[Stmt], mut visit: impl FnMut(Var)) {
    walk(block, &mut |stmt| stmt.assigned().iter().copied().for_each(&mut visit));
}

/// The values that a block defines, at every depth.
pub fn defined_in(block: &[Stmt]) -> rustc_hash::FxHashSet<Value> {
    let mut values = rustc_hash::FxHashSet::default();
    walk(block, &mut |stmt| {
        if let Stmt::Let(value, _) = stmt {
            values.insert(*value);
        }
    });
    values
}

/// The expression behind each value of a function.
pub struct Definitions<'f>(Vec<Option<&'f Expr>>);

impl<'f> Definitions<'f> {
    /// `None` for a value that the function does not define.
    pub fn get(&self, value: Value) -> Option<&'f Expr> {
        self.0.get(value.index()).copied().flatten()
    }

    /// The literal that a value is defined as.
    pub fn literal(&self, value: Value) -> Option<Const> {
        if let Expr::Const(constant) = self.get(value)? { Some(*constant) } else { None }
    }

    /// The operation that a value is defined as, with its operands.
    pub fn op(&self, value: Value) -> Option<(super::Op, &'f [Value])> {
        if let Expr::Op(op, operands) = self.get(value)? { Some((*op, operands)) } else { None }
    }
}

impl Function {
    /// Whether any statement, at any depth, passes the test.
    pub fn any(&self, mut test: impl FnMut(&Stmt) -> bool) -> bool {
        let mut found = false;
        walk(&self.body, &mut |stmt| found = found || test(stmt));
        found
    }

    /// Whether it has a loop.
    pub fn has_loop(&self) -> bool {
        self.any(|stmt| matches!(stmt, Stmt::Loop(..)))
    }

    /// The scatter arrays that it writes.
    pub fn scattered(&self) -> Vec<ParamId> {
        let mut params = Vec::new();
        walk(&self.body, &mut |stmt| match stmt {
            Stmt::Scatter { param, .. } => params.push(*param),
            Stmt::Atomic(it) if let AtomicPlace::Element { param, .. } = it.place => {
                params.push(param)
            }
            _ => {}
        });
        params.sort();
        params.dedup();
        params
    }

    /// How often each value is used, indexed by [`Value`].
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.values.len()];
        walk(&self.body, &mut |stmt| stmt.each_operand(|value| counts[value.index()] += 1));
        counts
    }

    /// The expression behind each value.
    pub fn definitions(&self) -> Definitions<'_> {
        let mut definitions = vec![None; self.values.len()];
        walk(&self.body, &mut |stmt| {
            if let Stmt::Let(value, expr) = stmt {
                definitions[value.index()] = Some(expr);
            }
        });
        Definitions(definitions)
    }
}
