//! Everything that a file declares, and where each name can be seen.
//!
//! It is made from the syntax tree alone, so it is there for a file that does not check.

use crate::library::Module;
use crate::pipeline::Analysis;
use crate::source::{Sources, Span};
use crate::syntax::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Macro,
    Function,
    Variable,
    Stream,
    Member,
    Typedef,
    /// A struct, union or enum by its tag.
    Tag,
    Enumerator,
}

/// As much of a type as finding members takes: arrays, pointers and streams are seen through.
#[derive(Clone, Debug)]
pub enum Element {
    Lanes(Scalar, u8),
    /// A struct with its members, by the place of its definition.
    Record(Span),
    Typedef(Ident),
    Tag(Ident),
    Other,
}

#[derive(Debug)]
pub struct Definition {
    pub name: Ident,
    pub kind: Kind,
    /// The declaration as it is written.
    pub detail: String,
    pub doc: Option<String>,
    pub element: Element,
    pub whole: Span,
    /// The block or function that can see it, or the struct of a member. `None` at file scope.
    pub owner: Option<Span>,
    /// False for a prototype.
    pub is_complete: bool,
}

/// The definitions, in the order of the source.
pub struct Index(pub Vec<Definition>);

impl Index {
    pub fn new(analysis: &Analysis) -> Self {
        let mut builder = Builder { sources: &analysis.sources, definitions: Vec::new() };
        for site in &analysis.macros {
            let name =
                Ident { name: analysis.sources.snippet(site.name).to_owned(), span: site.name };
            let detail = format!("#define {}", analysis.sources.snippet(site.whole));
            builder.add(&name, Kind::Macro, detail, site.whole, None);
        }
        // The intrinsics have descriptions of their own, and a module's helpers are private.
        for unit in analysis.units.iter().filter(|unit| unit.module != Some(Module::Math)) {
            let is_static = |item: &&Item| matches!(item, Item::Function(it) if it.specifiers.storage == Some(Storage::Static));
            unit.items
                .iter()
                .filter(|item| unit.module.is_none() || !is_static(item))
                .for_each(|item| builder.walk(item.into(), None));
        }
        Self(builder.definitions)
    }
}

/// A longer declaration is cut short.
const MAX_DETAIL_BYTES: usize = 2000;

struct Builder<'a> {
    sources: &'a Sources,
    definitions: Vec<Definition>,
}

