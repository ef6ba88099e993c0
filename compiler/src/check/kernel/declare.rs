//! Local variables and their initialisers.

use std::collections::HashMap;
use std::iter::Peekable;
use std::rc::Rc;

use brook_kernel::ir::{Block, Const, Expr, Space, Stmt, Value};

use super::access::Place;
use super::convert::Conversion;
use super::lowering::{Local, Lowering, Role, Typed};
use super::storage::Storage;
use super::{leaves, limits};
use crate::check::constant::Constant;
use crate::check::types::{Length, Type};
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::source::Span;
use crate::syntax::{
    self, Declaration, Designator, Ident, InitDeclarator, Initializer, ListItem, Specifiers,
    TypeName,
};

/// What an initialiser says: values, each with the lanes, members and items that lead to its place.
type Contents = Vec<(Vec<usize>, Typed)>;

/// The items between one pair of braces, with the next one's value once it has been looked at.
struct Items<'i> {
    rest: Peekable<std::slice::Iter<'i, ListItem>>,
    value: Option<Typed>,
}

/// The values of a block, if it does nothing but compute with literals.
fn fold_literals(block: &Block) -> Option<HashMap<Value, Const>> {
    block.iter().try_fold(HashMap::new(), |mut known, stmt| {
        match stmt {
            Stmt::Let(value, Expr::Const(constant)) => known.insert(*value, *constant),
            Stmt::Let(value, Expr::Op(op, operands)) => {
                let operands: Vec<_> =
                    operands.iter().map(|it| known.get(it).copied()).collect::<Option<_>>()?;
                known.insert(*value, Const::apply(*op, &operands))
            }
            _ => return None,
        };
        Some(known)
    })
}

impl Lowering<'_, '_> {
    pub fn declaration(&mut self, declaration: &Declaration) {
        let specifiers = &declaration.specifiers;
        if specifiers.storage == Some(syntax::Storage::Typedef) {
            return self.typedef(declaration);
        }
        let base = self.checker.base_type(specifiers).outside_host();
        for item in &declaration.declarators {
            let Some(name) = &item.declarator.name else { continue };
            let ty = self.checker.declarator(base.clone(), &item.declarator);
            let ty = self.check_specifiers(specifiers, name, item).and(Some(ty));
            let role = match (specifiers.is_const, specifiers.is_shared) {
                (true, _) => Role::ReadOnly,
                (_, true) => Role::Shared,
                _ => Role::Variable,
            };
            let defined =
                ty.and_then(|ty| self.define(specifiers, name, ty, item.initializer.as_ref()));
            let (storage, value) =
                defined.map_or((None, None), |(storage, value)| (Some(storage), value));
            self.declare(Local::new(&name.name, name.span, role, storage), value);
        }
    }

    fn check_specifiers(
        &mut self,
        words: &Specifiers,
        name: &Ident,
        item: &InitDeclarator,
    ) -> Option<()> {
        let is_parameter = words.is_out || words.is_reduce || words.is_iter || words.vout.is_some();
        let (title, hint) = match words.storage {
            Some(syntax::Storage::Static) if !words.is_const => (
                "a kernel has no `static` variables",
                "elements run independently: combine them with a reduce function, or keep state in a stream",
            ),
            Some(syntax::Storage::Extern) => {
                ("a kernel has no `extern` declarations", "pass the value as a parameter")
            }
            _ if words.is_precise => (
                "`precise` belongs before a kernel, not before a variable",
                "move the computation into a sub-kernel that is `precise`",
            ),
            _ if is_parameter => (
                "`out`, `vout`, `iter` and `reduce` belong on parameters",
                "move this to the parameter list, or make it a plain variable",
            ),
            _ if words.is_shared && item.initializer.is_some() => (
                "a `shared` variable has no initialiser",
                "assign it, and call `syncGroup()` before it is read",
            ),
            _ if words.is_shared => return self.require_group("shared", words.span),
            _ => return Some(()),
        };
        let span = words.span.to(name.span);
        self.fail(Diagnostic::new(codes::KERNEL_STORAGE, span, title).hint(hint))
    }

