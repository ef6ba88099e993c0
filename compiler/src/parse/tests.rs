//! Source text beside the shape of its tree, or beside the errors that it gives.

use super::*;
use crate::syntax::*;

fn list<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(" ")
}

/// The tree in prefix form, naming only what the tests need to tell apart.
fn show(node: Node) -> String {
    let variant = |debug: String| debug.split([' ', '(']).next().unwrap_or_default().to_owned();
    let name =
        |declarator: &Declarator| declarator.name.as_ref().map_or("_".into(), |it| it.name.clone());
    let head = match node {
        Node::Function(function) => format!("fn {}", name(&function.declarator)),
        Node::Declaration(it) => {
            format!("let {}", list(&it.declarators, |each| name(&each.declarator)))
        }
        Node::Parameter(parameter) => name(&parameter.declarator),
        Node::Specifiers(specifiers) => {
            let flags = [
                (specifiers.is_out, "out "),
                (specifiers.is_iter, "iter "),
                (specifiers.vout.is_some(), "vout "),
            ];
            let flags: String =
                flags.iter().filter(|(is_set, _)| *is_set).map(|(_, word)| *word).collect();
            match &specifiers.base {
                BaseType::Scalar(lane) => format!("{flags}{lane:?}"),
                BaseType::Vector(lane, width) => format!("{flags}{lane:?}{width}"),
                BaseType::Named(name) => format!("{flags}{}", name.name),
                other => variant(format!("{other:?}")),
            }
        }
        Node::Derived(steps) => list(steps, |step| variant(format!("{step:?}"))),
        Node::Initializer(Initializer::Expr(value)) => return show(Node::Expr(value)),
        Node::Initializer(other) => variant(format!("{other:?}")),
        Node::Stmt(Stmt { kind: StmtKind::Expr(_) | StmtKind::Declaration(_), .. }) => {
            return show(node.children()[0]);
        }
        Node::Stmt(statement) => variant(format!("{:?}", statement.kind)),
        Node::Expr(expression) => match &expression.kind {
            ExprKind::Name(name) => name.name.clone(),
            ExprKind::Int(literal) => literal.value.to_string(),
            ExprKind::Binary(op, ..) => op.symbol().into(),
            ExprKind::Unary(op, _) => op.symbol().into(),
            other => variant(format!("{other:?}")),
        },
    };
    let children: Vec<_> =
        node.children().into_iter().map(show).filter(|text| !text.is_empty()).collect();
    if children.is_empty() { head } else { format!("({head} {})", children.join(" ")) }
}

fn last_item(text: &str) -> Item {
    let (mut unit, _, diagnostics) = parse_text(text);
    assert_eq!(diagnostics.into_vec(), []);
    unit.items.pop().unwrap()
}

#[track_caller]
fn item(text: &str, expected: &str) {
    assert_eq!(show(Node::from(&last_item(text))), expected);
}

#[track_caller]
fn body(text: &str, expected: &str) {
    let Item::Function(function) =
        last_item(&format!("typedef int T; void f(int a, int b) {{ {text} }}"))
    else {
        panic!("not a function")
    };
    assert_eq!(list(&function.body.statements, |statement| show(Node::Stmt(statement))), expected);
}

/// Asserts each diagnostic's line and title.
#[track_caller]
fn errors(text: &str, expected: &[&str]) {
    let (_, sources, diagnostics) = parse_text(text);
    let show = |it: &Diagnostic| format!("{}: {}", sources.place(it.primary.span).line, it.title);
    assert_eq!(diagnostics.iter().map(show).collect::<Vec<_>>(), expected);
}

#[test]
fn operators_bind_as_in_c() {
    body(
        "a = b += a || b && a | b < a << 1 - -b * 2;",
        "(Assign a (Assign b (|| a (&& b (| a (< b (<< a (- 1 (* (- b) 2)))))))))",
    );
    body(
        "a - b - 1, a ? b : a ? 1 : 2;",
        "(Comma (- (- a b) 1) (Conditional a b (Conditional a 1 2)))",
    );
    body("indexof a.x + indexof(b).y;", "(+ (Member (IndexOf a)) (Member (IndexOf b)))");
}

