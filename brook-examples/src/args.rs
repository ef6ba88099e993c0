//! The command line of an example.

use clap::builder::RangedU64ValueParser;
use clap::{Arg, ArgMatches, Command, value_parser};
use std::path::{Path, PathBuf};

/// Below this there is too little to draw or to check.
const LEAST_SIZE: u64 = 16;
/// The references take gigabytes of the host's memory by now.
const MOST_ELEMENTS: u64 = 1 << 28;

/// What `--size` measures, and its default.
#[derive(Clone, Copy)]
pub enum Size {
    /// The side of a square.
    Side(&'static str, usize),
    /// How many things there are.
    Count(&'static str, usize),
}

/// What the user asked of an example.
pub struct Args {
    /// `--size`.
    pub size: usize,
    /// The user's own picture, for an example that takes one.
    pub picture: Option<PathBuf>,
    name: &'static str,
    out: Option<PathBuf>,
}

impl Args {
    /// Reads `--size` and `--out`, or says what is wrong and exits.
    pub fn parse(name: &'static str, size: Size) -> Args {
        Args::new(name, &command(name, size).get_matches(), size)
    }

    /// The same, for an example that also takes a picture.
    pub fn parse_with_picture(name: &'static str, size: Size) -> Args {
        let picture = Arg::new("PICTURE")
            .value_parser(value_parser!(PathBuf))
            .help("A PNG or JPEG to use instead of the generated scene");
        let matches = command(name, size).arg(picture).get_matches();
        let picture = matches.get_one("PICTURE").cloned();
        Args { picture, ..Args::new(name, &matches, size) }
    }

    fn new(name: &'static str, matches: &ArgMatches, size: Size) -> Args {
        let (Size::Side(_, default) | Size::Count(_, default)) = size;
        let size = matches.get_one("size").copied().unwrap_or(default);
        Args { size, picture: None, name, out: matches.get_one("out").cloned() }
    }

    /// Where the picture goes: the file that `--out` names, or else one in that folder or in cargo's.
    pub(crate) fn output(&self, extension: &str) -> PathBuf {
        match self.out.clone().unwrap_or_else(target_folder) {
            file if file.extension().is_some() && !file.is_dir() => file,
            folder => folder.join(self.name).with_extension(extension),
        }
    }
}

fn command(name: &'static str, size: Size) -> Command {
    let (help, default, most) = match size {
        Size::Side(of, default) => (format!("The side of {of}"), default, MOST_ELEMENTS.isqrt()),
        Size::Count(of, default) => (format!("The number of {of}"), default, MOST_ELEMENTS),
    };
    let size = Arg::new("size")
        .long("size")
        .value_name("N")
        .value_parser(RangedU64ValueParser::<usize>::new().range(LEAST_SIZE..=most))
        .help(format!("{help} [default: {default}]"));
    let out = Arg::new("out")
        .long("out")
        .value_name("PATH")
        .value_parser(value_parser!(PathBuf))
        .help("A file or folder for the picture, if there is one [default: target]");
    let back_ends = "BRT_RUNTIME=compute, fragment or cpu chooses the back end.";
    Command::new(name).args([size, out]).after_help(back_ends)
}

/// The folder that cargo built this program in, which it marks with a tag.
fn target_folder() -> PathBuf {
    let program = std::env::current_exe().unwrap_or_default();
    let tagged = program.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists());
    tagged.unwrap_or(Path::new("target")).to_owned()
}
