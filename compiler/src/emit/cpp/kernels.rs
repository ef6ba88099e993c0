//! Declares and defines what a C++ host calls.
//!
//! One function in `brook_calls` makes each call. Brook+ hosts reach it through an object, and BrookGPU
//! hosts through global functions whose prototypes they write by hand.

use std::collections::BTreeSet;

use brook_kernel::ir;

use super::{Code, Cpp, string_literal, symbol};
use crate::check::signature::{KernelParameter, KernelSignature, ParameterKind};
use crate::check::types::Scalar;
use crate::check::{KernelId, Program};
use crate::emit::rust::launchable;

/// The kernels of one name.
pub struct Family<'a> {
    pub name: &'a str,
    pub kernels: Vec<(KernelId, &'a KernelSignature)>,
}

/// What a kernel's name means in C++.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Object,
    /// Unlike an object, these can share their name with the C and C++ libraries.
    Functions,
    /// BrookGPU's global functions.
    Prototypes,
}

/// One parameter list, and the kernels that C++ cannot tell apart by it.
struct Overload<'a> {
    parameters: &'a [KernelParameter],
    /// Whether it reduces to a variable.
    gives_value: bool,
    kernels: Vec<KernelId>,
}

/// Whose parameter list is being written.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// It takes either class of stream.
    Own,
    /// Up to BrookGPU 0.4.
    ByValue,
    /// From BrookGPU 0.5.
    ByReference,
}

/// Instances of a template that differ only in a number are left out, as a call could not choose.
pub fn families(program: &Program) -> Vec<Family<'_>> {
    let mut families: Vec<Family> = Vec::new();
    let callable = program
        .kernels()
        .filter(|(_, it)| it.is_public && it.obstacle.is_none() && it.signature.is_launchable());
    for (id, kernel) in callable {
        let name = kernel.signature.name.split('<').next().unwrap_or_default();
        match families.iter_mut().find(|family| family.name == name) {
            Some(family) => family.kernels.push((id, &kernel.signature)),
            None => families.push(Family { name, kernels: vec![(id, &kernel.signature)] }),
        }
    }
    families.retain(|Family { kernels, .. }| {
        let elements = |nth: usize| kernels[nth].1.parameters.iter().map(|it| &it.element);
        (0..kernels.len()).all(|one| (0..one).all(|other| !elements(one).eq(elements(other))))
    });
    families
}

impl Family<'_> {
    /// The style that suits some host text.
    pub fn style_beside(&self, words: &[&str]) -> Style {
        let opens_namespace = words.windows(3).any(|it| it == ["using", "namespace", "std"]);
        let is_only_called = words.windows(2).all(|it| it[0] != self.name || it[1] == "(");
        let may_clash = words.contains(&self.name)
            || opens_namespace
            || crate::libc::is_function(self.name)
            || self.name == "index";
        if may_clash && is_only_called { Style::Functions } else { Style::Object }
    }

    /// The one that `streamScatterOp` and `streamGatherOp` take by this name.
    fn reducer(&self) -> Option<KernelId> {
        let [(id, signature)] = self.kernels[..] else { return None };
        signature.is_reduce.then_some(id)
    }
}

