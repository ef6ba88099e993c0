//! Where the leaves of a variable, parameter or table are kept, and how to read and write them.

use std::rc::Rc;

use brook_kernel::ir::{
    Array, AtomicPlace, Const, Expr, Op, ParamId, Part, Space, Stmt, Subscript, Ty, Value, Var,
};

use super::code::Code;
use super::leaves;
use crate::check::types::{Type, Types};

/// A member array this short is kept in variables, so that a small struct stays in registers.
const LONGEST_UNROLLED: usize = 8;

/// A tree in the shape of a type.
#[derive(Clone)]
enum Node {
    Var(Var),
    Value(Value),
    Const(Const),
    /// A leaf of a constant or an input.
    Param(ParamId, u32),
    /// A leaf of the element of a gather or scatter array that the position selects.
    Element(ParamId, u32),
    /// The item of an array that the offset selects.
    Item(Array),
    /// The lanes, members or items, one by one.
    Parts(Rc<[Node]>),
    /// Items that share one tree of `Item`s: an index moves the offset.
    Repeated(Rc<Node>),
    /// An axis of a gather or scatter array: an index joins the position.
    Axis(Rc<Node>),
    /// The one of these that a clamped index selects.
    Chosen(Value, Rc<[Node]>),
}

impl Node {
    /// Takes the same step in every alternative.
    fn descend(&self, step: &impl Fn(&Node) -> Node) -> Node {
        match self {
            Node::Chosen(index, options) => {
                Node::Chosen(*index, options.iter().map(|node| node.descend(step)).collect())
            }
            _ => step(self),
        }
    }

    /// One of the alternatives, which all have the same shape.
    fn sample(&self) -> &Node {
        if let Node::Chosen(_, options) = self { options[0].sample() } else { self }
    }

    fn first_leaf(&self) -> &Node {
        match self.sample() {
            Node::Parts(parts) => parts[0].first_leaf(),
            Node::Repeated(item) | Node::Axis(item) => item.first_leaf(),
            leaf => leaf,
        }
    }

    fn part(&self, nth: usize) -> Node {
        self.descend(&|node| match node {
            Node::Parts(parts) => parts[nth].clone(),
            Node::Repeated(item) | Node::Axis(item) => Node::clone(item),
            scalar => scalar.clone(),
        })
    }

    /// A tree without arrays, whose leaves come from `leaf` in order.
    fn unrolled(types: &Types, ty: &Type, leaf: &mut impl FnMut() -> Node) -> Node {
        if ty.scalar().is_some() {
            return leaf();
        }
        let parts = 0..leaves::part_count(types, ty);
        let part = |nth| Node::unrolled(types, &leaves::part_type(types, ty, nth), leaf);
        Node::Parts(parts.map(part).collect())
    }
}

/// A value's type, and where it is.
#[derive(Clone)]
pub struct Storage {
    pub ty: Type,
    node: Node,
    offset: Option<Value>,
    /// The indices into a gather or scatter array so far, `.x` first.
    position: Vec<Value>,
    /// Chooses an item of a parameter's array member. The node is then that of the first item.
    subscript: Option<Subscript>,
    /// Each index on the way that clamps, with the last that is in range.
    clamped: Vec<(Value, i32)>,
}

impl Storage {
    fn new(ty: &Type, node: Node) -> Self {
        Self {
            ty: ty.clone(),
            node,
            offset: None,
            position: Vec::new(),
            subscript: None,
            clamped: Vec::new(),
        }
    }

    /// Values that are computed already.
    pub fn of_values(types: &Types, ty: &Type, values: &[Value]) -> Self {
        Self::numbered(types, ty, |leaf| Node::Value(values[leaf as usize]))
    }

    /// A constant or an input.
    pub fn of_param(types: &Types, ty: &Type, param: ParamId) -> Self {
        Self::numbered(types, ty, |leaf| Node::Param(param, leaf))
    }

    /// A gather or scatter array.
    pub fn of_array_param(types: &Types, ty: &Type, param: ParamId) -> Self {
        let (axes, element) = leaves::axes(ty);
        let element = Self::numbered(types, element, |leaf| Node::Element(param, leaf)).node;
        Self::new(ty, (0..axes).fold(element, |inner, _| Node::Axis(Rc::new(inner))))
    }

    fn numbered(types: &Types, ty: &Type, leaf: impl Fn(u32) -> Node) -> Self {
        let mut count = 0;
        let node = Node::unrolled(types, ty, &mut || {
            count += 1;
            leaf(count - 1)
        });
        Self::new(ty, node)
    }

