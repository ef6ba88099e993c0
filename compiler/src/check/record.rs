//! Struct and union declarations.
//!
//! Source files that include one header each define its records. So that their functions can
//! call each other, a definition that repeats one of an earlier file names the same record.

use std::collections::HashSet;

use super::Checker;
use super::types::{Length, Member, Packing, Record, RecordId, Type};
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::syntax::{self, Ident, MemberDeclaration, MemberDeclarator};

impl Checker<'_> {
    pub(super) fn record_type(&mut self, record: &syntax::Record) -> Type {
        self.check_annotations(&record.annotations);
        let Some(declarations) = &record.members else { return self.mentioned_record(record) };
        let id = self.record_to_define(record);
        if let Some(tag) = &record.tag {
            self.scopes.bind_tag(&tag.name, Type::Record(id));
        }
        let members = self.members(declarations);
        let id = self.place_members(id, members, record);
        if let Some(tag) = &record.tag {
            self.scopes.bind_tag(&tag.name, Type::Record(id));
        }
        self.linker.defined_records.insert((self.scopes.unit(), id));
        let ty = Type::Record(id);
        if self.fits_in_memory(&ty, record.span) { ty } else { Type::Invalid }
    }

    /// `struct Tag` with no members: the record of that tag, or else a promise of one.
    fn mentioned_record(&mut self, record: &syntax::Record) -> Type {
        let Some(tag) = &record.tag else { return Type::Invalid };
        match self.scopes.tag(&tag.name) {
            Some(ty @ Type::Record(_)) => ty.clone(),
            Some(_) => {
                self.error(codes::REDEFINED, tag.span, format!("`{}` is an enum", tag.name));
                Type::Invalid
            }
            None => {
                let id =
                    self.record_of_earlier_file(tag).unwrap_or_else(|| self.new_record(record));
                self.scopes.bind_tag_at_file_scope(&tag.name, Type::Record(id));
                Type::Record(id)
            }
        }
    }

    fn record_to_define(&mut self, record: &syntax::Record) -> RecordId {
        let Some(tag) = &record.tag else { return self.new_record(record) };
        let promised = match self.scopes.tag_here(&tag.name) {
            Some(&Type::Record(id)) => Some(id),
            None if self.scopes.is_file_scope() => self.record_of_earlier_file(tag),
            // A local struct may be mentioned by an earlier one of the same function.
            _ => match self.scopes.tag(&tag.name) {
                Some(&Type::Record(id)) if self.types.record(id).layout.is_none() => Some(id),
                _ => None,
            },
        };
        let Some(id) = promised else { return self.new_record(record) };
        if !self.linker.defined_records.insert((self.scopes.unit(), id)) {
            let earlier = self.types.record(id).span;
            if !self.sources.is_built_in(earlier) {
                self.report_redefinition(tag, earlier, "is defined twice");
            }
            return self.new_record(record);
        }
        id
    }

    /// An earlier file's record of this tag, unless this file goes on to give the tag other members.
    fn record_of_earlier_file(&self, tag: &Ident) -> Option<RecordId> {
        let &Type::Record(id) = self.scopes.tag_of_earlier_file(&tag.name)? else { return None };
        let earlier = self.types.record(id);
        let own = self.linker.member_names.get(&(self.scopes.unit(), tag.name.as_str()));
        let names =
            earlier.fields.iter().map(|field| field.name.as_str()).filter(|name| !name.is_empty());
        let agrees =
            earlier.layout.is_none() || own.is_none_or(|own| names.eq(own.iter().copied()));
        agrees.then_some(id)
    }

    fn new_record(&mut self, record: &syntax::Record) -> RecordId {
        let name = record.tag.as_ref().map(|tag| tag.name.clone());
        self.types.add(Record::new(name, record.is_union, record.span))
    }

    /// Completes `id`, and returns the record that the definition turns out to name.
    fn place_members(
        &mut self,
        id: RecordId,
        members: Vec<Member>,
        written: &syntax::Record,
    ) -> RecordId {
        let is_repeat = self.types.record(id).layout.is_some();
        let fresh = if is_repeat { self.new_record(written) } else { id };
        let record = self.types.record_mut(fresh);
        (record.is_union, record.span) = (written.is_union, written.span);
        let placement = self.placement(&written.annotations);
        self.types.complete(
            fresh,
            members,
            Packing { placement, limit: written.packing.map(u64::from) },
        );
        let original = match &written.tag {
            None => self.equal_untagged_record(fresh),
            Some(_) if !is_repeat => None,
            Some(_) if self.are_alike(id, fresh) => Some(id),
            // This file's earlier mentions of the tag have taken it for the other record.
            Some(tag) => {
                let fault = "has the same members in another file, with other types";
                self.report_redefinition(tag, self.types.record(id).span, fault);
                None
            }
        };
        match original {
            Some(original) => self.types.discard_last(fresh, original),
            None => fresh,
        }
    }

    /// A record of an earlier file that is written with the same words.
    fn equal_untagged_record(&self, id: RecordId) -> Option<RecordId> {
        let unit = self.scopes.unit();
        if unit == 0 || !self.scopes.is_file_scope() {
            return None;
        }
        let span = |id| self.types.record(id).span;
        let words = |id| self.sources.snippet(span(id)).split_whitespace();
        let place = |id| (span(id).start, self.sources.file(span(id).file).text.as_str());
        let earlier = self.types.records().map(|(other, _)| other).take_while(|&other| other != id);
        let equal_records: Vec<_> = earlier
            .filter(|&other| words(other).eq(words(id)) && self.are_alike(other, id))
            .collect();
        let from_same_header = equal_records.iter().find(|&&other| place(other) == place(id));
        let is_unclaimed =
            |other: &&RecordId| !self.linker.defined_records.contains(&(unit, **other));
        from_same_header.or_else(|| equal_records.iter().find(is_unclaimed)).copied()
    }

    fn are_alike(&self, a: RecordId, b: RecordId) -> bool {
        let [a, b] = [a, b].map(|id| self.types.record(id));
        let shape = |record: &Record| {
            let fields =
                record.fields.iter().map(|f| (f.name.clone(), f.ty.clone(), f.offset, f.bits));
            (record.is_union, fields.collect::<Vec<_>>())
        };
        a.layout == b.layout && shape(a) == shape(b)
    }

    fn members(&mut self, declarations: &[MemberDeclaration]) -> Vec<Member> {
        let allowed = std::mem::replace(&mut self.body.allows_variable_lengths, false);
        let (mut members, mut names) = (Vec::new(), HashSet::new());
        for declaration in declarations {
            let MemberDeclaration { doc, specifiers, declarators, span } = declaration;
            self.reject_kernel_specifiers(specifiers);
            let base = self.base_type(specifiers);
            let is_untagged =
                matches!(&specifiers.base, syntax::BaseType::Record(r) if r.tag.is_none());
            if declarators.is_empty() && is_untagged {
                let (name, doc, span) = (String::new(), doc.clone(), *span);
                let placement = self.placement(&specifiers.annotations);
                members.push(Member {
                    name,
                    doc,
                    ty: base.clone(),
                    bit_width: None,
                    placement,
                    span,
                });
            }
            for declarator in declarators {
                let member =
                    self.member_declaration(base.clone(), specifiers, declarator, doc.clone());
                if member.name.is_empty() || names.insert(member.name.clone()) {
                    members.push(member);
                } else {
                    let title = format!("member `{}` is declared twice", member.name);
                    self.error(codes::REDEFINED, member.span, title);
                }
            }
        }
        self.body.allows_variable_lengths = allowed;
        members
    }

    fn member_declaration(
        &mut self,
        base: Type,
        specifiers: &syntax::Specifiers,
        member: &MemberDeclarator,
        doc: Option<String>,
    ) -> Member {
        let MemberDeclarator { declarator, bit_width } = member;
        let name = declarator.name.as_ref().map(|name| name.name.clone()).unwrap_or_default();
        let span = declarator.name.as_ref().map_or(declarator.span, |name| name.span);
        let ty = match self.declarator(base, declarator) {
            Type::Array(element, Length::Unknown) => Type::Array(element, Length::Fixed(0)),
            ty if ty.is_invalid() || self.types.layout(&ty).is_some() => ty,
            ty => {
                let title = format!("member `{name}` cannot have type `{}`", self.types.name(&ty));
                let fault = Diagnostic::new(codes::INVALID_TYPE, span, title);
                self.report(fault.hint("a member needs a known size; a pointer to this would do"));
                Type::Invalid
            }
        };
        let bit_width = bit_width.as_ref().and_then(|width| self.bit_width(width, &ty, &name));
        let placement = self.member_placement(specifiers, declarator);
        Member { name, doc, ty, bit_width, placement, span }
    }

    fn bit_width(&mut self, width: &syntax::Expr, ty: &Type, name: &str) -> Option<u8> {
        let value = self.constant_integer(width).filter(|_| !ty.is_invalid())?;
        let most = self
            .types
            .size_of(ty)
            .filter(|_| ty.is_integer())
            .map_or(-1, |size| 8 * i128::from(size));
        let checked = (i128::from(!name.is_empty())..=most).contains(&value).then_some(value as u8);
        if checked.is_none() {
            let title =
                format!("a bit-field of type `{}` cannot have {value} bits", self.types.name(ty));
            self.error(codes::INVALID_TYPE, width.span, title);
        }
        checked
    }
}
