//! A simulation in the terminal that takes up each save of its kernel, and goes on from where it is.

use anyhow::Result;
use brook::module::Kernel;
use brook::{Context, Float2, Stream, args};
use std::path::PathBuf;
use std::time::Duration;

const SHAPE: [usize; 2] = [64, 96];
const STEPS_A_FRAME: usize = 16;
const SHADES: &[u8] = b" .:-=+*#%@";

struct Simulation {
    path: PathBuf,
    /// The text that was last tried.
    source: String,
    /// The last version that worked.
    advance: Option<Kernel>,
    /// What is wrong with the file now.
    fault: String,
    dish: Stream<Float2>,
}

impl Simulation {
    fn new(path: PathBuf) -> Result<Simulation> {
        let drop_or_water =
            |_| if fastrand::u8(..12) == 0 { Float2::new(0.5, 1.0) } else { Float2::new(1.0, 0.0) };
        let cells: Vec<_> = (0..SHAPE[0] * SHAPE[1]).map(drop_or_water).collect();
        let dish = Context::new()?.stream_from(SHAPE, &cells)?;
        Ok(Simulation { path, source: String::new(), advance: None, fault: String::new(), dish })
    }

    /// Takes up the file if it has changed, unless it is faulty.
    fn reload(&mut self) {
        // An editor may have the file away for a moment, as it saves.
        let source = std::fs::read_to_string(&self.path).unwrap_or_else(|error| error.to_string());
        if source != std::mem::replace(&mut self.source, source.clone()) {
            match self.load() {
                Ok(advance) => (self.advance, self.fault) = (Some(advance), String::new()),
                Err(error) => self.fault = error.to_string(),
            }
        }
    }

    /// A trial step shows whether the kernel still has the parameters that it is called with.
    fn load(&self) -> Result<Kernel> {
        let advance = brcc::Loader::new().load_file(&self.path)?.kernel("advance")?;
        advance.call(args![&self.dish, &self.dish.context().stream::<Float2>(SHAPE)?])?;
        Ok(advance)
    }

    fn advance(&self, steps: usize) -> brook::Result<()> {
        let step = |advance: &Kernel| advance.call(args![&self.dish, &self.dish]);
        (0..steps).try_for_each(|_| self.advance.iter().try_for_each(step))
    }

    /// A character is about twice as tall as it is wide, so every other row is left out.
    fn picture(&self) -> brook::Result<String> {
        let shade =
            |cell: &Float2| char::from(SHADES[((cell.y * 25.0) as usize).min(SHADES.len() - 1)]);
        let cells = self.dish.to_vec()?;
        Ok(cells
            .chunks(SHAPE[1])
            .step_by(2)
            .flat_map(|row| row.iter().map(shade).chain(['\n']))
            .collect())
    }
}

fn main() -> Result<()> {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/live/pattern.br");
    let mut simulation = Simulation::new(std::env::args_os().nth(1).unwrap_or(own.into()).into())?;
    loop {
        simulation.reload();
        simulation.advance(STEPS_A_FRAME)?;
        let Simulation { path, fault, .. } = &simulation;
        println!(
            "\x1b[H\x1b[2J{}Edit {}. Ctrl-C ends.\n{fault}",
            simulation.picture()?,
            path.display()
        );
        std::thread::sleep(Duration::from_millis(30));
    }
}

#[test]
fn it_keeps_its_stream_and_the_last_good_kernel() -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    let mut simulation = Simulation::new(file.path().to_owned())?;
    let mut step_with = |source: &str| -> Result<(f32, String)> {
        std::fs::write(file.path(), source)?;
        simulation.reload();
        simulation.advance(1)?;
        Ok((simulation.dish.to_vec()?[0].x, simulation.fault.clone()))
    };
    let kernel =
        |body| format!("kernel void advance(float2 g[][], out float2 r<>) {{ r = {body}; }}");
    assert_eq!(step_with(include_str!("pattern.br"))?.1, "");
    assert_eq!(step_with(&kernel("5"))?, (5.0, String::new()));
    assert_eq!(step_with(&kernel("g[0][0] + 1"))?, (6.0, String::new()));
    let (value, fault) = step_with(&kernel("oops"))?;
    assert!(value == 7.0 && fault.contains("`oops`"), "{fault}");
    let (value, fault) = step_with("kernel void advance(out int r<>) { r = 1; }")?;
    assert!(value == 8.0 && fault.contains("takes 1 argument,"), "{fault}");
    assert_eq!(step_with(&kernel("g[0][0] * 2"))?, (16.0, String::new()));
    Ok(())
}
