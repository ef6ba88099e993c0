//! The commands and their options. The doc comments are the text of `--help`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};

use crate::diagnostics::{Code, codes};
use crate::emit::shader::GlslVersion;
use crate::options::{Level, Options, Warnings};

/// The compiler of the Brook stream language.
///
/// Given only a file, it writes Rust with the shaders inside.
#[derive(Parser)]
#[command(name = "brcc-rs", version, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub compile: Compile,
    #[command(flatten)]
    pub common: SourceOptions,
}

#[derive(Args)]
pub struct Compile {
    /// The .br file to compile
    #[arg(required = true)]
    pub file: Option<PathBuf>,
    /// Where to write the Rust [default: beside FILE, as .rs]
    #[arg(short, long, value_name = "OUT.rs")]
    pub output: Option<PathBuf>,
    /// Also write the shaders beside the Rust
    #[arg(short, long)]
    pub keep_shaders: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report errors and warnings, and write nothing
    Check {
        /// The files, each checked by itself
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Skip the bodies of host functions, and declarations that cannot be read
        #[arg(long)]
        kernels_only: bool,
        #[command(flatten)]
        common: SourceOptions,
    },
    /// Print or write the shaders, the Rust or a module
    Emit(Emit),
    /// Build a standalone executable
    Build {
        #[command(flatten)]
        inputs: Inputs,
        /// The executable to write
        #[arg(short, long, value_name = "EXE")]
        output: PathBuf,
        /// Spread its streams over the processes that mpirun starts
        #[arg(long)]
        mpi: bool,
        #[command(flatten)]
        common: SourceOptions,
    },
    /// Build a program, unless it is unchanged, and run it
    Run {
        /// Run again whenever one of the files, or one that they include, is saved
        #[arg(long)]
        watch: bool,
        #[command(flatten)]
        inputs: Inputs,
        /// The program's own arguments
        #[arg(last = true, value_name = "ARGS")]
        arguments: Vec<OsString>,
        #[command(flatten)]
        common: SourceOptions,
    },
    /// Run each NAME.br that has a NAME.gold, and compare their words
    Test {
        /// Programs, or folders to search
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Fail a program that runs for longer than this
        #[arg(long, value_name = "SECONDS", default_value_t = 600)]
        timeout: u32,
        /// The language of the host code
        #[arg(long, value_name = "LANGUAGE", default_value = "c")]
        host: Host,
        #[command(flatten)]
        common: SourceOptions,
    },
    /// Write an SDK that stands in for BrookGPU's and Brook+'s, for projects with C++ hosts
    Sdk {
        /// The folder to write it into, which may be the root of an old project
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// List the devices, and the back ends that each can run
    Devices,
    /// Explain an error or a warning, or list them all
    Explain {
        /// A code such as E0101, or a name such as unknown-header
        #[arg(value_parser = code)]
        code: Option<&'static Code>,
    },
    /// Serve an editor over standard input and output
    Lsp {
        /// Changes nothing; some editors always pass it
        #[arg(long, hide = true)]
        stdio: bool,
        #[command(flatten)]
        common: SourceOptions,
    },
    /// Print a script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Emit {
    /// The .br file
    pub file: PathBuf,
    /// The language to write
    #[arg(long)]
    pub target: Target,
    /// The kind of shader [default: compute for WGSL, fragment for GLSL]
    #[arg(long)]
    pub stage: Option<Stage>,
    /// The version of GLSL [default: 300es for fragment shaders, 310es for compute]
    #[arg(long, value_name = "VERSION")]
    pub glsl_version: Option<GlslVersion>,
    /// Only this kernel's shaders
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// Write files into this folder instead of printing
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub common: SourceOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Target {
    Wgsl,
    Glsl,
    Rust,
    /// The kernels, for the C interface to load
    Module,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Host {
    /// It is translated to Rust
    #[default]
    C,
    /// It goes to the compiler that CXX names
    #[value(name = "c++")]
    Cpp,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Stage {
    Compute,
    Fragment,
}

/// What goes into an executable.
#[derive(Args, Default)]
pub struct Inputs {
    /// The program's .br, .c and .cpp files, and object files to link
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The language of the host code
    #[arg(long, value_name = "LANGUAGE", default_value = "c")]
    pub host: Host,
    /// Link a C library
    #[arg(short = 'l', value_name = "LIBRARY")]
    pub libraries: Vec<String>,
    /// Look for libraries in this folder
    #[arg(short = 'L', value_name = "DIR")]
    pub library_dirs: Vec<PathBuf>,
}

/// The options of every command that reads source.
#[derive(Args)]
#[command(next_help_heading = "Source options")]
pub struct SourceOptions {
    /// Look for included files in this folder
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Define a macro, as 1 if it is given no value
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = definition)]
    defines: Vec<(String, String)>,
    /// Make every product with a zero factor zero, as early GPUs did
    #[arg(long)]
    legacy_multiply: bool,
    /// Silence a warning, by name or code, or all `warnings`
    #[arg(short = 'A', long, value_name = "WARNING")]
    allow: Vec<Warnings>,
    /// Make an error of a warning, by name or code, or of all `warnings`
    #[arg(long, value_name = "WARNING")]
    deny: Vec<Warnings>,
    /// Colour the diagnostics
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
    /// Write diagnostics for people, or as lines of JSON
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Json,
}

impl SourceOptions {
    pub fn options(&self) -> Options {
        let allowed = self.allow.iter().map(|&warnings| (warnings, Level::Allow));
        let denied = self.deny.iter().map(|&warnings| (warnings, Level::Deny));
        Options {
            include_dirs: self.include_dirs.clone(),
            defines: self.defines.clone(),
            legacy_multiply: self.legacy_multiply,
            levels: allowed.chain(denied).collect(),
            ..Options::default()
        }
    }
}

fn code(key: &str) -> Result<&'static Code, &'static str> {
    codes::find(key).ok_or("there is no such code; `brcc-rs explain` lists them")
}

pub fn definition(text: &str) -> Result<(String, String), &'static str> {
    let (head, value) = text.split_once('=').unwrap_or((text, "1"));
    let name = head.split('(').next().unwrap_or_default();
    match crate::lex::single_token(name) {
        Some(crate::lex::Kind::Word) => Ok((head.to_owned(), value.to_owned())),
        _ => Err("it must start with the name of a macro"),
    }
}