impl Cpp<'_> {
    fn overloads<'f>(&self, family: &Family<'f>) -> Vec<Overload<'f>> {
        let mut overloads: Vec<Overload> = Vec::new();
        for &(id, signature) in &family.kernels {
            for gives_value in [false, true].into_iter().take(1 + usize::from(signature.is_reduce))
            {
                let new =
                    Overload { parameters: &signature.parameters, gives_value, kernels: vec![id] };
                let list = |overload: &Overload| self.parameters(overload, Form::Own);
                match overloads.iter_mut().find(|known| list(known) == list(&new)) {
                    Some(known) => known.kernels.push(id),
                    None => overloads.push(new),
                }
            }
        }
        overloads
    }

    fn parameters(&self, overload: &Overload, form: Form) -> String {
        let declare = |(nth, parameter): (usize, &KernelParameter)| {
            let element = self.spell(&parameter.element);
            let ty = match (&parameter.kind, form) {
                (ParameterKind::Constant, Form::ByReference) => format!("const {element} &"),
                (ParameterKind::Constant, _) => format!("{element} "),
                (ParameterKind::Reduce, _) if overload.gives_value => format!("{element} &"),
                (_, Form::Own) if declared_extents(parameter).is_some() => {
                    format!("const ::brook::detail::ArrayOf< {element} > &")
                }
                (_, Form::Own) => "const ::brook::detail::Operand &".to_owned(),
                (ParameterKind::VariableOutput(_), _) => "::brook::stream &".to_owned(),
                _ if parameter.is_iter => "const ::brook::iter &".to_owned(),
                _ => "::brook::stream ".to_owned(),
            };
            format!("{ty}brook_{nth}")
        };
        overload.parameters.iter().enumerate().map(declare).collect::<Vec<_>>().join(", ")
    }

    /// It may be repeated, as when a file includes another's header and declares the same kernel.
    pub(super) fn declaration(&self, family: &Family, style: Style) -> String {
        let (name, overloads) = (family.name, self.overloads(family));
        let each = |write: &dyn Fn(&Overload, String) -> String, form| {
            overloads.iter().map(|it| write(it, self.parameters(it, form))).collect::<String>()
        };
        let mut calls =
            each(&|_, list| format!("void {name}(const brook_domain &, {list});\n"), Form::Own);
        calls.extend(family.reducer().map(|_| format!("const brook_kernel *{name}();\n")));
        let opened = |items: String| {
            format!(
                "namespace brook_calls {{\n{calls}}}\nnamespace brook_kernels {{\n{items}}}\nusing namespace brook_kernels;\n"
            )
        };
        let items = match style {
            Style::Prototypes => {
                each(&|_, list| format!("void {name}({list});\n"), Form::ByReference)
            }
            Style::Functions => opened(each(
                &|it, list| {
                    format!("inline void {name}({list}) {}\n", forward(name, it, "brook_domain()"))
                },
                Form::Own,
            )),
            Style::Object => {
                let mut members = each(
                    &|it, list| {
                        format!(
                            "    void operator()({list}) const {}\n",
                            forward(name, it, "takeDomain()")
                        )
                    },
                    Form::Own,
                );
                members.extend(family.reducer().map(|_| {
                    format!("    operator ::brook::detail::Operation() const {{ return ::brook::detail::Operation(BROOK_FUNCTION, ::brook_calls::{name}()); }}\n")
                }));
                let class = format!("brook_object_{name}");
                opened(format!(
                    "struct {class} : ::brook::detail::Kernel<{class}> {{\n{members}}};\nstatic {class} {name} __attribute__((unused));\n"
                ))
            }
        };
        format!(
            "#if !defined BROOK_KERNEL_{name} && !defined __BRCC__\n#define BROOK_KERNEL_{name}\nextern \"C++\" {{\n{items}}}\n#endif\n"
        )
    }

    /// The functions that make the calls, and BrookGPU's. As friends, those can be linked with, and yet
    /// make no call ambiguous.
    pub(super) fn definitions(&self, code: Code) -> String {
        let file = symbol(self.path);
        let (mut calls, mut friends) = (String::new(), BTreeSet::new());
        for family @ Family { name, .. } in &self.families {
            for overload in self.overloads(family) {
                let Some(kernels) = overload
                    .kernels
                    .iter()
                    .map(|&id| self.handle(id, code))
                    .collect::<Option<Vec<_>>>()
                else {
                    continue;
                };
                calls += &self.call(name, &overload, &kernels);
                friends.extend([Form::ByValue, Form::ByReference].map(|form| {
                    let (list, body) = (
                        self.parameters(&overload, form),
                        forward(name, &overload, "brook_domain()"),
                    );
                    format!("    friend BROOK_EXPORTED void {name}({list}) {body}\n")
                }));
            }
            let reducer = family.reducer().and_then(|id| self.handle(id, code));
            calls
                .extend(reducer.map(|handle| {
                    format!("const brook_kernel *{name}() {{ return {handle}; }}\n")
                }));
        }
        let source = match code {
            Code::Native => format!("extern \"C\" const brook_kernel *{file}(size_t);\n"),
            Code::Carried => self.module(),
        };
        let friends: String = friends.into_iter().collect();
        format!(
            "{source}\nnamespace brook_calls {{\n{calls}}}\n\nstruct {file}_exports {{\n{friends}}};\n"
        )
    }

    fn module(&self) -> String {
        let bytes =
            ir::Kernel::encode_all(&launchable(self.program).map(|(_, it)| it).collect::<Vec<_>>());
        let lines: String =
            bytes.chunks(48).map(|it| format!("        {}\n", string_literal(it))).collect();
        format!(
            "__attribute__((unused)) static const ::brook::detail::Module &{}() {{\n    static const ::brook::detail::Module brook_loaded(\n{lines}        , {});\n    return brook_loaded;\n}}\n",
            symbol(self.path),
            bytes.len()
        )
    }

    /// The expression that finds a kernel, unless another file defines it.
    fn handle(&self, id: KernelId, code: Code) -> Option<String> {
        let (file, name) =
            (symbol(self.path), &self.program.kernel(id).checked.as_ref()?.ir().name);
        let earlier = launchable(self.program).take_while(|&(other, _)| other != id);
        Some(match code {
            Code::Native => format!("::{file}({})", earlier.count()),
            Code::Carried => {
                let number = earlier.filter(|(_, it)| it.name == *name).count();
                format!("::{file}().kernel({}, {number})", string_literal(name.as_bytes()))
            }
        })
    }

    fn call(&self, name: &str, overload: &Overload, kernels: &[String]) -> String {
        let pass = |(nth, parameter): (usize, &KernelParameter)| {
            let method = match (&parameter.kind, declared_extents(parameter)) {
                (_, Some(extents)) => {
                    let bytes = extents.iter().fold(
                        self.program.types.size_of(&parameter.element).unwrap_or(0),
                        |all, &it| all.saturating_mul(it),
                    );
                    let (rank, list) = (
                        extents.len(),
                        extents.iter().map(u64::to_string).collect::<Vec<_>>().join(", "),
                    );
                    return format!(
                        "    static const int64_t brook_extents_{nth}[] = {{{list}}};\n    brook_call.array(brook_{nth}, {bytes}u, brook_extents_{nth}, {rank});\n"
                    );
                }
                (ParameterKind::Constant, _) => "constant",
                (ParameterKind::Reduce, _) if overload.gives_value => "result",
                (kind, _) if kind.is_written() => "output",
                _ => "input",
            };
            let may_convert = matches!(method, "input" | "output")
                && kernels.len() == 1
                && !matches!(parameter.kind, ParameterKind::VariableOutput(_));
            match parameter.element.lanes() {
                Some((Scalar::Float, lanes)) if may_convert => {
                    format!("    brook_call.{method}(brook_{nth}, {lanes});\n")
                }
                _ => format!("    brook_call.{method}(brook_{nth});\n"),
            }
        };
        format!(
            "void {name}(const brook_domain &brook_part, {}) {{
    static const brook_kernel *const brook_choices[] = {{{}}};
    ::brook::detail::Call<{}> brook_call;
{}    brook_call.run(brook_choices, {}, brook_part);
}}\n",
            self.parameters(overload, Form::Own),
            kernels.join(", "),
            overload.parameters.len(),
            overload.parameters.iter().enumerate().map(pass).collect::<String>(),
            kernels.len(),
        )
    }
}

/// A body that passes its parameters on to the function that makes the call.
fn forward(name: &str, overload: &Overload, domain: &str) -> String {
    let arguments: String =
        (0..overload.parameters.len()).map(|nth| format!(", brook_{nth}")).collect();
    format!("{{ ::brook_calls::{name}({domain}{arguments}); }}")
}

/// A gather array with all its extents can be given host memory.
fn declared_extents(parameter: &KernelParameter) -> Option<Vec<u64>> {
    let ParameterKind::Gather(extents) = &parameter.kind else { return None };
    extents.iter().copied().collect()
}
