//! The kernels that programs are drawn from.

use std::collections::HashMap;
use std::rc::Rc;

use brook::raw;
use brook_kernel::ir::{self, Param};

use crate::Result;
use crate::data::Grade;
use crate::generate::Family;

include!(concat!(env!("OUT_DIR"), "/random.rs"));

/// A random kernel, compiled.
pub struct Kernel {
    pub family: Family,
    pub source: String,
    /// Unoptimised.
    pub ir: ir::Kernel,
    pub descriptor: &'static raw::Kernel,
}

/// The kernels that were built in, or else fresh ones without end, which the CPU interprets.
pub struct Library {
    pub families: Vec<Family>,
    pub is_fresh: bool,
    built_in: HashMap<String, Rc<Kernel>>,
}

impl Library {
    pub fn new(families: Vec<Family>, is_fresh: bool) -> Library {
        Library { families, is_fresh, built_in: HashMap::new() }
    }

    pub fn kernel(&mut self, family: Family, seed: u64) -> Result<Rc<Kernel>> {
        if self.is_fresh {
            return Kernel::compile(family, seed, None);
        }
        let seed = seed % (ROUNDS * family.forms());
        let name = family.kernel_name(seed);
        if !self.built_in.contains_key(&name) {
            let code = BUILT_IN.iter().find(|it| it.name() == name).ok_or("no code is built in")?;
            self.built_in.insert(name.clone(), Kernel::compile(family, seed, Some(code))?);
        }
        Ok(self.built_in[&name].clone())
    }
}

impl Kernel {
    fn compile(family: Family, seed: u64, code: Option<&'static raw::Kernel>) -> Result<Rc<Self>> {
        let name = family.kernel_name(seed);
        let edited = if code.is_none() { edited_source(&name) } else { None };
        Kernel::of_source(family, edited.unwrap_or_else(|| family.source(seed)), code)
    }

    /// The last kernel of a text that is not of any family's making.
    pub fn fresh(source: String) -> Result<Rc<Self>> {
        Kernel::of_source(Family::Inexact, source, None)
    }

    fn of_source(
        family: Family,
        source: String,
        code: Option<&'static raw::Kernel>,
    ) -> Result<Rc<Self>> {
        let ir = brcc::testing::kernels(&source)?.pop().ok_or("no kernel")?;
        let descriptor = code.unwrap_or_else(|| {
            Box::leak(Box::new(raw::Kernel::carried(
                ir.name.to_string().leak(),
                ir.encode().leak(),
            )))
        });
        Ok(Rc::new(Kernel { family, source, ir, descriptor }))
    }

    /// The widest grade of argument for which it keeps its promises.
    pub fn admits(&self) -> Grade {
        let is_sum = self.ir.params.iter().any(|param| param.name == "sum");
        match self.family {
            Family::Large | Family::Integer => Grade::Tame,
            _ if is_sum => Grade::Tame,
            _ => Grade::Wild,
        }
    }

    /// What it promises of an output.
    pub fn grade_of(&self, output: &Param) -> Grade {
        match output.name.as_str() {
            "near" => Grade::Near,
            "some" => Grade::Subset,
            "open" => Grade::Open,
            _ if self.family == Family::Large => Grade::Tame,
            _ => Grade::widest_exact(&output.layout),
        }
    }
}

fn edited_source(name: &str) -> Option<String> {
    let folder = std::path::PathBuf::from(std::env::var_os("RANDOM_SOURCES")?);
    std::fs::read_to_string(folder.join(format!("{name}.br"))).ok()
}
