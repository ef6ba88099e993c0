//! Mutates the conformance programs and compiles the results: no text may crash the compiler.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `BRCC_FUZZ_CASES` | the seeds to try, as `FIRST..END` |
//! | `BRCC_FUZZ_KEEP` | a folder for the mutants that compile, to give to `brcc-rs build` |

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use fastrand::Rng;

use crate::diagnostics::{codes, render};
use crate::options::Options;
use crate::pipeline::{analyze, on_large_stack};
use crate::source::Files;

/// Pieces that the programs seldom have, or that lie at some edge.
const EDGE_TOKENS: &[&str] = &[
    "0",
    "-1",
    "2147483647",
    "4294967295",
    "0x80000000",
    "18446744073709551615",
    "1e39f",
    "1e-320",
    "09",
    "65536",
    "''",
    "'\\377'",
    "\"",
    "\"%n\"",
    "/*",
    "\\\n",
    "é",
    "\u{feff}",
    "\0",
    "\n#",
    "##",
    "...",
    "::",
    "<>",
    "[]",
    "{}",
    "()",
    "\n#define ",
    "\n#if ",
    "\n#else\n",
    "\n#endif\n",
    "\n#line 9\n",
    "\n#include __FILE__\n",
    "__VA_ARGS__",
    "defined",
    "void",
    "long",
    "bool",
    "double",
    "fixed4",
    "union",
    "enum",
    "typedef",
    "static",
    "extern",
    "const",
    "sizeof",
    "goto",
    "case",
    "default:",
    "discard;",
    "return",
    "vout[]",
    "iter",
    "shared",
    "Attribute[GroupSize(0)]",
];

/// The text under test, at any path.
struct Mutant(Vec<u8>);

impl Files for Mutant {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path == Path::new("fuzz.br") {
            Ok(self.0.clone())
        } else {
            Err(io::ErrorKind::NotFound.into())
        }
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Words, runs of space, and single other bytes.
fn pieces(program: &[u8]) -> Vec<&[u8]> {
    program.chunk_by(|&a, &b| (is_word(a) && is_word(b)) || (a == b' ' && b == b' ')).collect()
}

fn mutate(programs: &[Vec<&[u8]>], rng: &mut Rng) -> Vec<u8> {
    let mut text = programs[rng.usize(..programs.len())].clone();
    for _ in 0..=rng.usize(..3) * rng.usize(..3) {
        let donor =
            if rng.bool() { text.clone() } else { programs[rng.usize(..programs.len())].clone() };
        let (at, from) = (rng.usize(..text.len()), rng.usize(..donor.len()));
        let run =
            |start: usize, all: usize, rng: &mut Rng| start..all.min(start + rng.usize(1..20));
        let line = |text: &[&[u8]], at: usize| {
            let start = text[..at].iter().rposition(|piece| *piece == b"\n").unwrap_or(0);
            start
                ..text[at..]
                    .iter()
                    .position(|piece| *piece == b"\n")
                    .map_or(at, |length| at + length)
        };
        // Like for like often still parses, and so reaches the later stages.
        let class = |piece: &[u8]| {
            (is_word(piece[0]), piece[0].is_ascii_digit(), b"+-*/%<>&|^".contains(&piece[0]))
        };
        let alike = donor[from..].iter().find(|piece| class(piece) == class(text[at]));
        match (rng.u8(..12), alike) {
            (0, _) if at > 0 => drop(text.drain(run(at, text.len(), rng))),
            (1, _) => drop(text.splice(at..at, donor[run(from, donor.len(), rng)].to_vec())),
            (2, _) => text.insert(at, EDGE_TOKENS[rng.usize(..EDGE_TOKENS.len())].as_bytes()),
            (3, _) => text[at] = EDGE_TOKENS[rng.usize(..EDGE_TOKENS.len())].as_bytes(),
            (4, _) if rng.u8(..8) == 0 => text.truncate(at + 1),
            (4 | 5, _) => {
                let place = line(&text, at).start;
                text.splice(place..place, donor[line(&donor, from)].to_vec());
            }
            (_, Some(piece)) => text[at] = piece,
            (_, None) => text.insert(at, b"\xff"),
        }
    }
    text.concat()
}

/// Whether `mutant` compiles. Panics if the compiler does, or if it blames itself.
fn compile(mutant: &Mutant, options: &Options) -> bool {
    let mut analysis = analyze(&["fuzz.br".into()], mutant, options);
    let is_accepted = analysis.program.is_some();
    if !options.kernels_only {
        assert_eq!(analysis.rust(options).is_some(), is_accepted, "{:?}", analysis.diagnostics);
    }
    for diagnostic in render::select(&analysis.diagnostics).0 {
        let shown = render::text(diagnostic, &analysis.sources, false);
        assert_ne!(diagnostic.code, codes::emit::COMPILER_FAULT, "{shown}");
    }
    is_accepted && !options.kernels_only
}

#[test]
fn no_mutant_crashes_the_compiler() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conformance");
    let folders = ["core", "full", "errors", "kernels", "checked", "host", "c"]
        .map(|folder| root.join(folder).read_dir().unwrap());
    let mut paths: Vec<PathBuf> =
        folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension == "br" || extension == "c")
    });
    paths.sort();
    let programs: Vec<_> = paths.iter().map(|path| fs::read(path).unwrap()).collect();
    let programs: Vec<_> = programs.iter().map(|program| pieces(program)).collect();

    let cases = env::var("BRCC_FUZZ_CASES").unwrap_or("0..600".into());
    let (first, end) = cases.split_once("..").expect("BRCC_FUZZ_CASES is FIRST..END");
    let (mut accepted, mut crashes) = (0, Vec::new());
    let try_seed = |seed: u64| {
        let mutant = Mutant(mutate(&programs, &mut Rng::with_seed(seed)));
        let options = Options { kernels_only: seed.is_multiple_of(8), ..Options::default() };
        let folder = match catch_unwind(AssertUnwindSafe(|| compile(&mutant, &options))) {
            Ok(is_accepted) => {
                accepted += usize::from(is_accepted);
                env::var_os("BRCC_FUZZ_KEEP").filter(|_| is_accepted).map(PathBuf::from)
            }
            Err(_) => {
                crashes.push(seed);
                Some(env::temp_dir())
            }
        };
        if let Some(folder) = folder {
            fs::write(folder.join(format!("fuzz-{seed}.br")), mutant.0).unwrap();
        }
    };
    on_large_stack(|| (first.parse().unwrap()..end.parse().unwrap()).for_each(try_seed)).unwrap();
    assert!(
        crashes.is_empty(),
        "the seeds {crashes:?} crashed; see fuzz-SEED.br in {}",
        env::temp_dir().display()
    );
    println!("{accepted} mutants of {cases} compiled");
}
