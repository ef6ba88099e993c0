//! The element types in C++, and the structs among them.

use std::collections::BTreeSet;

use super::{Cpp, include_line, symbol};
use crate::check::kernel::leaves;
use crate::check::types::{Length, Record, RecordId, Scalar, Type};
use crate::source::FileId;

/// Where the header keeps the types whose names a host may have other uses for.
const TYPES: &str = "::brook::types::";

impl Cpp<'_> {
    pub(super) fn spell(&self, ty: &Type) -> String {
        match *ty {
            Type::Scalar(Scalar::Long) => "int64_t".to_owned(),
            Type::Scalar(Scalar::ULong) => "uint64_t".to_owned(),
            Type::Scalar(Scalar::Enum) => "int".to_owned(),
            Type::Scalar(lane @ (Scalar::Half | Scalar::Fixed | Scalar::ShortFixed)) => {
                format!("{TYPES}{}", lane.name())
            }
            Type::Scalar(lane) => lane.name().to_owned(),
            Type::Vector(
                lane @ (Scalar::Half | Scalar::Long | Scalar::ULong | Scalar::Bool),
                count,
            ) => format!("{TYPES}{}{count}", lane.name()),
            _ if let Some(matrix) = self.program.types.matrix(ty) => {
                format!("{TYPES}Matrix< {}, {}>", self.spell(&matrix.row()), matrix.rows)
            }
            Type::Record(id) if self.record(id).name.is_none() => {
                format!("struct {{ {}}}", self.members(id))
            }
            _ => format!("::{}", self.program.types.name(ty).trim_start_matches("struct ")),
        }
    }

    /// Another `.br` file may include the header with a struct, so its members must be Brook too.
    fn spell_in_c(&self, ty: &Type) -> String {
        match ty {
            Type::Scalar(Scalar::Long) => "long long".to_owned(),
            Type::Scalar(Scalar::ULong) => "unsigned long long".to_owned(),
            _ if self.spell(ty).starts_with(TYPES) => self.program.types.name(ty),
            _ => self.spell(ty).trim_start_matches("::").to_owned(),
        }
    }

    fn record(&self, id: RecordId) -> &Record {
        self.program.types.record(id)
    }

    fn members(&self, id: RecordId) -> String {
        let declare = |(mut ty, mut name): (&Type, String)| {
            while let Type::Array(element, Length::Fixed(length)) = ty {
                (ty, name) = (element, format!("{name}[{length}]"));
            }
            format!("{} {name}; ", self.spell_in_c(ty))
        };
        self.record(id).fields.iter().map(|it| declare((&it.ty, it.name.clone()))).collect()
    }

    /// The types in some types, each after its parts, and once.
    fn parts(&self, wholes: Vec<Type>, found: &mut Vec<Type>) {
        for ty in wholes.into_iter().map(|it| it.innermost_element().clone()) {
            if !found.contains(&ty) {
                if let Type::Record(id) = ty {
                    self.parts(
                        self.record(id).fields.iter().map(|it| it.ty.clone()).collect(),
                        found,
                    );
                }
                found.push(ty);
            }
        }
    }

    /// Those of the kernels' parameters, and the structs that are also wanted.
    fn types_in_use(&self, is_wanted: impl Fn(&Record) -> bool) -> Vec<Type> {
        let types = &self.program.types;
        let kernels = self.families.iter().flat_map(|family| &family.kernels);
        let passed =
            kernels.flat_map(|(_, signature)| &signature.parameters).map(|it| it.element.clone());
        let wanted = types
            .records()
            .filter(|(_, it)| it.layout.is_some() && is_wanted(it))
            .map(|(id, _)| Type::Record(id));
        let mut found = Vec::new();
        self.parts(
            wanted.filter(|it| types.non_element_part(it).is_none()).chain(passed).collect(),
            &mut found,
        );
        found
    }

    fn named_structs(&self, types: Vec<Type>) -> impl Iterator<Item = (RecordId, &str)> {
        types.into_iter().filter_map(|ty| match ty {
            Type::Record(id) if self.record(id).matrix.is_none() => {
                Some((id, self.record(id).name.as_deref()?))
            }
            _ => None,
        })
    }

    fn struct_definition(&self, (id, name): (RecordId, &str)) -> String {
        let (tag, members) = (self.record(id).tag.as_deref().unwrap_or_default(), self.members(id));
        format!(
            "#ifndef BROOK_STRUCT_{name}\n#define BROOK_STRUCT_{name}\ntypedef struct {tag} {{ {members}}} {name};\n#endif\n"
        )
    }

    /// Gives their usual names to the types that the kernels use and that no header makes global.
    pub(super) fn built_in_types(&self) -> String {
        let used = self.types_in_use(|record| record.span.file == self.main_file());
        let alias = |ty: &Type| {
            let spelled = Some(self.spell(ty)).filter(|it| it.starts_with(TYPES))?;
            Some(format!("typedef {spelled} {};\n", self.program.types.name(ty)))
        };
        let aliases: String = used.iter().filter_map(alias).collect();
        let structs = self
            .named_structs(used)
            .filter(|&(id, _)| self.sources.is_built_in(self.record(id).span));
        aliases + &structs.map(|it| self.struct_definition(it)).collect::<String>()
    }

    /// Defines the structs of the files that were copied, and includes the headers with the others.
    pub(super) fn structs(&self, is_copied: impl Fn(FileId) -> bool) -> String {
        let mut included = BTreeSet::new();
        let mut provide = |it @ (id, _): (RecordId, &str)| {
            let span = self.record(id).span;
            let headers = std::iter::once(span)
                .chain(self.sources.inclusions(span))
                .take_while(|at| !is_copied(at.file));
            match headers.last().map(|at| self.sources.file(at.file)) {
                None => Some(self.struct_definition(it)),
                Some(file) if file.is_built_in || !included.insert(&file.path) => None,
                Some(file) => Some(include_line(&file.path)? + "\n"),
            }
        };
        let used = self.types_in_use(|record| is_copied(record.span.file));
        self.named_structs(used).filter_map(&mut provide).collect()
    }

    /// Tells the headers where the scalars of each struct lie.
    pub(super) fn registration(&self, elements: &[String]) -> String {
        let is_declared = |name: &Option<String>| {
            elements.iter().any(|it| it.rsplit(' ').next() == name.as_deref())
        };
        let used =
            self.types_in_use(|record| is_declared(&record.name) || is_declared(&record.tag));
        let register = |(id, name): (RecordId, &str)| {
            let layout = leaves::layout(&self.program.types, &Type::Record(id));
            let leaves: Vec<_> = layout
                .leaves
                .iter()
                .map(|it| format!("{{{}, {}}}", it.offset, it.format as u32))
                .collect();
            let (size, count, leaves) = (layout.size, leaves.len(), leaves.join(", "));
            format!(
                "    {{
        const char brook_kernels_give_{name}_another_size[sizeof(::{name}) == {size} ? 1 : -1] __attribute__((unused)) = {{0}};
        static const brook_leaf brook_leaves_[] = {{{leaves}}};
        const ::brook::StreamType brook_type = {{{size}, brook_leaves_, {count}, 0, false}};
        ::brook::detail::Struct< ::{name} >::type = brook_type;
    }}\n"
            )
        };
        let blocks: String = self.named_structs(used).map(register).collect();
        format!("static BROOK_EARLY void {}_structs() {{\n{blocks}}}\n\n", symbol(self.path))
    }
}
