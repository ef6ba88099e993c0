//! Runs the stages in order. Every way into the compiler comes through here.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::check::{Program, check, kernel::intrinsics};
use crate::diagnostics::{Diagnostic, Diagnostics, Severity, codes, render, render::Shown};
use crate::emit::{
    self,
    shader::{KernelShaders, Language, Stage},
};
use crate::library::Module;
use crate::limits::STACK_BYTES;
use crate::options::{Level, Options};
use crate::parse::{Parsed, parse};
use crate::preprocess::{MacroSite, Preprocessed, preprocess, preprocess_module};
use crate::source::{File, Files, Sources, Span, Text};
use crate::syntax::Unit;

/// What is known of a program once it has been checked.
pub struct Analysis {
    pub sources: Sources,
    /// In source order, after the user's choices about warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The tree of each built-in module that is needed, and then of each file, as far as it could be read.
    pub units: Vec<Unit>,
    pub macros: Vec<MacroSite>,
    /// Present only if there is no error.
    pub program: Option<Program>,
}

/// Runs `work` on a stack that holds the deepest tree that the limits allow.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    // A browser has no other thread, and its stack has the size that the linker gave it.
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Reads and checks the files of one program. Call it from [`on_large_stack`].
///
/// A kernel's types are the same on every target. If the target's own would change any kernel, the
/// host code takes the kernels' types too, so that the two agree about the data that they share.
pub fn analyze(paths: &[PathBuf], files: &dyn Files, options: &Options) -> Analysis {
    let target = options.target.with_kernel_types();
    let mut analysis = check_files(paths, files, &Options { target, ..options.clone() });
    if let Some(program) = &analysis.program
        && target != options.target
        && !options.kernels_only
        && program.host.has_code()
    {
        let native = check_files(paths, files, options);
        if native.program.as_ref().is_some_and(|it| it.has_kernels_of(program)) {
            analysis = native;
        }
    }
    let has_errors = analysis.diagnostics.iter().any(|each| each.severity == Severity::Error);
    Analysis { program: analysis.program.filter(|_| !has_errors), ..analysis }
}

/// It keeps the program even if that has errors.
fn check_files(paths: &[PathBuf], files: &dyn Files, options: &Options) -> Analysis {
    let (mut sources, mut found) = (Sources::default(), Diagnostics::default());
    let (mut units, mut macros, mut incomplete_functions) = (Vec::new(), Vec::new(), Vec::new());
    let (mut is_whole, mut modules) = (true, BTreeSet::new());
    for path in paths {
        let input = match files.read(path) {
            Ok(bytes) => preprocess(path, &bytes, files, options, &mut sources, &mut found),
            Err(error) => {
                found.report(unreadable(path, &error, &mut sources));
                None
            }
        };
        let Some(input) = input else {
            is_whole = false;
            continue;
        };
        let Parsed { unit, incomplete_functions: functions, lacks_items } =
            parse(&input, options, &mut found);
        is_whole &= !lacks_items;
        incomplete_functions.extend(functions);
        modules.extend(needed_modules(&input));
        units.push(unit);
        macros.extend(input.macros);
    }
    units.splice(
        ..0,
        modules
            .into_iter()
            .filter_map(|module| read_module(module, files, &mut sources, &mut found)),
    );
    let mut diagnostics = found.into_vec();

    // With a declaration lost, every use of it would be an error too.
    let program = is_whole.then(|| {
        let mut found = Diagnostics::default();
        let program = check(&units, &sources, options, &mut found);
        let is_reliable = |diagnostic: &Diagnostic| {
            !incomplete_functions.iter().any(|lost| lost.contains(diagnostic.primary.span))
        };
        diagnostics.extend(found.into_vec().into_iter().filter(is_reliable));
        program
    });

    diagnostics.retain_mut(|diagnostic| apply_level(diagnostic, options));
    diagnostics.sort_by_cached_key(|diagnostic| reading_order(diagnostic.primary.span, &sources));
    let mut shown = Shown::default();
    diagnostics.retain(|diagnostic| shown.is_new(diagnostic, &sources));
    Analysis { sources, diagnostics, units, macros, program }
}

/// Those whose headers a file includes, and the one with any intrinsic that it may call.
fn needed_modules(input: &Preprocessed) -> impl Iterator<Item = Module> {
    let math = input.symbols.texts().any(intrinsics::is_from_library).then_some(Module::Math);
    input.imports.iter().copied().chain(math)
}