    /// Makes a variable, and gives its value too if it is a constant scalar.
    fn define(
        &mut self,
        words: &Specifiers,
        name: &Ident,
        mut ty: Type,
        initializer: Option<&Initializer>,
    ) -> Option<(Storage, Option<Const>)> {
        let Some(initializer) = initializer else {
            self.admit(&ty, name.span)?;
            let space = if words.is_shared { Space::Shared } else { Space::Local };
            let storage =
                Storage::variable(&mut self.code, &self.checker.types, &name.name, &ty, space);
            if !words.is_shared {
                storage.clear(&mut self.code);
            }
            return Some((storage, None));
        };
        if let (Initializer::Expr(expr), Type::Record(_)) = (initializer, &ty)
            && self.is_long(&ty)
            && !words.is_const
        {
            self.admit(&ty, name.span)?;
            let (source, storage) = (self.place(expr)?, self.variable(&name.name, &ty));
            self.copy(&source, &Place::unnamed(storage.clone(), name.span), Conversion::Implicit)?;
            return Some((storage, None));
        }
        let (block, contents) = self.block(|this| this.contents(&mut ty, initializer, name.span));
        let contents = contents?;
        if words.is_const
            && let Some(leaves) = self.constant_leaves(&ty, &block, &contents)
        {
            let storage =
                Storage::constant(&mut self.code, &self.checker.types, &name.name, &ty, &leaves);
            return Some((storage, ty.scalar().map(|_| leaves[0])));
        }
        self.code.splice(block);
        Some((self.filled(&name.name, &ty, &contents), None))
    }

    /// `(T){a, b}`.
    pub fn compound_literal(
        &mut self,
        written: &TypeName,
        items: &[ListItem],
        span: Span,
    ) -> Option<Typed> {
        let ty = self.written_type(written)?;
        self.admit(&ty, written.span)?;
        let mut contents = Contents::new();
        self.braces(&ty, &[], items, &mut contents)?;
        let storage = self.filled("literal", &ty, &contents);
        Some(self.load(&storage, span))
    }

    /// A new variable with these contents, and zero elsewhere.
    fn filled(&mut self, name: &str, ty: &Type, contents: &Contents) -> Storage {
        let storage = self.variable(name, ty);
        if !matches!(&contents[..], [(path, _)] if path.is_empty()) {
            storage.clear(&mut self.code);
        }
        for (path, value) in contents {
            let part = path.iter().fold(storage.clone(), |whole, &nth| self.part(&whole, nth));
            self.store(&part, &value.leaves);
        }
        storage
    }

    /// Every leaf of a variable, if `block` computes its contents from literals alone.
    fn constant_leaves(&self, ty: &Type, block: &Block, contents: &Contents) -> Option<Vec<Const>> {
        let types = &self.checker.types;
        let literals = fold_literals(block)?;
        let mut constants = leaves::constants(types, ty, &Constant::Zero);
        for (path, value) in contents {
            let start = leaves::first_leaf(types, ty, path);
            for (constant, &leaf) in constants[start..].iter_mut().zip(&value.leaves) {
                *constant = *literals.get(&leaf)?;
            }
        }
        Some(constants)
    }

    /// Evaluates an initialiser. An array without a length gets one.
    fn contents(
        &mut self,
        ty: &mut Type,
        initializer: &Initializer,
        span: Span,
    ) -> Option<Contents> {
        let mut contents = Contents::new();
        if let (Type::Array(item, Length::Unknown), Initializer::List(items, _)) =
            (&*ty, initializer)
        {
            self.admit(item, span)?;
            let longest = Type::Array(Rc::clone(item), Length::Fixed(limits::ARRAY_LEAVES as u64));
            self.braces(&longest, &[], items, &mut contents)?;
            let length = contents.iter().map(|(path, _)| path[0] + 1).max().unwrap_or(0);
            *ty = Type::Array(Rc::clone(item), Length::Fixed(length as u64));
            return self.admit(ty, span).and(Some(contents));
        }
        self.admit(ty, span)?;
        let value = match initializer {
            Initializer::List(items, _) => {
                return self.braces(ty, &[], items, &mut contents).and(Some(contents));
            }
            Initializer::Construct(arguments, span) => {
                let arguments = self.exprs(arguments)?;
                self.construct(ty, arguments, *span)?
            }
            Initializer::Expr(expr) => {
                let value = self.expr(expr)?;
                self.convert(value, ty, Conversion::Implicit)?
            }
        };
        Some(vec![(Vec::new(), value)])
    }

    /// Reads one pair of braces, which stand for the part at `path`.
    fn braces(
        &mut self,
        ty: &Type,
        path: &[usize],
        items: &[ListItem],
        contents: &mut Contents,
    ) -> Option<()> {
        let mut items = Items { rest: items.iter().peekable(), value: None };
        if ty.scalar().is_some() {
            self.fill(ty, path, &mut items, contents)?;
        } else {
            self.fill_from(ty, path, 0, &mut items, contents)?;
        }
        while let Some(&item) = items.rest.peek() {
            if item.designators.is_empty() {
                let title = format!("too many values for `{}`", self.type_name(ty));
                return self.fail(Diagnostic::new(
                    codes::KERNEL_INITIALISER,
                    item.value.span(),
                    title,
                ));
            }
            self.designated(ty, path, &item.designators, &mut items, contents)?;
        }
        Some(())
    }

