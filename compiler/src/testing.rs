//! What this project's own tests see of the compiler. It has no stable interface.

use brook_kernel::ir;

pub use crate::check::kernel::intrinsics::ALL as INTRINSICS;
pub use crate::diagnostics::codes::{Code, all as all_codes, emit::COMPILER_FAULT};
use crate::diagnostics::{Diagnostic, render};
use crate::emit::shader::{GlslVersion, Language, Stage};
use crate::options::Options;
use crate::pipeline::{Analysis, analyze, on_large_stack};
use crate::source::Span;

/// Each stage in each language.
const SHADER_FORMS: [(Stage, Language); 4] = [
    (Stage::Compute, Language::Wgsl),
    (Stage::Fragment, Language::Wgsl),
    (Stage::Compute, Language::Glsl(GlslVersion::Desktop430)),
    (Stage::Fragment, Language::Glsl(GlslVersion::Es300)),
];

/// Everything that the compiler makes of one source text.
pub struct Compilation {
    /// As a terminal shows them, with a note for each shader that a kernel cannot have.
    pub diagnostics: String,
    /// The kernels that a host can call, before they are optimised.
    pub kernels: Vec<ir::Kernel>,
    /// The file name and the text of each shader.
    pub shaders: Vec<(String, String)>,
    /// Absent if there are errors.
    pub rust: Option<String>,
}

impl Compilation {
    /// Compiles `source` as the file `name`.
    pub fn of(name: &str, source: &str) -> Self {
        on_large_stack(|| Self::from_analysis(analyze_text(name, source))).unwrap()
    }

    /// The same, without any host code.
    pub fn of_kernels(name: &str, source: &str) -> Self {
        let options = Options { kernels_only: true, ..Options::default() };
        on_large_stack(|| Self::from_analysis(analyze(&[name.into()], &[(name, source)], &options)))
            .unwrap()
    }

    fn from_analysis(mut analysis: Analysis) -> Self {
        let rust = analysis.rust(&Options::default());
        let written = analysis.shaders(&SHADER_FORMS, None).unwrap_or_default();
        let reported =
            analysis.diagnostics.iter().map(|it| render::text(it, &analysis.sources, false));
        let omitted = written.iter().flat_map(|it| &it.omissions).map(|it| format!("note: {it}\n"));
        let shaders = written.iter().flat_map(|kernel| {
            kernel.shaders.iter().map(|it| (it.file_name(&kernel.name), it.text.clone()))
        });
        let kernels = analysis.program.into_iter().flat_map(|program| program.kernels);
        Self {
            diagnostics: reported.chain(omitted).collect(),
            kernels: kernels.filter_map(|kernel| Some(kernel.checked?.ir().clone())).collect(),
            shaders: shaders.collect(),
            rust,
        }
    }
}

/// One diagnostic, for an editor.
pub struct Mark {
    /// Its bytes in the source.
    pub range: std::ops::Range<usize>,
    pub is_error: bool,
    pub title: String,
    /// All of it, as a terminal shows it.
    pub text: String,
}

/// The diagnostics of the kernels in a source text, and whether it has host code too.
pub fn marks(name: &str, source: &str) -> (Vec<Mark>, bool) {
    let analysis = analyze(
        &[name.into()],
        &[(name, source)],
        &Options { kernels_only: true, ..Options::default() },
    );
    let (sources, (shown, _)) = (&analysis.sources, render::select(&analysis.diagnostics));
    let marks = shown.into_iter().map(|it| Mark {
        range: sources
            .inclusions(it.primary.span)
            .last()
            .or(Some(it.primary.span))
            .filter(|&at| !sources.is_built_in(at))
            .map_or(0..0, Span::range),
        is_error: it.severity == crate::diagnostics::Severity::Error,
        title: it.title.clone(),
        text: render::text(it, sources, false),
    });
    let is_host = |item: &_| matches!(item, crate::syntax::Item::Function(it) if !it.specifiers.is_kernel && !it.specifiers.is_reduce);
    (marks.collect(), analysis.units.iter().any(|unit| unit.items.iter().any(is_host)))
}

/// The diagnostics of one source text.
pub struct Report {
    pub codes: Vec<&'static str>,
    /// As a terminal shows them.
    pub text: String,
    /// Their own words, without the source that they quote.
    pub advice: String,
}

impl Report {
    pub fn of(source: &str) -> Self {
        let report = || {
            let analysis = analyze_text("example.br", source);
            let mut report =
                Report { codes: Vec::new(), text: String::new(), advice: String::new() };
            for each in &analysis.diagnostics {
                report.codes.push(each.code.id);
                report.text += &render::text(each, &analysis.sources, false);
                let words = [&each.title, &each.primary.message].into_iter().chain(&each.notes);
                report.advice.extend(words.chain(&each.hint).map(|line| format!("{line}\n")));
            }
            report
        };
        on_large_stack(report).unwrap()
    }
}

/// What a user would be told if the compiler wrote faulty code for a kernel.
pub fn compiler_fault() -> String {
    let Analysis { sources, .. } =
        analyze_text("example.br", "kernel void f(out float r<>) { r = 1; }");
    let (file, _) = sources.files().find(|(_, file)| !file.is_built_in).unwrap();
    render::text(&Diagnostic::compiler_fault(Span::new(file, 12..13), "why"), &sources, false)
}

fn analyze_text(name: &str, source: &str) -> Analysis {
    analyze(&[name.into()], &[(name, source)], &Options::default())
}

/// The kernels of one source text that a host can call, or its diagnostics.
pub fn kernels(source: &str) -> Result<Vec<ir::Kernel>, String> {
    let compile = || {
        let Analysis { program, diagnostics, sources, .. } = analyze_text("source.br", source);
        let report =
            || diagnostics.iter().map(|it| render::text(it, &sources, false)).collect::<String>();
        let kernels = program.ok_or_else(report)?.kernels.into_iter();
        Ok(kernels.filter_map(|kernel| Some(kernel.checked?.ir().clone())).collect())
    };
    on_large_stack(compile).map_err(|error| error.to_string())?
}