    /// A new variable, local or shared.
    pub fn variable(code: &mut Code, types: &Types, name: &str, ty: &Type, space: Space) -> Self {
        let is_array = space == Space::Shared || matches!(ty, Type::Array(..));
        let mut allocator = Allocator { code, types, source: Source::Fresh(space) };
        Self::new(ty, allocator.node(name, ty, &[0], is_array))
    }

    /// A constant whose leaves are known.
    pub fn constant(code: &mut Code, types: &Types, name: &str, ty: &Type, of: &[Const]) -> Self {
        let mut allocator = Allocator { code, types, source: Source::Known(of) };
        Self::new(ty, allocator.node(name, ty, &[0], matches!(ty, Type::Array(..))))
    }

    /// Whether this is a gather or scatter array that lacks an index.
    pub fn is_stream_array(&self) -> bool {
        matches!(self.node, Node::Axis(_))
    }

    /// The gather or scatter array that it is, if it has no index yet.
    pub fn whole_array(&self) -> Option<ParamId> {
        match self.node.first_leaf() {
            Node::Element(param, _) if self.position.is_empty() => Some(*param),
            _ => None,
        }
    }

    /// The gather or scatter array that it is, if it still lacks an index.
    pub fn stream_array(&self) -> Option<ParamId> {
        match self.node.first_leaf() {
            Node::Element(param, _) if self.is_stream_array() => Some(*param),
            _ => None,
        }
    }

    /// The indices into a gather or scatter array.
    pub fn position(&self) -> &[Value] {
        &self.position
    }

    /// Whether other elements can reach it.
    pub fn is_shared(&self, code: &Code) -> bool {
        match *self.node.first_leaf() {
            Node::Item(array) => code.function()[array].space == Space::Shared,
            ref node => matches!(node, Node::Element(..)),
        }
    }

    /// Each place that a shared scalar may be, and the condition under which it is. Out of range it is none.
    pub fn atomic_places(&self, code: &mut Code) -> Vec<(Option<Value>, AtomicPlace)> {
        let in_range = self.clamped.iter().fold(None, |so_far, &(index, last)| {
            let index = code.convert(index, Ty::U32);
            let is_in_range = code.le(index, last as u32);
            Some(both(code, so_far, is_in_range))
        });
        self.alternatives(code, &self.node, in_range)
    }

    fn alternatives(
        &self,
        code: &mut Code,
        node: &Node,
        condition: Option<Value>,
    ) -> Vec<(Option<Value>, AtomicPlace)> {
        let place = match *node {
            Node::Element(param, leaf) => AtomicPlace::Element {
                param,
                part: self.part_at(leaf),
                index: self.position.clone(),
            },
            Node::Item(array) => {
                AtomicPlace::Item(array, self.offset.unwrap_or_else(|| code.constant(0)))
            }
            Node::Chosen(index, ref options) => {
                let option = |(nth, option): (i32, &Node)| {
                    let is_it = code.eq(index, nth);
                    let condition = both(code, condition, is_it);
                    self.alternatives(code, option, Some(condition))
                };
                return (0..).zip(options.iter()).flat_map(option).collect();
            }
            _ => unreachable!("not a shared scalar"),
        };
        vec![(condition, place)]
    }

    /// Whether it is an array in memory, whose items need not be chosen among one by one.
    pub fn has_cheap_index(&self, types: &Types) -> bool {
        matches!(self.node.sample(), Node::Repeated(_)) || self.takes_subscript(types)
    }

    /// Whether it is a long array member of a parameter.
    fn takes_subscript(&self, types: &Types) -> bool {
        matches!(self.ty, Type::Array(..))
            && leaves::part_count(types, &self.ty) > LONGEST_UNROLLED
            && matches!(self.node.first_leaf(), Node::Param(..) | Node::Element(..))
            && self.subscript.is_none()
    }

    fn part_at(&self, leaf: u32) -> Part {
        Part { leaf, subscript: self.subscript }
    }

    /// A lane, member or item that is known now.
    pub fn part(&self, code: &mut Code, types: &Types, nth: usize) -> Self {
        if matches!(self.node.sample(), Node::Repeated(_)) {
            let index = code.literal(Const::from(nth as i32));
            return self.item(code, types, index);
        }
        self.with(leaves::part_type(types, &self.ty, nth), self.node.part(nth))
    }

