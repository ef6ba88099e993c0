//! Large kernels, which use every type, operator and statement.
//!
//! Back ends may round differently, and one last bit would soon flip a branch. So the floats that a
//! kernel keeps are *tame*: multiples of 1/4 up to 256, of which short sums of products are exact.
//! Inexact functions go only to the output `near`, and all else must agree to the bit.

mod expression;
mod statement;

use super::Random;

/// A scalar or vector type.
#[derive(Clone, Copy, PartialEq)]
struct Type {
    lane: &'static str,
    width: usize,
}

impl Type {
    fn is_float(self) -> bool {
        matches!(self.lane, "float" | "double")
    }

    fn with_lane(self, lane: &'static str) -> Type {
        Type { lane, ..self }
    }

    fn with_width(self, width: usize) -> Type {
        Type { width, ..self }
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.width {
            1 => write!(f, "{}", self.lane),
            width => write!(f, "{}{width}", self.lane),
        }
    }
}

const INT: Type = Type { lane: "int", width: 1 };

/// Something that can be read. Each `$` in its text takes an index, and each `#` one of two lanes.
#[derive(Clone)]
struct Variable {
    text: String,
    ty: Type,
    is_writable: bool,
}

/// A sub-kernel: `result name(input, out output<>, grid)`.
#[derive(Clone)]
struct Helper {
    name: String,
    result: Type,
    input: Type,
    output: Type,
}

struct Generator {
    random: Random,
    has_doubles: bool,
    has_longs: bool,
    /// The name of the kernel's struct, and its members.
    record: (String, Vec<Variable>),
    /// The variables of that struct type, and whether each is writable.
    records: Vec<(String, bool)>,
    variables: Vec<Variable>,
    helpers: Vec<Helper>,
    /// What the sub-kernel that is being written returns.
    result: Option<Type>,
    /// The type of the variable output.
    pushed: Option<Type>,
    is_in_loop: bool,
    can_break: bool,
    names: usize,
}

/// A kernel with its struct, table and sub-kernels. The texts of several seeds can be joined.
pub fn source(name: &str, seed: u64) -> String {
    let mut random = Random(seed);
    let mut generator = Generator {
        has_doubles: random.one_in(10),
        has_longs: seed % 3 == 1,
        random,
        record: (format!("Record{seed}"), Vec::new()),
        records: Vec::new(),
        variables: Vec::new(),
        helpers: Vec::new(),
        result: None,
        pushed: None,
        is_in_loop: false,
        can_break: false,
        names: 0,
    };
    let mut text = generator.declarations(seed);
    for nth in 0..generator.random.below(3) {
        text += &generator.helper(format!("helper_{seed}_{nth}"));
    }
    text + &generator.kernel(name)
}

impl Generator {
    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn element_type(&mut self) -> Type {
        let lane = match self.random.below(10) {
            0..2 if self.has_doubles => "double",
            0..4 => "float",
            4 | 5 if self.has_longs => self.random.pick(&["long", "ulong"]),
            4..7 => "int",
            7 => "uint",
            _ => self.random.pick(&["char", "uchar", "short", "ushort"]),
        };
        Type { lane, width: self.random.pick(&[1, 1, 1, 2, 3, 4]) }
    }

    fn add(&mut self, text: impl Into<String>, ty: Type, is_writable: bool) {
        self.variables.push(Variable { text: text.into(), ty, is_writable });
    }

    fn add_record(&mut self, text: &str, is_writable: bool) {
        self.records.push((text.to_owned(), is_writable));
        for member in self.record.1.clone() {
            self.add(format!("{text}.{}", member.text), member.ty, is_writable);
        }
    }

    /// Runs `write`, and then forgets the names that it declared.
    fn scoped(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let (variables, records) = (self.variables.len(), self.records.len());
        let text = write(self);
        self.variables.truncate(variables);
        self.records.truncate(records);
        text
    }

    fn declarations(&mut self, seed: u64) -> String {
        let [a, b, c, item] = [(); 4].map(|()| self.element_type());
        let length = self.random.pick(&[2, 3, 9]);
        let members = [("a", a), ("inner.b", b), ("inner.c[$]", c.with_width(1))];
        let member =
            |(text, ty): (&str, Type)| Variable { text: text.into(), ty, is_writable: true };
        self.record.1 = members.map(member).into();
        let items = [(); 3].map(|()| self.literal(item)).join(", ");
        self.add(format!("TABLE{seed}[$]"), item, false);
        format!(
            "typedef struct {{ {b} b; {} c[{length}]; }} Inner{seed};\n\
             typedef struct {{ {a} a; Inner{seed} inner; }} Record{seed};\n\
             const {item} TABLE{seed}[] = {{{items}}};\n",
            c.lane
        )
    }

