//! Names, members, swizzles and indices: the expressions that say where a value is.

use brook_kernel::ir::{Const, Frame};

use super::intrinsics;
use super::leaves::{self, LANES};
use super::lowering::{Local, Lowering, Role, Typed};
use super::outside::Meaning;
use super::storage::Storage;
use crate::check::suggest;
use crate::check::types::{Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::host, codes::kernel as codes, codes::lint};
use crate::source::Span;
use crate::syntax::{Expr, ExprKind, Ident};

/// Where a value is, and whose it is.
#[derive(Clone)]
pub struct Place {
    pub storage: Storage,
    /// The local that it is part of; `None` for a computed value.
    pub local: Option<usize>,
    /// A swizzle on the way to it that names a lane twice.
    repeating: Option<Ident>,
    pub span: Span,
}

impl Place {
    /// A new variable, which no name stands for yet.
    pub fn unnamed(storage: Storage, span: Span) -> Place {
        Place { storage, local: None, repeating: None, span }
    }
}

impl Lowering<'_, '_> {
    /// Finds where any expression's value is, without reading a variable that it names.
    pub fn place(&mut self, expr: &Expr) -> Option<Place> {
        let place = match &expr.kind {
            ExprKind::Name(name) | ExprKind::Instance(name, _) => self.named(name),
            ExprKind::Member { is_arrow: true, .. } => self.pointer(expr.span),
            ExprKind::Member { base, member, .. } => {
                let base = self.place(base)?;
                self.member(base, member)
            }
            ExprKind::Index { base, index } => {
                let (base, index) = (self.place(base), self.expr(index));
                self.locate(expr.span);
                self.indexed(base?, index?)
            }
            _ => {
                let value = self.expr(expr)?;
                Some(self.temporary(value))
            }
        };
        Some(Place { span: expr.span, ..place? })
    }

    pub fn temporary(&self, value: Typed) -> Place {
        let storage = Storage::of_values(&self.checker.types, &value.ty, &value.leaves);
        Place { storage, local: None, repeating: None, span: value.span }
    }

    /// Reads a place, which must not be a whole array.
    pub fn read(&mut self, place: &Place) -> Option<Typed> {
        self.warn_if_blank(place);
        self.read_for_copy(place)
    }

    /// As [`Self::read`], where the value may be of no use.
    pub fn read_for_copy(&mut self, place: &Place) -> Option<Typed> {
        self.require_element(place)?;
        Some(self.load(&place.storage, place.span))
    }

    /// A sum in a loop may well be meant to start from zero. Anything else has likely lost an input.
    fn warn_if_blank(&mut self, place: &Place) {
        let Some(local) = place.local.map(|index| &mut self.locals[index]) else { return };
        if std::mem::take(&mut local.is_blank) && !self.activation.is_in_loop() {
            let title = format!("the output `{}` is read before it is assigned", local.name);
            let warning = Diagnostic::new(lint::BLANK_OUTPUT, place.span, title)
                .label("this is zero, whatever the stream held")
                .also(local.span, "declared here")
                .hint("to start from the stream's value, write `inout` in place of `out`");
            self.warn_of_launch(warning);
        }
    }

    pub fn require_element(&mut self, place: &Place) -> Option<()> {
        let (axes, _) = leaves::axes(&place.storage.ty);
        if axes == 0 {
            return Some(());
        }
        let text = self.checker.sources.snippet(place.span).to_owned();
        let indices: String =
            LANES[..axes.min(4)].iter().rev().map(|it| format!("[{it}]")).collect();
        let mut hint = format!("choose an element, as in `{text}{indices}`");
        if place.storage.is_stream_array() {
            hint += "; a parameter declared with `<>` is the current element, and needs no index";
        }
        let title = format!("`{text}` is an array, not a value");
        self.fail(Diagnostic::new(codes::KERNEL_INDEX, place.span, title).hint(hint))
    }