impl Builder<'_> {
    fn add(
        &mut self,
        name: &Ident,
        kind: Kind,
        mut detail: String,
        whole: Span,
        owner: Option<Span>,
    ) -> &mut Definition {
        detail.truncate(detail.floor_char_boundary(MAX_DETAIL_BYTES));
        let (name, whole) = (name.clone(), whole.to(name.span));
        self.definitions.push_mut(Definition {
            name,
            kind,
            detail,
            doc: None,
            element: Element::Other,
            whole,
            owner,
            is_complete: true,
        })
    }

    fn walk(&mut self, node: Node, mut owner: Option<Span>) {
        match node {
            Node::Function(function) => {
                if let Some(added) =
                    self.declare(&function.specifiers, &function.declarator, function.span, owner)
                {
                    added.doc.clone_from(&function.doc);
                }
                owner = Some(function.span);
                for TemplateParameter { name, ty } in &function.template {
                    let (kind, before) = match ty {
                        Some(ty) => (Kind::Variable, self.sources.snippet(ty.span)),
                        None => (Kind::Typedef, "typename"),
                    };
                    self.add(name, kind, format!("{before} {}", name.name), name.span, owner);
                }
                for parameter in function
                    .declarator
                    .signature()
                    .iter()
                    .flat_map(|signature| &signature.parameters)
                {
                    self.declare(
                        &parameter.specifiers,
                        &parameter.declarator,
                        parameter.span,
                        owner,
                    );
                }
            }
            Node::Declaration(declaration) => {
                self.tagged(&declaration.specifiers, &declaration.doc, owner);
                for InitDeclarator { declarator, .. } in &declaration.declarators {
                    if let Some(added) =
                        self.declare(&declaration.specifiers, declarator, declaration.span, owner)
                    {
                        added.doc.clone_from(&declaration.doc);
                        added.is_complete = added.kind != Kind::Function;
                    }
                }
                return;
            }
            Node::Stmt(Stmt { kind: StmtKind::Block(_) | StmtKind::For { .. }, span }) => {
                owner = Some(*span)
            }
            Node::Stmt(_) => {}
            _ => return,
        }
        node.children().into_iter().for_each(|child| self.walk(child, owner));
    }

    fn declare(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        whole: Span,
        owner: Option<Span>,
    ) -> Option<&mut Definition> {
        let name = declarator.name.as_ref()?;
        let kind = match declarator.derived.last() {
            _ if specifiers.storage == Some(Storage::Typedef) => Kind::Typedef,
            Some(Derived::Function(_)) => Kind::Function,
            Some(Derived::Stream { .. }) => Kind::Stream,
            _ => Kind::Variable,
        };
        let [before, declared] =
            [specifiers.span, declarator.span].map(|span| self.sources.snippet(span));
        // What one use of a macro declares is shown as that use.
        let detail = match specifiers.span.end > declarator.span.start {
            true => self.sources.snippet(specifiers.span.to(declarator.span)).to_owned(),
            false => {
                format!("{before} {}", declared.split_whitespace().collect::<Vec<_>>().join(" "))
            }
        };
        let added = self.add(name, kind, detail, whole, owner);
        added.element = element(&specifiers.base);
        Some(added)
    }

    /// Adds what a struct, union or enum among `specifiers` defines.
    fn tagged(&mut self, specifiers: &Specifiers, doc: &Option<String>, owner: Option<Span>) {
        let (tag, span) = match &specifiers.base {
            BaseType::Record(record) if record.members.is_some() => (&record.tag, record.span),
            BaseType::Enum(enumeration) if enumeration.enumerators.is_some() => {
                (&enumeration.tag, enumeration.span)
            }
            _ => return,
        };
        if let Some(tag) = tag {
            let added =
                self.add(tag, Kind::Tag, self.sources.snippet(span).to_owned(), span, owner);
            (added.doc, added.element) = (doc.clone(), element(&specifiers.base));
        }
        match &specifiers.base {
            BaseType::Record(record) => self.members(record, span, owner),
            BaseType::Enum(enumeration) => {
                for Enumerator { name, value } in enumeration.enumerators.iter().flatten() {
                    let whole = value.as_ref().map_or(name.span, |value| name.span.to(value.span));
                    self.add(
                        name,
                        Kind::Enumerator,
                        self.sources.snippet(whole).to_owned(),
                        whole,
                        owner,
                    );
                }
            }
            _ => {}
        }
    }

    /// Adds the members of `record` to the struct at `holder`.
    fn members(&mut self, record: &Record, holder: Span, owner: Option<Span>) {
        for member in record.members.iter().flatten() {
            match &member.specifiers.base {
                BaseType::Record(anonymous) if member.declarators.is_empty() => {
                    self.members(anonymous, holder, owner)
                }
                _ => self.tagged(&member.specifiers, &member.doc, owner),
            }
            for MemberDeclarator { declarator, .. } in &member.declarators {
                if let Some(added) =
                    self.declare(&member.specifiers, declarator, member.span, Some(holder))
                {
                    (added.kind, added.doc) = (Kind::Member, member.doc.clone());
                }
            }
        }
    }
}

fn element(base: &BaseType) -> Element {
    match base {
        BaseType::Scalar(lane) => Element::Lanes(*lane, 1),
        BaseType::Vector(lane, width) => Element::Lanes(*lane, *width),
        BaseType::Named(name) => Element::Typedef(name.clone()),
        BaseType::Record(record) => match &record.tag {
            Some(tag) if record.members.is_none() => Element::Tag(tag.clone()),
            _ => Element::Record(record.span),
        },
        _ => Element::Other,
    }
}
