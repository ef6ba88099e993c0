//! Sub-kernels that only compute. Each is translated once, as a subroutine of the kernel.

use std::collections::HashMap;
use std::rc::Rc;

use brook_kernel::ir::{
    Expr, Implied, Kind, ParamId, Space, Stmt, Subroutine, SubroutineId, Value,
};

use super::code::Code;
use super::leaves;
use super::lowering::{Local, Lowering};
use super::outside::Definition;
use super::storage::Storage;
use crate::check::KernelId;

/// A sub-kernel that takes and gives more scalars than this is written into its callers.
const MOST_PASSED: usize = 64;

/// A sub-kernel, whether it is precise, and the gather array of the kernel that each of its own stands for.
type Instance = (KernelId, bool, Vec<ParamId>);

/// The subroutines of the kernel that is being translated.
#[derive(Default)]
pub struct Subroutines {
    pub written: Vec<Subroutine>,
    /// Each one's id, and what it adds to the size of a kernel.
    known: HashMap<Instance, (SubroutineId, usize)>,
}

impl<'a> Lowering<'_, 'a> {
    /// Whether the kernel that has just been translated on its own could be a subroutine.
    pub fn only_computes(&self) -> bool {
        let (root, types) = (&self.root, &self.checker.types);
        let passed =
            root.params.iter().filter(|it| !matches!(it.kind, Kind::Gather(_))).map(|it| &it.ty);
        let scalars =
            passed.chain([&root.result]).map(|ty| leaves::count_up_to(types, ty, MOST_PASSED));
        self.is_plain_function()
            && scalars.fold(0, usize::saturating_add) <= MOST_PASSED
            && self.implied.iter().all(|it| matches!(it, Implied::Contents(_)))
    }

    /// Whether it works on its arguments alone, and knows nothing of the element that it runs for.
    pub fn is_plain_function(&self) -> bool {
        let function = self.code.function();
        let knows_its_element = |stmt: &Stmt| {
            matches!(
                stmt,
                Stmt::Let(_, Expr::Position(..)) | Stmt::Push(..) | Stmt::Sync | Stmt::Discard(_)
            )
        };
        let is_array = |id: ParamId| matches!(self.root.params[id.index()].kind, Kind::Gather(_));
        self.root.params.iter().all(|it| {
            matches!(it.kind, Kind::Constant | Kind::Input | Kind::Output | Kind::Gather(_))
        }) && self.implied.iter().all(|it| {
            matches!(*it, Implied::Contents(_))
                || matches!(*it, Implied::Extents(id) if is_array(id))
        }) && function.arrays.iter().all(|array| array.space != Space::Shared)
            && !function.any(knows_its_element)
    }

    /// The gather arrays that a callee's own stand for, if each is a whole parameter of the kernel.
    pub fn whole_gathers(&self, callee: &Definition, locals: &[Local]) -> Option<Vec<ParamId>> {
        let gathers =
            callee.params.iter().zip(locals).filter(|(it, _)| matches!(it.kind, Kind::Gather(_)));
        let whole = gathers.map(|(_, local)| local.storage.as_ref()?.whole_array());
        whole
            .map(|id| id.filter(|id| matches!(self.root.params[id.index()].kind, Kind::Gather(_))))
            .collect()
    }

    /// As [`Lowering::run_callee`], by a call.
    pub fn call_subroutine(
        &mut self,
        instance: Instance,
        callee: &Rc<Definition<'a>>,
        locals: Vec<Local>,
    ) -> Option<Storage> {
        let inputs = passed(callee, &locals, |kind| !matches!(kind, Kind::Gather(_)));
        let (arguments, outputs) =
            (self.load_all(&inputs), passed(callee, &locals, |it| it == Kind::Output));
        let (id, size) = match self.subroutines.known.get(&instance) {
            Some(&known) => known,
            None => self.write_subroutine(callee, locals),
        };
        self.subroutines.known.insert(instance, (id, size));
        self.steps += size;

        let types = self.subroutines.written[id.index()].results().into_iter();
        let results: Vec<_> = types.map(|ty| self.code.var(&callee.name, ty)).collect();
        self.code.push(Stmt::Call { callee: id, arguments, results: results.clone() });
        let mut returned: Vec<_> = results.into_iter().map(|var| self.code.get(var)).collect();
        for output in &outputs {
            let rest = returned.split_off(leaves::count(&self.checker.types, &output.ty));
            self.store(output, &std::mem::replace(&mut returned, rest));
        }
        (!returned.is_empty())
            .then(|| Storage::of_values(&self.checker.types, &callee.result, &returned))
    }

    /// Its results are the leaves of its `out` parameters, and then those of its value.
    fn write_subroutine(
        &mut self,
        callee: &Rc<Definition<'a>>,
        mut locals: Vec<Local>,
    ) -> (SubroutineId, usize) {
        let rules = self.code.rules;
        let code = std::mem::replace(&mut self.code, Code::new(rules));
        let (globals, steps) = (std::mem::take(&mut self.globals), self.steps);
        let mut params = Vec::new();
        for (param, local) in callee.params.iter().zip(&mut locals) {
            if !matches!(param.kind, Kind::Gather(_)) {
                let arguments =
                    leaves::types(&self.checker.types, &param.ty).into_iter().map(|ty| {
                        params.push(ty);
                        self.code.define(ty, Expr::Argument(params.len() as u32 - 1))
                    });
                let (arguments, storage): (Vec<_>, _) =
                    (arguments.collect(), self.variable(&param.name, &param.ty));
                self.store(&storage, &arguments);
                local.storage = Some(storage);
            }
        }
        let mut results = passed(callee, &locals, |kind| kind == Kind::Output);
        results.extend(self.run_callee(callee, locals));
        let results = self.load_all(&results);
        self.code.push(Stmt::Return(results));

        let size = self.size() - steps;
        let function = std::mem::replace(&mut self.code, code).finish();
        (self.globals, self.steps) = (globals, steps);
        self.subroutines.written.push(Subroutine { name: callee.name.clone(), params, function });
        (SubroutineId(self.subroutines.written.len() as u32 - 1), size)
    }

    fn load_all(&mut self, places: &[Storage]) -> Vec<Value> {
        places.iter().flat_map(|place| place.load(&mut self.code, &self.checker.types)).collect()
    }
}

/// Where the parameters of some kinds are kept.
fn passed(callee: &Definition, locals: &[Local], is_wanted: impl Fn(Kind) -> bool) -> Vec<Storage> {
    let wanted = callee.params.iter().zip(locals).filter(|(param, _)| is_wanted(param.kind));
    wanted.filter_map(|(_, local)| local.storage.clone()).collect()
}