fn read_module(
    module: Module,
    files: &dyn Files,
    sources: &mut Sources,
    found: &mut Diagnostics,
) -> Option<Unit> {
    let input = preprocess_module(module, files, sources, found)?;
    Some(Unit { module: Some(module), ..parse(&input, &Options::default(), found).unit })
}

impl Analysis {
    /// The program as one Rust file, or nothing if it has errors.
    pub fn rust(&mut self, options: &Options) -> Option<String> {
        self.rust_in_parts(options).map(|rust| rust.to_string())
    }

    /// The same, with its structs apart.
    pub fn rust_in_parts(&mut self, options: &Options) -> Option<emit::rust::Rust> {
        let forms = [(Stage::Compute, Language::Wgsl), (Stage::Fragment, Language::Wgsl)];
        let shaders = self.shaders(&forms, None)?;
        let constants = |id| {
            let own = shaders.iter().filter(|it| it.id == id).flat_map(|it| &it.shaders);
            own.map(|it| emit::rust::Shader { constant: it.constant_name(), text: it.text.clone() })
                .collect()
        };
        self.link()?;
        let program = self.program.as_ref()?;
        let host = emit::host::emit(program, &self.sources, options);
        Some(emit::rust::emit(program, &self.sources, constants, host, !options.is_unoptimised))
    }

    /// The program as Rust without native kernels, for a runtime that is already running.
    pub fn standalone_rust(&mut self, options: &Options) -> Option<String> {
        self.link()?;
        let program = self.program.as_ref()?;
        Some(emit::rust::emit_standalone(
            program,
            emit::host::emit(program, &self.sources, options),
        ))
    }

    /// The one file that was read, for writing as C++. The options are those of `cpp::options_for`.
    pub fn cpp<'a>(&'a self, path: &'a Path, options: &'a Options) -> Option<emit::cpp::Cpp<'a>> {
        Some(emit::cpp::Cpp::new(
            self.program.as_ref()?,
            &self.sources,
            self.units.last()?,
            path,
            options,
        ))
    }

    /// Reports the kernels that are used and that no file defines.
    pub fn link(&mut self) -> Option<()> {
        let errors = &self.program.as_ref()?.link_errors;
        self.diagnostics.extend(errors.iter().cloned());
        errors.is_empty().then_some(())
    }

    /// The shaders of every kernel that the host can call, or `only` of one. Nothing if there are errors.
    pub fn shaders(
        &mut self,
        forms: &[(Stage, Language)],
        only: Option<&str>,
    ) -> Option<Vec<KernelShaders>> {
        match emit::shader::write_all(self.program.as_ref()?, forms, only) {
            Ok(shaders) => Some(shaders),
            Err(fault) => {
                self.diagnostics.push(*fault);
                self.program = None;
                None
            }
        }
    }

    /// The diagnostics as plain text.
    pub fn messages(&self) -> String {
        let (shown, rest) = render::select(&self.diagnostics);
        let shown = shown.into_iter().map(|it| render::text(it, &self.sources, false));
        shown.chain(rest.map(|rest| format!("note: {rest}\n"))).collect()
    }

    /// The files that were read, each once.
    pub fn inputs(&self) -> BTreeSet<&Path> {
        let own = self.sources.files().filter(|(_, file)| !file.is_built_in);
        own.map(|(_, file)| file.path.as_path()).collect()
    }
}

fn unreadable(path: &Path, error: &std::io::Error, sources: &mut Sources) -> Diagnostic {
    let (text, line_marks) = (Text::new(String::new()).into(), Vec::new());
    let file =
        File { path: path.to_owned(), text, included_from: None, is_built_in: false, line_marks };
    let title = format!("cannot read `{}`: {error}", path.display());
    Diagnostic::new(codes::syntax::UNREADABLE_FILE, Span::new(sources.add(file), 0..0), title)
}

/// Makes a denied warning an error. False if it is allowed.
fn apply_level(diagnostic: &mut Diagnostic, options: &Options) -> bool {
    let level = options.level(diagnostic.code).filter(|_| diagnostic.severity == Severity::Warning);
    if level == Some(Level::Deny) {
        diagnostic.severity = Severity::Error;
        diagnostic.notes.push(format!("the warning `{}` is denied", diagnostic.code.name()));
    }
    level != Some(Level::Allow)
}

/// Sorts a place in a header where its `#include` stands.
fn reading_order(span: Span, sources: &Sources) -> Vec<Span> {
    let chain = std::iter::once(span).chain(sources.inclusions(span));
    let mut chain: Vec<_> =
        chain.map(|span| Span { end: span.start, expansion: None, ..span }).collect();
    chain.reverse();
    chain
}