    /// Checks that a place may be assigned, and notes that it is.
    pub fn require_writable(&mut self, place: &Place) -> Option<()> {
        let Some(index) = place.local else {
            let error =
                Diagnostic::new(codes::KERNEL_READ_ONLY, place.span, "this cannot be assigned")
                    .label("a computed value, not a variable");
            return self.fail(error);
        };
        let Local { name, span, role, written_at, .. } = &mut self.locals[index];
        if !matches!(role, Role::Pushed(_)) {
            written_at.get_or_insert(place.span);
        }
        let copy = "copy it to a local variable and change that";
        let refusal = match role {
            Role::ReadOnly => Some(("is `const`", format!("remove `const`, or {copy}"))),
            Role::Constant => {
                Some(("is a constant parameter", format!("{copy}; a result needs `out` and `<>`")))
            }
            Role::Input => Some((
                "is an input stream",
                format!("to make it an output, put `out` before its type; or {copy}"),
            )),
            Role::Gather => {
                Some(("is a gather array", "to write to it, put `out` before its type".to_owned()))
            }
            _ => None,
        };
        if let Some((what, hint)) = refusal {
            let title = format!("`{name}` {what}, and cannot be assigned");
            let error = Diagnostic::new(codes::KERNEL_READ_ONLY, place.span, title);
            let error = error.also(*span, "declared here").hint(hint);
            return self.fail(error);
        }
        if let Some(mask) = &place.repeating {
            let title = format!("the write mask `.{}` names a lane twice", mask.name);
            let error = Diagnostic::new(codes::REPEATED_LANE, mask.span, title);
            return self.fail(error.note("a lane cannot take two values at once"));
        }
        Some(())
    }

    /// Finds a place that is about to be assigned.
    pub fn target(&mut self, expr: &Expr) -> Option<Place> {
        let place = self.place(expr)?;
        self.require_writable(&place)?;
        self.require_element(&place)?;
        Some(place)
    }

    /// Assigns a place that is writable a value of its type.
    pub fn write(&mut self, place: &Place, value: &Typed) {
        self.write_with(place, |this| this.store(&place.storage, &value.leaves));
    }

    /// Has `store` write to a place, unless others would see it and the element was discarded.
    pub fn write_with(&mut self, place: &Place, store: impl FnOnce(&mut Self)) {
        let local = place.local.map(|index| &mut self.locals[index]);
        let role = local.map(|local| {
            local.is_blank = false;
            local.role
        });
        if matches!(role, Some(Role::Scatter | Role::Shared)) {
            self.effect(store)
        } else {
            store(self)
        }
    }

    /// What `indexof` of a place counts in, if it is part of a stream's element.
    pub fn frame_of(&self, place: &Place) -> Option<Frame> {
        self.locals[place.local?].frame
    }

    fn named(&mut self, name: &Ident) -> Option<Place> {
        let Ident { name: text, span } = name;
        let constant = match self.resolve(name) {
            Some(Meaning::Local(index)) => return self.local_place(index, *span),
            Some(Meaning::Global(id)) => {
                let index = self.global(id, name)?;
                return self.local_place(index, *span);
            }
            Some(Meaning::Number(value)) => value,
            None if text == "true" || text == "false" => Const::from(text == "true"),
            None if intrinsics::find(text).is_none() => return self.unknown_name(name),
            Some(Meaning::Type) => {
                let title = format!("`{text}` is a type, not a value");
                return self.fail(Diagnostic::new(codes::KERNEL_TYPE_MISMATCH, *span, title));
            }
            _ => {
                let title = format!("`{text}` is a function, not a value");
                let error = Diagnostic::new(codes::KERNEL_TYPE_MISMATCH, *span, title);
                return self.fail(error.hint(format!("call it, as in `{text}(...)`")));
            }
        };
        let value = self.code.literal(constant);
        Some(self.temporary(Typed::of_lanes(leaves::scalar_of(constant.ty()), vec![value], *span)))
    }

    fn local_place(&mut self, index: usize, span: Span) -> Option<Place> {
        self.locals[index].is_used = true;
        let storage = self.locals[index].storage.clone().or_else(|| self.give_up())?;
        Some(Place { storage, local: Some(index), repeating: None, span })
    }

    /// Reports a name that means nothing, once in each kernel.
    pub fn unknown_name<T>(&mut self, name: &Ident) -> Option<T> {
        if !self.activation.unknown_names.insert(name.name.clone()) {
            return self.give_up();
        }
        let title = format!("`{}` is not declared", name.name);
        let mut error = Diagnostic::new(host::UNDECLARED, name.span, title);
        let known = self.checker.scopes.visible_names().chain(intrinsics::names());
        error.hint = suggest::instead_of(&name.name, known);
        self.fail(error)
    }

