//! Kernels that are loaded while the program runs.

use brcc::Loader;
use brook::module::{Arg, ParameterKind};
use brook::{Context, Domain, ErrorKind, Module, Runtime, args};

use super::additions::modules::additions as built;
use super::{BACK_ENDS, GPUS, each, start};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SOURCE: &str = "
typedef struct { int first, second; } Pair;
typedef struct { uchar kind; Pair pairs[2][3]; } Group;

// Scales and adds.
kernel void saxpy(float a, float x<>, float y<>, out float r<>) { r = a * x + y + N; }
reduce void sum(float v<>, reduce float total<>) { total += v; }
kernel void look_up(bool is_doubled, int table[3], inout Pair p<>) { p.first = table[p.second] << is_doubled; }
kernel void regroup(Pair with, inout Group g<>) { g.kind++; g.pairs[1][2] = with; }
kernel float twice(float a) { return 2 * a; }

template <typename T> kernel void negate(inout T v<>) { v = -v; }
template negate<float>, negate<int>;

int main() { abort(); }
";

fn load(source: &str) -> Result<Module> {
    Ok(Loader::new().define("N", "4").load_str("kernels.br", source)?)
}

fn cpu() -> Context {
    start(Runtime::Cpu, |_| {}).unwrap()
}

#[test]
fn loaded_kernels_take_the_streams_of_built_ones() -> Result {
    let module = load(SOURCE)?;
    for cx in each(&BACK_ENDS, |_| {}) {
        let (x, y) = (cx.stream_from(3, &[1.0f32, 2.0, 3.0])?, cx.stream::<f32>(3)?);
        module.kernel("saxpy")?.call(args![2.0f32, &x, &y, &y])?;
        assert_eq!(module.kernel("sum")?.reduce::<f32>(args![&y])?, 24.0);
        module.kernel("negate")?.call_on(Domain::new().size([1]), args![&y])?;
        module.kernel("sum")?.call(args![&y, &x.slice(0..1)?])?;
        assert_eq!(x.to_vec()?, [12.0, 2.0, 3.0]);

        let pairs = cx.stream_from(1, &[built::Pair { first: 2, second: 0 }])?;
        built::swap_all(&pairs)?;
        module.kernel("look_up")?.call(args![true, &[5, 6, 7], &pairs])?;
        assert_eq!(pairs.to_vec()?, [built::Pair { first: 14, second: 2 }]);
    }
    Ok(())
}

#[test]
fn loaded_and_built_kernels_fuse() -> Result {
    let module = load(SOURCE)?;
    for cx in each(&[Runtime::Cpu, Runtime::Compute], |it| it.limits.always_fuses = true) {
        let x = cx.stream_from(64, &[1.0f32; 64])?;
        built::saxpy(2.0f32, &x, &x, &x)?;
        module.kernel("negate<float>")?.call(args![&x])?;
        built::saxpy(1.0f32, &x, &x, &x)?;
        assert_eq!((x.to_vec()?, cx.stats().launches), (vec![-6.0; 64], 1));
    }
    Ok(())
}

#[test]
fn a_module_describes_its_kernels_and_structs() -> Result {
    let module = load(SOURCE)?;
    let names: Vec<_> = module.kernels().iter().map(|it| it.name()).collect();
    assert_eq!(names, ["saxpy", "sum", "look_up", "regroup", "negate<float>", "negate<int>"]);
    let look_up = module.kernel("look_up")?;
    let declared = "kernel void look_up(bool is_doubled, int table[3], inout Pair p<>)";
    assert_eq!(
        (look_up.to_string(), look_up.parameters()[2].kind()),
        (declared.into(), ParameterKind::InOut)
    );
    assert_eq!(module.kernel("saxpy")?.doc().trim(), "Scales and adds.");

    let [pair, group] = module.structs()[..] else { panic!("{:?}", module.structs()) };
    let pairs = &group.members()[1];
    assert_eq!((group.name(), group.size()), ("Group", 52));
    assert_eq!(
        (pairs.name(), pairs.offset(), pairs.element(), pairs.extents()),
        ("pairs", 4, pair, &[2, 3][..])
    );

    let groups = cpu().byte_stream(group, 1)?;
    module.kernel("regroup")?.call([Arg::bytes(&[9; 8]), Arg::from(&groups)])?;
    assert_eq!(groups.to_vec()?, [&[1][..], &[0; 43], &[9; 8]].concat());
    Ok(())
}

