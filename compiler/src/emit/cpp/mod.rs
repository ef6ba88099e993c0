//! Writes a `.br` file as C++, for a host that is C++.
//!
//! The host's text is not parsed. It is copied, with only its stream declarations and its kernels
//! replaced, and the headers under `sdk/include` do the rest. All that is written is valid C++98.

mod host_text;
mod kernels;
mod streams;
mod types;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use crate::check::Program;
use crate::options::Options;
use crate::source::{FileId, Sources, raw_byte};
use crate::syntax::Unit;
use host_text::HostText;
use kernels::{Family, Style};

/// How every file that is written here starts.
pub const MARK: &str = "// Written by brcc-rs. Change the .br source, not this file.\n";

/// What the C++ compiler defines, and so kernels must see too. `__cplusplus` is left out, since headers
/// use it to keep C++ from the Brook compiler.
const PREDEFINED: [(&str, bool); 6] = [
    ("__GNUC__", true),
    ("__linux__", cfg!(target_os = "linux")),
    ("__unix__", cfg!(all(unix, not(target_vendor = "apple")))),
    ("__APPLE__", cfg!(target_vendor = "apple")),
    ("__x86_64__", cfg!(target_arch = "x86_64")),
    ("__aarch64__", cfg!(target_arch = "aarch64")),
];

/// The plain words in what is written after the host's text, which that may have made macros.
const MEMBERS: [&str; 8] =
    ["array", "constant", "input", "kernel", "output", "result", "run", "type"];

/// Where the code of the kernels is.
#[derive(Clone, Copy, PartialEq)]
pub enum Code {
    /// In the C++, as IR.
    Carried,
    /// In Rust, behind the function that [`symbol`] names.
    Native,
}

/// One checked file.
pub struct Cpp<'a> {
    program: &'a Program,
    sources: &'a Sources,
    unit: &'a Unit,
    path: &'a Path,
    options: &'a Options,
    families: Vec<Family<'a>>,
}

/// A name that only the file at `path` has.
pub fn symbol(path: &Path) -> String {
    let mut hasher = DefaultHasher::new();
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).hash(&mut hasher);
    format!("brook_file_{:016x}", hasher.finish())
}

/// The options with which a file is read for this. Its own header, if it includes that, is out of date.
pub fn options_for(path: &Path, options: &Options) -> Options {
    let mut defines = options.defines.clone();
    let names = PREDEFINED.iter().filter(|(_, holds)| *holds).map(|(name, _)| name.to_string());
    defines.extend(names.chain([include_guard(path)]).map(|name| (name, "1".to_owned())));
    Options { defines, kernels_only: true, has_cpp_host: true, ..options.clone() }
}

fn include_guard(path: &Path) -> String {
    symbol(path).to_uppercase() + "_H"
}

impl<'a> Cpp<'a> {
    /// The options are those of [`options_for`].
    pub fn new(
        program: &'a Program,
        sources: &'a Sources,
        unit: &'a Unit,
        path: &'a Path,
        options: &'a Options,
    ) -> Self {
        Cpp { program, sources, unit, path, options, families: kernels::families(program) }
    }

    /// The host's text, and all that its kernels need to be called.
    pub fn source(&self, code: Code) -> Vec<u8> {
        let HostText { text, elements, .. } = self.host_text(Style::Object);
        let definitions = self.options.defines.iter().map(|(name, value)| {
            let bare = name.split('(').next().unwrap_or_default();
            format!(
                "#ifndef {bare}\n{}\n#endif\n",
                format!("#define {name} {value}").replace(['\n', '\r'], " ")
            )
        });
        let parts = [
            self.preamble() + &definitions.collect::<String>(),
            text,
            "#line 1 \"<generated>\"\n".to_owned(),
            MEMBERS.map(|name| format!("#pragma push_macro(\"{name}\")\n#undef {name}\n")).concat(),
            self.registration(&elements),
            self.definitions(code),
            MEMBERS.map(|name| format!("#pragma pop_macro(\"{name}\")\n")).concat(),
        ];
        bytes(&parts.concat())
    }

    /// What Brook+ hosts include: the structs, and an object for each kernel.
    pub fn header(&self) -> Vec<u8> {
        let (guard, copied) = (include_guard(self.path), self.host_text(Style::Object).files);
        let structs = self.structs(|file| copied.contains(&file));
        let kernels: String =
            self.families.iter().map(|it| self.declaration(it, it.style_beside(&[]))).collect();
        let text = format!(
            "{}#ifndef {guard}\n#define {guard}\n{structs}\n{kernels}#endif\n",
            self.preamble()
        );
        bytes(&text)
    }

    /// What BrookGPU makes of a `.brh` file: its text, with a function for each kernel.
    pub fn prototypes(&self) -> Vec<u8> {
        bytes(&(self.preamble() + &self.host_text(Style::Prototypes).text))
    }

    fn preamble(&self) -> String {
        format!(
            "{MARK}#include <brook/brook.hpp>\n#ifndef __BRCC__\n{}#endif\n",
            self.built_in_types()
        )
    }

    fn main_file(&self) -> FileId {
        let mut files = self.sources.files();
        files.find(|(_, file)| !file.is_built_in).map(|(id, _)| id).unwrap_or_default()
    }
}

/// The bytes that `text` was read from.
fn bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match raw_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

fn string_literal(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
}

/// An `#include` that finds a file from any folder, if its path can be written in one.
pub fn include_line(path: &Path) -> Option<String> {
    let whole = std::path::absolute(path).ok()?;
    let text = whole.to_str().filter(|text| !text.contains(['"', '\n', '\r']))?;
    Some(format!("#include \"{text}\""))
}