    fn member(&mut self, base: Place, member: &Ident) -> Option<Place> {
        self.require_element(&base)?;
        let ty = &base.storage.ty;
        if let Some((lane, width)) = ty.lanes() {
            return self.swizzle(base, lane, width, member);
        }
        let fields = match ty {
            Type::Record(id) if self.checker.types.is_struct(ty) => {
                &self.checker.types.record(*id).fields[..]
            }
            _ => &[],
        };
        if let Some(nth) = fields.iter().position(|field| field.name == member.name) {
            return Some(Place { storage: self.part(&base.storage, nth), ..base });
        }
        let title = format!("`{}` has no member `{}`", self.type_name(ty), member.name);
        let mut error = Diagnostic::new(host::NO_SUCH_MEMBER, member.span, title);
        let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        error.hint = match suggest::closest(&member.name, names.iter().copied()) {
            Some(near) => Some(format!("did you mean `{near}`?")),
            None if self.checker.types.matrix(ty).is_some() => {
                Some("an entry of a matrix is `m[row][column]`".to_owned())
            }
            None => {
                (1..=8).contains(&names.len()).then(|| format!("it has `{}`", names.join("`, `")))
            }
        };
        self.fail(error)
    }

    fn swizzle(&mut self, base: Place, lane: Scalar, width: u8, mask: &Ident) -> Option<Place> {
        let lanes_in = |names: &str| -> Option<Vec<usize>> {
            mask.name.chars().map(|letter| names[..width.into()].find(letter)).collect()
        };
        let lanes = lanes_in("xyzw").or_else(|| lanes_in("rgba"));
        let Some(lanes) = lanes.filter(|lanes| lanes.len() <= 4) else {
            let (ty, width) = (self.type_name(&base.storage.ty), usize::from(width));
            let (xyzw, rgba) = (&"xyzw"[..width], &"rgba"[..width]);
            let title = format!("`{ty}` has no lanes `.{}`", mask.name);
            let error = Diagnostic::new(host::NO_SUCH_MEMBER, mask.span, title).hint(format!(
                "a swizzle is up to four letters, all from `{xyzw}` or all from `{rgba}`"
            ));
            return self.fail(error);
        };
        let repeats = (1..lanes.len()).any(|nth| lanes[..nth].contains(&lanes[nth]));
        let mut storage = base.storage.lanes(Type::with_lanes(lane, lanes.len() as u8), &lanes);
        if repeats {
            // It can only be read, and `v[i].xxxx[j].xxxx[k]` would else grow fourfold a step.
            let value = self.load(&storage, mask.span);
            storage = self.temporary(value).storage;
        }
        Some(Place {
            storage,
            repeating: base.repeating.or_else(|| repeats.then(|| mask.clone())),
            ..base
        })
    }

    fn indexed(&mut self, mut base: Place, index: Typed) -> Option<Place> {
        let (_, width) = self.numeric(&index, "an index")?;
        let axes = match (&base.storage.ty, leaves::axes(&base.storage.ty)) {
            (Type::Vector(..), _) => 1,
            (ty, _) if self.checker.types.matrix(ty).is_some() => 1,
            (_, (0, _)) => return self.not_indexable(&base),
            _ if width == 1 => 1,
            (_, (axes, _)) => axes,
        };
        if axes > width.into() {
            let title = format!("this index has {width} lanes, but the array has {axes} axes");
            let error = Diagnostic::new(codes::KERNEL_INDEX, index.span, title);
            return self.fail(error.hint("give a lane for each axis, with `.x` for the last"));
        }
        for &lane in index.leaves[..axes].iter().rev() {
            let lane = self.code.index(lane);
            base.storage = base.storage.item(&mut self.code, &self.checker.types, lane);
        }
        Some(base)
    }

    fn not_indexable<T>(&mut self, base: &Place) -> Option<T> {
        let (text, ty) =
            (self.checker.sources.snippet(base.span), self.type_name(&base.storage.ty));
        let error =
            Diagnostic::new(codes::KERNEL_INDEX, base.span, format!("`{text}` cannot be indexed"));
        let Some(Local { name, span, role, .. }) = base.local.map(|index| &self.locals[index])
        else {
            return self.fail(error.label(format!("this is `{ty}`")));
        };
        let error = match role {
            Role::Input if text == name => error
                .label("an input stream stands for the current element")
                .also(*span, "declared here")
                .hint(format!(
                    "write plain `{name}`; to read other elements, declare it `{ty} {name}[]`"
                )),
            Role::Output if text == name => error
                .label("an output stream stands for the current element")
                .also(*span, "declared here")
                .hint(format!(
                    "write plain `{name}`; to write other elements, declare it `out {ty} {name}[]`"
                )),
            _ => error.label(format!("this is `{ty}`")).also(*span, "declared here"),
        };
        self.fail(error)
    }
}