#[test]
fn a_wrong_call_says_what_was_expected_and_changes_nothing() -> Result {
    let (module, cx) = (load(SOURCE)?, cpu());
    let (x, ints) = (cx.stream_from(3, &[1.0f32; 3])?, cx.stream::<i32>(3)?);
    let (pairs, two) = (cx.stream::<built::Pair>(3)?, cx.stream::<f32>(2)?);
    let call = |name, args: &[Arg]| module.kernel(name).and_then(|it| it.call(args));
    let sum = module.kernel("sum")?;
    for (outcome, words) in [
        (call("saxpi", &[]), "no kernel `saxpi`; it has `saxpy`, `sum`"),
        (call("twice", &[]), "`twice` returns a value"),
        (
            call("saxpy", &args![&x]),
            "4 arguments, `float a, float x<>, float y<>, out float r<>`, but is given 1",
        ),
        (
            call("saxpy", &args![2.0, &x, &x, &x]),
            "`float a` takes a value of `float`, but is given a value of `f64`",
        ),
        (call("saxpy", &args![&x, &x, &x, &x]), "takes a value of `float`, but is given a stream"),
        (
            call("saxpy", &args![2f32, &ints, &x, &x]),
            "`float x<>` takes a stream of `float`, but is given a stream of `i32`",
        ),
        (
            call("look_up", &args![true, &[1, 2], &pairs]),
            "`int table[3]` has 3 elements, but the slice has 2",
        ),
        (
            call("negate", &args![&pairs]),
            "none of these:\n  kernel void negate<float>(inout float v<>)",
        ),
        (call("sum", &args![&x, &two]), "<2>"),
        (sum.reduce::<i32>(args![&x]).map(drop), "it gives a `float`, and not a `i32`"),
        (module.kernel("saxpy")?.reduce::<f32>(args![&x]).map(drop), "no reduce function"),
    ] {
        let error = outcome.unwrap_err();
        assert!(error.to_string().contains(words), "no `{words}` in: {error}");
    }
    assert_eq!(x.to_vec()?, [1.0; 3]);
    Ok(())
}

#[test]
fn a_faulty_source_gives_the_usual_diagnostics() -> Result {
    let error = load("kernel void f(out float r<>) {\n r = oops; }").unwrap_err().to_string();
    assert!(error.starts_with("error[E") && error.contains("kernels.br:2:6"), "{error}");
    let error =
        load("kernel float g(float a); kernel void f(out float r<>) { r = g(1); }").unwrap_err();
    assert!(error.to_string().contains("`g`"), "{error}");

    let unused = "kernel void f(float a<>, out float r<>) { r = 1; }";
    assert!(load(unused)?.warnings().starts_with("warning[W0504]"));
    assert!(Loader::new().deny("warnings").load_str("a.br", unused).is_err());
    Ok(())
}

#[test]
fn text_includes_only_from_the_folders_that_it_is_given() -> Result {
    let kernels = concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/additions");
    let includes = |folder: &str, header: &str| {
        let source =
            format!("#include \"{header}\"\nkernel void f(inout Pair p<>) {{ p.first++; }}");
        Loader::new().include(format!("{kernels}/{folder}")).load_str("a.br", source).is_ok()
    };
    assert!(includes("", "pair.h"));
    assert!(!includes("other", "../pair.h") && !includes("other", &format!("{kernels}/pair.h")));
    Loader::new().load_file(format!("{kernels}/other/other.br"))?.kernel("difference")?;
    Ok(())
}

#[test]
fn an_endless_loop_ends_with_an_error() -> Result {
    let module = load(
        "kernel void spin(int a<>, out int r<>) { while (r != a) r += 2; }
         reduce void never(int a<>, reduce int r<>) { while (r != 1) r += 2 * a; }",
    )?;
    let few_turns = |options: &mut brook::Options| options.limits.loop_turns = Some(1000);
    for cx in each(&BACK_ENDS, few_turns) {
        let a = cx.stream_from(100, &[7; 100])?;
        let outcome = module
            .kernel("spin")?
            .call(args![&a, &cx.stream::<i32>(100)?])
            .and_then(|()| cx.finish());
        let error = outcome.unwrap_err();
        assert!(
            error.kind() == ErrorKind::LoopLimit && error.to_string().contains("`spin`"),
            "{error}"
        );
    }

    let cx = start(Runtime::Cpu, few_turns).unwrap();
    let (odd, even) = (cx.stream_from(2, &[7; 2])?, cx.stream_from(2, &[8; 2])?);
    assert_eq!(
        module.kernel("never")?.reduce::<i32>(args![&even]).unwrap_err().kind(),
        ErrorKind::LoopLimit
    );
    assert!(module.kernel("spin")?.call(args![&odd, &odd]).is_err());
    module.kernel("spin")?.call(args![&even, &even])?;
    assert_eq!((odd.to_vec()?, even.to_vec()?), (vec![7; 2], vec![8; 2]));
    Ok(())
}

#[test]
fn an_endless_loop_of_pushes_ends_before_it_fills_the_memory() -> Result {
    let source = "kernel void flood(int a<>, vout[] int r<>) { while (a > 0) { r = a; push(r); } }";
    let cx = cpu();
    let (a, r) = (cx.stream_from(64, &[1; 64])?, cx.stream::<i32>(0)?);
    let error = load(source)?.kernel("flood")?.call(args![&a, &r]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LoopLimit);
    Ok(())
}

#[test]
fn dropping_a_module_frees_its_pipelines() -> Result {
    for cx in each(&GPUS, |_| {}) {
        let (module, x) = (load(SOURCE)?, cx.stream_from(2, &[1.0f32, 2.0])?);
        let kept = module.kernel("saxpy")?;
        kept.call(args![1f32, &x, &x, &x])?;
        cx.finish()?;
        module.kernel("negate")?.call(args![&x])?;
        drop(module);
        assert_eq!(x.to_vec()?, [-6.0, -8.0]);
        cx.finish()?;
        assert_eq!(cx.stats().freed_pipelines, 1, "on {}", cx.runtime());
        drop(kept);
        cx.finish()?;
        assert_eq!(cx.stats().freed_pipelines, 2, "on {}", cx.runtime());
    }
    Ok(())
}