    fn helper(&mut self, name: String) -> String {
        let [result, input, output] = [(); 3].map(|()| self.element_type());
        self.result = Some(result);
        let body = self.scoped(|this| {
            this.add("given", input, true);
            this.add("back", output, true);
            this.add("grid[$][$]", INT.with_lane("float"), false);
            format!("{}return {};\n", this.statements(2, 1), this.value(result, 2))
        });
        self.result = None;
        let head =
            format!("kernel {result} {name}({input} given, out {output} back<>, float grid[][])");
        self.helpers.push(Helper { name, result, input, output });
        format!("{head} {{\n{body}}}\n")
    }

    fn kernel(&mut self, name: &str) -> String {
        let parameters = self.parameters().join(", ");
        let (mut attribute, mut body) = ("", String::new());
        if self.random.one_in(16) {
            attribute = "Attribute[GroupSize(4, 2, 1)]\n";
            let place = "instanceInGroup().y * 4 + instanceInGroup().x";
            let value = self.literal(INT);
            body = format!(
                "shared int tile[8];\ntile[{place}] = instance().x ^ {value};\nsyncGroup();\n"
            );
            self.add("tile[$]", INT, false);
        }
        for lane in ["x", "y", "z", "w"] {
            body += &format!("near.{lane} = {};\n", self.approximation());
        }
        let first_local = self.variables.len();
        body += &self.statements(6, 2);
        if self.random.one_in(4) {
            body += &self.many_calls();
        }
        // What the kernel has computed must reach an output, or the optimiser would drop it.
        for Variable { text, ty, .. } in self.variables.split_off(first_local) {
            let (text, ty) = (self.indexed(&text, 0), ty.with_lane("int"));
            let lanes = &"xyzw"[..ty.width];
            body += &format!("digest.{lanes} = digest.{lanes} * 31 + ({ty})({text} * 4);\n");
        }
        format!("{attribute}kernel void {name}({parameters}) {{\n{body}}}\n")
    }

    fn parameters(&mut self) -> Vec<String> {
        let mut list =
            ["float grid[][]", "out float4 near<>", "out int4 digest<>"].map(String::from).to_vec();
        self.add("grid[$][$]", INT.with_lane("float"), false);
        self.add("grid[#]", INT.with_lane("float"), false);
        self.add("digest", INT.with_width(4), true);
        self.add("instance().xy", INT.with_width(2), false);
        self.add("min(indexof(near).xy, 256.0f)", Type { lane: "float", width: 2 }, false);
        // The words before the type, the brackets after the name, and the brackets of a use.
        let usual =
            [("", "", ""), ("", "<>", ""), ("", "<>", ""), ("", "[]", "[$]"), ("out ", "<>", "")];
        let scatter = ("out ", "[][]", "[instance().y][instance().x + 1]");
        let (extra, rare) = (self.random.pick(&usual), self.random.one_in(12).then_some(scatter));
        for (words, brackets, index) in usual.into_iter().chain([extra]).chain(rare) {
            let (name, ty, is_output) = (self.name("p"), self.element_type(), !words.is_empty());
            if self.random.one_in(6) {
                list.push(format!("{words}{} {name}{brackets}", self.record.0));
                self.add_record(&format!("{name}{index}"), is_output);
                continue;
            }
            list.push(format!("{words}{ty} {name}{brackets}"));
            self.add(format!("{name}{index}"), ty, is_output);
            if brackets == "<>" && self.random.one_in(4) {
                self.add(format!("min(indexof({name}).x, 256.0f)"), INT.with_lane("float"), false);
            }
        }
        if self.random.one_in(6) {
            let (lane, scale) = self.random.pick(&[("fixed", 255), ("shortfixed", 65535)]);
            let ty = self.element_type().with_lane(lane);
            list.extend([format!("{ty} shade<>"), format!("out {ty} tint<>")]);
            let whole = ty.with_lane("int");
            self.add(format!("(({whole})round(shade * {scale}))"), whole, false);
            self.add("tint", ty.with_lane("float"), true);
        }
        if self.random.one_in(12) {
            let (ty, bound) = (self.element_type(), self.random.pick(&["", "1", "2"]));
            list.push(format!("vout[{bound}] {ty} kept<>"));
            self.pushed = Some(ty);
        }
        list
    }
}