    /// The lanes of a swizzle.
    pub fn lanes(&self, ty: Type, lanes: &[usize]) -> Self {
        let node = match lanes {
            [lane] => self.node.part(*lane),
            _ => Node::Parts(lanes.iter().map(|&lane| self.node.part(lane)).collect()),
        };
        self.with(ty, node)
    }

    fn with(&self, ty: Type, node: Node) -> Self {
        Self {
            ty,
            node,
            offset: self.offset,
            position: self.position.clone(),
            subscript: self.subscript,
            clamped: self.clamped.clone(),
        }
    }

    /// The lane or item at an `I32` index, which clamps.
    pub fn item(&self, code: &mut Code, types: &Types, index: Value) -> Self {
        let mut item = self.with(leaves::part_type(types, &self.ty, 0), self.node.part(0));
        let last = leaves::part_count(types, &self.ty).saturating_sub(1) as i32;
        let known = code.integer(index).map(|index| index.clamp(0, last.into()) as i32);
        let clamped = |code: &mut Code| match known {
            Some(index) => code.constant(index),
            None => {
                let last = code.constant(last);
                code.op(Op::ClampIndex, &[index, last])
            }
        };
        if !self.is_stream_array()
            && !code.integer(index).is_some_and(|index| (0..=last.into()).contains(&index))
        {
            item.clamped.push((index, last));
        }
        match (self.node.sample(), self.offset, known) {
            (Node::Axis(_), ..) => item.position.insert(0, index),
            // The IR clamps an index that is the whole offset.
            (Node::Repeated(_), None, _) if item.ty.lanes().is_some() => item.offset = Some(index),
            (Node::Repeated(_), None, _) => item.offset = Some(clamped(code)),
            (Node::Repeated(_), Some(outer), _) => {
                let (start, within) = (code.mul(outer, last + 1), clamped(code));
                item.offset = Some(code.add(start, within));
            }
            (_, _, Some(nth)) => item.node = self.node.part(nth as usize),
            _ if self.takes_subscript(types) => {
                let stride = leaves::count(types, &item.ty) as u32;
                item.subscript = Some(Subscript { index, stride, len: last as u32 + 1 });
            }
            _ => {
                let options = (0..=last as usize).map(|nth| self.node.part(nth));
                item.node = Node::Chosen(clamped(code), options.collect());
            }
        }
        item
    }

    /// The scalars that it is made of, in order.
    fn scalars(&self, code: &mut Code, types: &Types, found: &mut Vec<Storage>) {
        if self.ty.scalar().is_some() {
            return found.push(self.clone());
        }
        for nth in 0..leaves::part_count(types, &self.ty) {
            self.part(code, types, nth).scalars(code, types, found);
        }
    }

    /// Reads every leaf.
    pub fn load(&self, code: &mut Code, types: &Types) -> Vec<Value> {
        let mut scalars = Vec::new();
        self.scalars(code, types, &mut scalars);
        scalars.iter().map(|scalar| scalar.load_leaf(code, &scalar.node)).collect()
    }

    fn load_leaf(&self, code: &mut Code, node: &Node) -> Value {
        let ty = self.ty.scalar().map_or(Ty::BOOL, leaves::computed);
        match *node {
            Node::Var(var) => code.get(var),
            Node::Value(value) => value,
            Node::Const(constant) => code.literal(constant),
            Node::Param(param, leaf) => code.define(ty, Expr::Param(param, self.part_at(leaf))),
            Node::Element(param, leaf) => code.define(
                ty,
                Expr::Element { param, part: self.part_at(leaf), index: self.position.clone() },
            ),
            Node::Item(array) => {
                let offset = self.offset.unwrap_or_else(|| code.constant(0));
                code.item(array, offset)
            }
            Node::Chosen(index, ref options) => {
                let options: Vec<_> = options.iter().map(|it| self.load_leaf(code, it)).collect();
                code.choose(index, &options)
            }
            Node::Parts(_) | Node::Repeated(_) | Node::Axis(_) => unreachable!("not a scalar"),
        }
    }

