//! Random statements. Every loop has a counter that only the loop changes, so every loop ends.

use super::{Generator, INT, Variable};

impl Generator {
    /// Up to twice `count` statements, which nest `depth` deep.
    pub(super) fn statements(&mut self, count: usize, depth: usize) -> String {
        let count = count + self.random.below(count);
        (0..count).map(|_| self.statement(depth) + "\n").collect()
    }

    /// Calls of sub-kernels, if there are any, in more places than are worth inlining.
    pub(super) fn many_calls(&mut self) -> String {
        let guarded_call = |_| {
            let call = self.call(INT, 0)?;
            Some(format!("if ({}) digest.w = digest.w * 31 + {call};\n", self.condition(0)))
        };
        (0..6).filter_map(guarded_call).collect()
    }

    fn block(&mut self, depth: usize) -> String {
        format!("{{\n{}}}", self.scoped(|this| this.statements(2, depth)))
    }

    fn statement(&mut self, depth: usize) -> String {
        match self.random.below(if depth == 0 { 11 } else { 16 }) {
            0..3 => self.declaration(),
            3 => format!("if ({} && {}) {}", self.condition(0), self.condition(0), self.jump()),
            4 => self.rare().unwrap_or_else(|| self.declaration()),
            5..11 => format!("{};", self.assignment(2)),
            11 | 12 => self.branches(depth - 1),
            13 | 14 => self.repetition(depth - 1),
            _ => self.switch(depth - 1),
        }
    }

    fn declaration(&mut self) -> String {
        let (name, mut ty) = (self.name("v"), self.element_type());
        if self.random.one_in(10) {
            ty = ty.with_lane("bool");
        }
        let (text, index) = match self.random.below(10) {
            0 => {
                self.add_record(&name, true);
                return format!("{} {name};", self.record.0);
            }
            1 => (format!("{ty} {name};"), ""),
            2 => {
                let items = [(); 2].map(|()| self.value(ty, 1)).join(", ");
                (format!("{ty} {name}[{}] = {{{items}}};", 2 + self.random.below(4)), "[$]")
            }
            3 => (format!("{ty} {name}[2][3] = {{{{{}}}}};", self.value(ty, 1)), "[$][$]"),
            _ => (format!("{ty} {name} = {};", self.value(ty, 2)), ""),
        };
        self.add(name + index, ty, true);
        text
    }

    /// A struct assignment, a `push`, or an intrinsic with `out` arguments.
    fn rare(&mut self) -> Option<String> {
        if let Some(ty) = self.pushed {
            return Some(format!("kept = {}; push(kept);", self.value(ty, 1)));
        }
        if let Some((target, _)) =
            self.records.iter().rfind(|(_, is_writable)| *is_writable).cloned()
        {
            let [a, b] = [(); 2].map(|()| self.random.pick(&self.records).0);
            let copy = format!("{target} = @ ? {a} : {b};");
            let condition = self.condition(0);
            return Some(self.indexed(&copy, 0).replace('@', &condition));
        }
        let (target, ty) = self.target(|it: &Variable| it.ty.lane == "float", Some(1))?;
        let form = self.random.pick(&[
            "digest.x += (int)(modf(T, ~) * 4);",
            "digest.y += (int)(frexp(T, ~) * 2048);",
            "sincos(3 * U, near.x, near.y);",
        ]);
        let is_in_reach = self.result.is_none();
        is_in_reach.then(|| self.expand(form, ty, 1).replace(", ~)", &format!(", {target})")))
    }

    fn jump(&mut self) -> String {
        match (self.random.below(8), self.result) {
            (0..3, _) if self.can_break => "break;".to_owned(),
            (3..6, _) if self.is_in_loop => "continue;".to_owned(),
            (6, _) => "discard;".to_owned(),
            (7, None) => "return;".to_owned(),
            (_, Some(ty)) => format!("return {};", self.value(ty, 1)),
            _ => format!("{};", self.assignment(1)),
        }
    }

    fn branches(&mut self, depth: usize) -> String {
        let (count, depth) =
            self.random.pick(&[(1, depth), (1, depth), (1, depth), (2, depth), (5, 0)]);
        let arms: Vec<_> = (0..count)
            .map(|_| format!("if ({}) {}", self.condition(1), self.block(depth)))
            .collect();
        let otherwise = self.random.one_in(2).then(|| self.block(depth));
        arms.into_iter().chain(otherwise).collect::<Vec<_>>().join(" else ")
    }

    fn repetition(&mut self, depth: usize) -> String {
        let counter = self.name("i");
        let bound = match self.random.below(3) {
            0 => format!("({} & 3)", self.value(INT, 1)),
            _ => self.random.below(5).to_string(),
        };
        let ty = INT.with_lane(self.random.pick(&["int", "int", "uint", "float", "uchar"]));
        let around = (self.is_in_loop, self.can_break);
        (self.is_in_loop, self.can_break) = (true, true);
        let body = self.scoped(|this| {
            this.add(&counter, ty, false);
            this.block(depth)
        });
        (self.is_in_loop, self.can_break) = around;
        match self.random.below(6) {
            0 => format!("{{ {ty} {counter} = 0; while ({counter}++ < {bound}) {body} }}"),
            1 => format!("{{ {ty} {counter} = 0; do {body} while (++{counter} < {bound}); }}"),
            2 => format!("for ({ty} {counter} = {bound}; {counter} > 0; {counter}--) {body}"),
            3 => format!("for ({ty} {counter} = 1; {counter} <= {bound}; {counter} += 2) {body}"),
            _ => format!("for ({ty} {counter} = 0; {counter} < {bound}; {counter}++) {body}"),
        }
    }

    fn switch(&mut self, depth: usize) -> String {
        let mut text = format!("switch ({} % 4) {{\n", self.value(INT, 1));
        let could_break = std::mem::replace(&mut self.can_break, true);
        let mut labels = vec!["case 0", "case 1", "case 2: case -1", "case 3", "default"];
        for _ in 0..2 + self.random.below(2) {
            let label = labels.remove(self.random.below(labels.len()));
            let ending = if self.random.one_in(3) { "" } else { " break;" };
            text += &format!("{label}: {}{ending}\n", self.block(depth));
        }
        self.can_break = could_break;
        text + "}"
    }
}