#[test]
fn types_and_names_are_told_apart_by_scope() {
    body(
        "T * a; { int T; T * a; } (T) * b;",
        "(let a T Pointer) (Block (let T Int) (* T a)) (Cast T (* b))",
    );
    body("T *T = sizeof(T);", "(let T T Pointer (SizeOfExpr T))");
    body(
        "float fixed, uint; fixed * uint; T: a.T;",
        "(let fixed uint Float) (* fixed uint) (Labelled (Member a))",
    );
    item("typedef int T; int f(int T) { T * 2; }", "(fn f Int (Function (T Int)) (* T 2))");
    body("for (int T; a; ) if (b) T; else T; T x;", "(For (let T Int) a (If b T T)) (let x T)");
    item("struct { int a, fixed; } s;", "(let s (Record Int))");
    item("typedef unsigned uint; uint x;", "(let x uint)");
    item("struct N { N *next; }; N *N;", "(let N N Pointer)");
}

#[test]
fn an_undeclared_word_can_stand_as_a_type() {
    body(
        "vec4 v; Foo *p = (Foo *)a; b = (Bar)a;",
        "(let v vec4) (let p Foo Pointer (Cast Foo Pointer a)) (Assign b (Cast Bar a))",
    );
    body("g(n * a); if (n) a;", "(Call g (* n a)) (If n a)");
}

#[test]
fn constructors_and_the_declarations_like_them() {
    body(
        "float4 v(a, 1), w = {float2(a, b)};",
        "(let v w Float4 (Construct a 1) (List (Construct Float2 a b)))",
    );
    body(
        "float (*p)<> = &a; int (*g)(int); int (x);",
        "(let p Float Stream Pointer (& a)) (let g Int (Function Pointer (_ Int))) (let x Int)",
    );
    body(
        "b = float(*a) < (float(b)) + (int (*)[2])a;",
        "(Assign b (< (Construct Float (* a)) (+ (Construct Float b) (Cast Int (Array Pointer 2) a))))",
    );
    body("unsigned int2 v = unsigned int2(a, b);", "(let v UInt2 (Construct UInt2 a b))");
    body("a = static_cast<T>(b) + (T){1};", "(Assign a (+ (Cast T b) (CompoundLiteral T 1)))");
}

#[test]
fn streams_and_contextual_words() {
    item(
        "void f(int n, float (*s)<4>);",
        "(let f Void (Function (n Int) (s Float (Stream Pointer 4))))",
    );
    item("float s<1, int(2)>;", "(let s Float (Stream 1 (Construct Int 2)))");
    body(
        "iter float s<a >> 1, 2>=iter(0, 1);",
        "(let s iter Float (Stream (>> a 1) 2) (Call iter 0 1))",
    );
    item(
        "void kernel k(out T r<>, vout[2] int v<>, float *out);",
        "(let k Void (Function (r out T Stream) (v (vout Int 2) Stream) (out Float Pointer)))",
    );
    body(
        "discard; { int discard, vout[2]; discard; vout[1]; }",
        "Discard (Block (let discard vout Int (Array 2)) discard (Index vout 1))",
    );
}

#[test]
fn else_belongs_to_the_nearest_if_and_chains_are_flat() {
    body("if (a) if (b) 1; else if (2) 3; else 4;", "(If a (If b 1 2 3 4))");
    body("if (a) while (b) if (1) 2; else 3; else 4;", "(If a (While b (If 1 2 3)) 4)");
}

#[test]
fn old_style_definitions() {
    item(
        "char *f(a, b, c) char *b; float a; { }",
        "(fn f Char (Pointer Function (a Float) (b Char Pointer) (c Int)))",
    );
    item("extern \"C\" { main() { } }", "(fn main Int Function)");
}