    /// Fills the part that `designators` name from the next item, and those after it from the rest.
    fn designated(
        &mut self,
        ty: &Type,
        path: &[usize],
        designators: &[Designator],
        items: &mut Items,
        contents: &mut Contents,
    ) -> Option<()> {
        let Some((first, deeper)) = designators.split_first() else {
            return self.fill(ty, path, items, contents);
        };
        let nth = self.designator(ty, first)?;
        let part = leaves::part_type(&self.checker.types, ty, nth);
        self.designated(&part, &[path, &[nth]].concat(), deeper, items, contents)?;
        self.fill_from(ty, path, nth + 1, items, contents)
    }

    fn designator(&mut self, ty: &Type, designator: &Designator) -> Option<usize> {
        let (nth, span) = match (designator, ty) {
            (Designator::Index(index), Type::Array(..)) => {
                (usize::try_from(self.constant_integer(index)?).ok(), index.span)
            }
            (Designator::Member(name), Type::Record(id)) => {
                let fields = &self.checker.types.record(*id).fields;
                (fields.iter().position(|field| field.name == name.name), name.span)
            }
            (Designator::Member(name), Type::Vector(..)) => {
                (leaves::LANES.iter().position(|lane| name.name == lane.to_string()), name.span)
            }
            (Designator::Member(name), _) => (None, name.span),
            (Designator::Index(index), _) => (None, index.span),
            (Designator::Range(first, last), _) => {
                return self.host_extension("a range of elements", first.span.to(last.span));
            }
        };
        nth.filter(|&nth| nth < leaves::part_count(&self.checker.types, ty)).or_else(|| {
            let title = format!("`{}` has no such part", self.type_name(ty));
            self.fail(Diagnostic::new(codes::KERNEL_INITIALISER, span, title))
        })
    }

    /// Fills parts from `first` on, until the items end or one has a designator.
    fn fill_from(
        &mut self,
        ty: &Type,
        path: &[usize],
        first: usize,
        items: &mut Items,
        contents: &mut Contents,
    ) -> Option<()> {
        let count = leaves::part_count(&self.checker.types, ty);
        let mut nth = first;
        while nth < count
            && items
                .rest
                .peek()
                .is_some_and(|it| it.designators.is_empty() || items.value.is_some())
        {
            // Vectors in a vector's braces give it all their lanes, as in a constructor.
            if let Type::Vector(lane, _) = ty
                && let Some(Type::Vector(_, width)) = self.next_type(items)?
                && nth + usize::from(width) <= count
            {
                let value = self.take(items, &Type::Vector(*lane, width))?;
                for leaf in value.leaves {
                    contents.push((
                        [path, &[nth]].concat(),
                        Typed::of_lanes(*lane, vec![leaf], value.span),
                    ));
                    nth += 1;
                }
                continue;
            }
            let part = leaves::part_type(&self.checker.types, ty, nth);
            self.fill(&part, &[path, &[nth]].concat(), items, contents)?;
            nth += 1;
        }
        Some(())
    }

    /// Fills one part from the next item or, where its braces are left out, from several.
    fn fill(
        &mut self,
        ty: &Type,
        path: &[usize],
        items: &mut Items,
        contents: &mut Contents,
    ) -> Option<()> {
        let Some(next) = self.next_type(items)? else {
            return match items.rest.next().map(|item| &item.value) {
                Some(Initializer::List(inner, _)) => self.braces(ty, path, inner, contents),
                _ => Some(()),
            };
        };
        let is_whole = match ty {
            Type::Vector(..) => matches!(next, Type::Vector(..)),
            _ => ty.scalar().is_some() || next == *ty,
        };
        if !is_whole {
            return self.fill_from(ty, path, 0, items, contents);
        }
        contents.push((path.to_vec(), self.take(items, ty)?));
        Some(())
    }

    /// The type of the next item, if it is an expression, which is evaluated once.
    fn next_type(&mut self, items: &mut Items) -> Option<Option<Type>> {
        if let (None, Some(ListItem { value: Initializer::Expr(expr), .. })) =
            (&items.value, items.rest.peek())
        {
            items.value = Some(self.expr(expr)?);
        }
        Some(items.value.as_ref().map(|value| value.ty.clone()))
    }

    fn take(&mut self, items: &mut Items, ty: &Type) -> Option<Typed> {
        items.rest.next();
        self.convert(items.value.take()?, ty, Conversion::Implicit)
    }
}