    /// Writes every leaf. The storage must be writable.
    pub fn store(&self, code: &mut Code, types: &Types, values: &[Value]) {
        let mut scalars = Vec::new();
        self.scalars(code, types, &mut scalars);
        // The leaves of one element go in one write, so that a vector is stored whole.
        let as_element = |(scalar, &value): (&Storage, &Value)| match scalar.node {
            Node::Element(_, leaf) => Some((scalar.part_at(leaf), value)),
            _ => None,
        };
        let element = scalars.iter().zip(values).map(as_element).collect();
        match (scalars.first().map(|scalar| &scalar.node), element) {
            (Some(&Node::Element(param, _)), Some(leaves)) => self.scatter(code, param, leaves),
            _ => {
                for (scalar, &value) in scalars.iter().zip(values) {
                    scalar.store_leaf(code, &scalar.node, value);
                }
            }
        }
    }

    fn scatter(&self, code: &mut Code, param: ParamId, mut parts: Vec<(Part, Value)>) {
        parts.sort_unstable_by_key(|(part, _)| part.leaf);
        let location = code.location;
        code.push(Stmt::Scatter { param, index: self.position.clone(), parts, location });
    }

    fn store_leaf(&self, code: &mut Code, node: &Node, value: Value) {
        match *node {
            Node::Var(var) => code.set(var, value),
            Node::Element(param, leaf) => {
                self.scatter(code, param, vec![(self.part_at(leaf), value)])
            }
            Node::Item(array) => {
                let offset = self.offset.unwrap_or_else(|| code.constant(0));
                code.push(Stmt::SetItem(array, offset, value));
            }
            Node::Chosen(index, ref options) => {
                for (nth, option) in (0i32..).zip(options.iter()) {
                    let is_it = code.eq(index, nth);
                    code.open();
                    self.store_leaf(code, option, value);
                    let write = code.close();
                    code.push(Stmt::If(is_it, write, Vec::new()));
                }
            }
            _ => unreachable!("not a writable scalar"),
        }
    }

    /// Zeroes a whole local variable.
    pub fn clear(&self, code: &mut Code) {
        clear(code, &self.node);
    }
}

fn both(code: &mut Code, first: Option<Value>, second: Value) -> Value {
    first.map_or(second, |first| code.and(first, second))
}

fn clear(code: &mut Code, node: &Node) {
    match node {
        Node::Var(var) => {
            let zero = Const::of(code.function()[*var].ty, 0.0);
            code.set(*var, zero);
        }
        Node::Item(array) => code.push(Stmt::Clear(*array)),
        Node::Parts(parts) => parts.iter().for_each(|part| clear(code, part)),
        Node::Repeated(item) => clear(code, item),
        _ => {}
    }
}

enum Source<'a> {
    Fresh(Space),
    Known(&'a [Const]),
}

/// Makes the variables and arrays of one declaration. An array of structs is an array for each leaf.
struct Allocator<'a> {
    code: &'a mut Code,
    types: &'a Types,
    source: Source<'a>,
}

impl Allocator<'_> {
    /// `starts` has the number of the first leaf of each repetition of this part.
    fn node(&mut self, name: &str, ty: &Type, starts: &[usize], is_array: bool) -> Node {
        if let Type::Scalar(scalar) = ty {
            return self.leaf(name, leaves::computed(*scalar), starts, is_array);
        }
        let count = leaves::part_count(self.types, ty);
        if let Type::Array(item, _) = ty
            && (is_array || count > LONGEST_UNROLLED)
        {
            let stride = leaves::count(self.types, item);
            let repeat = |&start: &usize| (0..count).map(move |nth| start + nth * stride);
            let starts: Vec<_> = starts.iter().flat_map(repeat).collect();
            return Node::Repeated(Rc::new(self.node(name, item, &starts, true)));
        }
        let mut starts = starts.to_vec();
        let parts = (0..count).map(|nth| {
            let part = leaves::part_type(self.types, ty, nth);
            let name = leaves::part_name(self.types, ty, nth, name);
            let node = self.node(&name, &part, &starts, is_array);
            let size = leaves::count(self.types, &part);
            starts.iter_mut().for_each(|start| *start += size);
            node
        });
        Node::Parts(parts.collect())
    }

    fn leaf(&mut self, name: &str, ty: Ty, starts: &[usize], is_array: bool) -> Node {
        let space = match &self.source {
            Source::Fresh(_) if !is_array => return Node::Var(self.code.var(name, ty)),
            Source::Known(leaves) if !is_array => return Node::Const(leaves[starts[0]]),
            Source::Fresh(space) => space.clone(),
            Source::Known(leaves) => Space::Table(starts.iter().map(|&at| leaves[at]).collect()),
        };
        Node::Item(self.code.array(name, ty, starts.len() as u32, space))
    }
}