#[test]
fn a_comment_just_above_is_the_doc() {
    let doc = |text| match last_item(text) {
        Item::Function(function) => function.doc,
        Item::Declaration(declaration) => declaration.doc,
        Item::Instance(_) => None,
    };
    assert_eq!(doc("// Far.\n\n// One.\n// Two.\nkernel void k() {}").unwrap(), "One.\nTwo.");
    assert_eq!(doc("/* A point. */\nstruct P { int x; };").unwrap(), "A point.");
    assert_eq!(doc("int a; // About a.\nint b;"), None);
}

#[test]
fn one_run_reports_each_error_once() {
    let text = "void f(int a) {\n int b = 1\n if (a +) { a; } else { b; }\n for (a b; ; ) a;\n g(a;\n}\nint x\nint y;";
    let expected = [
        "2: expected `;`",
        "3: expected an expression, found `)`",
        "4: expected `;`, found `b`",
        "5: expected `,` or `)`, found `;`",
        "7: expected `;`",
    ];
    errors(text, &expected);
    errors("void f() { do 1 +; while (1); }", &["1: expected an expression, found `;`"]);
    errors("struct P { int x; }\nint f() { }", &["1: expected `;` after this definition"]);
    errors("struct P { int x; }\nkernel void f() { }", &["1: expected `;`"]);
}

#[test]
fn unbalanced_braces_are_one_error() {
    errors(
        "void f() {\n if (1) { {\n}\nkernel void g() { }",
        &["2: this `{` has no `}`, or one inside it has none"],
    );
    errors(
        "void f(int a) {\n a; }\n if (a) a;\n return;\n}\nint g;",
        &["3: expected a declaration, found `if`"],
    );
}

#[test]
fn cpp_is_refused_by_name() {
    let features = [
        ("template <class T> T f(T a) { return a; }", "a template"),
        ("class A { int x; };", "a class"),
        ("using namespace std;", "a namespace"),
        ("void f() { std::cout << 1; }", "`::`"),
        ("void f(float &a) { }", "a reference"),
        ("void f(int a = 1) { }", "a default argument"),
        ("void f() { float *p = new float[3]; }", "`new`"),
        ("struct A { int get() { return 1; } };", "a member function"),
    ];
    for (text, feature) in features {
        errors(text, &[&format!("1: {feature} is C++, but host code must be C")]);
    }
    errors("int new, class; int f() { return new + class; }", &[]);
}

#[test]
fn words_of_other_languages() {
    errors("__global__ void f() { }", &["1: `__global__` is not a keyword, a type or a macro"]);
    errors("void f() { float kernel[9]; }", &["1: `kernel` is a keyword, and cannot be a name"]);
    errors("int a = 1 – 2;", &["1: `–` cannot be used in code"]);
}

#[test]
fn common_slips_are_one_error_with_a_hint() {
    let slips = [
        ("kernel void f(a<>) { }", "starts with its type"),
        ("kernel void f(float<> a) { }", "after the name"),
        ("kernel void f(out r<>) { }", "`out float r<>`"),
        ("kernel void f(vout float r<>) { }", "takes a bound"),
        ("void f(float s<>) { f(s<>); }", "name is enough"),
        ("void f(int i) { for (i = 0, i < 3, i++) { } }", "separated by `;`"),
        ("void f(int i) { if i > 0 { } }", "in parentheses"),
        ("void f(int n) { float s<n > 3 ? 1 : 2>; }", "first `>` ends"),
        ("void f();\n{ }", "`;` too many"),
        ("float s<1>;\nstreamRead(s, 0);", "outside a function"),
        ("int f() __attribute__(pure);", "two pairs"),
    ];
    for (text, words) in slips {
        let found = parse_text(text).2.into_vec();
        assert!(
            found.len() == 1 && found[0].hint.as_ref().is_some_and(|hint| hint.contains(words)),
            "{text}: {found:?}"
        );
    }
    errors("void f() { puts(\"a); }", &["1: this `\"` is not closed on its line"]);
    errors("void f(int a)\n a = 1;\n}", &["2: expected `;`, `=` or `{`, found `a`"]);
}
