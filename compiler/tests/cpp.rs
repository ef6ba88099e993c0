//! C++ hosts, through `--host c++` and through the SDK, and the C interface from C.

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "main/sandbox.rs"]
mod sandbox;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use sandbox::{Outcome, Sandbox, repository};

const BACK_ENDS: [&str; 3] = ["cpu", "compute", "fragment"];
/// Each with its sources.
const PROGRAMS: [(&str, &str); 4] = [
    ("gpu_style", "kernels.br main.cpp"),
    ("host_in_br", "program.br"),
    ("plus_style", "kernels.br main.cpp"),
    ("structs", "forces.br shapes.br main.cpp"),
];

/// It is moved after it is written, as an SDK may be.
static SDK: LazyLock<PathBuf> = LazyLock::new(|| {
    let [first, moved] =
        ["new-sdk", "sdk"].map(|name| Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    Outcome::of(Sandbox::with(&[]).command(&["sdk"]).arg(&first)).success();
    _ = fs::remove_dir_all(&moved);
    fs::rename(first, &moved).unwrap();
    moved
});

fn copy_of(program: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    for entry in
        fs::read_dir(repository("tests/conformance/cpp").join(program)).unwrap().map(Result::unwrap)
    {
        sandbox.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    sandbox
}

/// Runs a shell command in which `$SDK` is the SDK, and Rust's tools are out of reach.
fn shell(sandbox: &Sandbox, line: &str) -> Outcome {
    let mut command = Command::new("sh");
    command.args(["-ec", line]).current_dir(sandbox.path("")).env("SDK", &*SDK);
    Outcome::of(command.envs([
        ("PATH", "/usr/bin:/bin"),
        ("RUSTC", "absent"),
        ("BRT_RUNTIME", "cpu"),
    ]))
}

#[track_caller]
fn assert_prints_gold(sandbox: &Sandbox, line: &str) {
    let words = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for back_end in BACK_ENDS {
        let printed = shell(sandbox, &format!("BRT_RUNTIME={back_end} {line}")).success();
        assert_eq!(words(printed), words(sandbox.read("expected.gold")), "on {back_end}");
    }
}

#[test]
fn every_program_prints_its_gold_when_the_command_builds_it() {
    for (program, sources) in PROGRAMS {
        let sandbox = copy_of(program);
        sandbox.brcc(&format!("build --host c++ {sources} -o app")).success();
        assert_prints_gold(&sandbox, "./app");
    }
}

#[test]
fn every_program_prints_its_gold_when_a_makefile_builds_it() {
    for (program, sources) in PROGRAMS {
        let sandbox = copy_of(program);
        let mut files: Vec<_> =
            sources.split(' ').map(|it| it.split('.').next().unwrap()).collect();
        // A file's header must be there before another includes it.
        files.sort_by_key(|&name| name != "shapes");
        let settings = "ROOTDIR = .\nBROOKDIR = $(SDK)\nEXECUTABLE = app\nLIBRARIES = $(RUNTIME_LIBS) cpu gpu ogl GLEE
            BRCCFLAGS = -k -p cpu -Ibuilt\nEXTRAINCLUDEDIR = built\nCFLAGS = -std=c++98 -Wall -Werror";
        sandbox.write(
            "Makefile",
            format!("{settings}\nFILES = {}\ninclude $(SDK)/common.mk\n", files.join(" ")),
        );
        shell(&sandbox, "make").success();
        assert_prints_gold(&sandbox, "bin/app");
    }
}

#[test]
fn cmake_finds_the_sdk() {
    let sandbox = copy_of("plus_style");
    let lists =
        "cmake_minimum_required(VERSION 3.14)\nproject(app CXX)\nfind_package(Brook REQUIRED)
        add_executable(app main.cpp)\nbrook_target_kernels(app kernels.br)";
    sandbox.write("CMakeLists.txt", lists);
    shell(&sandbox, "cmake -B build -DCMAKE_PREFIX_PATH=$SDK; cmake --build build").success();
    assert_prints_gold(&sandbox, "build/app");
}

#[test]
fn clang_builds_against_the_layout_of_brook_plus() {
    for (program, flags) in [("gpu_style", "-std=c++98"), ("structs", "-std=c++20")] {
        let sandbox = copy_of(program);
        let translate = "for file in $(ls -r *.br); do $SDK/sdk/bin/brcc_d $file; done";
        shell(&sandbox, &format!("{translate}; clang++ {flags} -Wall -Werror *.cpp -I$SDK/sdk/include -L$SDK/sdk/lib -lbrook_d -o app")).success();
        assert_prints_gold(&sandbox, "LD_LIBRARY_PATH=$SDK/sdk/lib ./app");
    }
}

#[test]
fn c_calls_kernels_and_leaks_nothing() {
    let sandbox = copy_of("from_c");
    sandbox.brcc("emit kernels.br --target module -o .").success();
    let flags = "$(PKG_CONFIG_PATH=$SDK/lib/pkgconfig pkg-config --cflags --libs brook)";
    shell(&sandbox, &format!("cc -std=c99 -pedantic -Wall -Werror main.c {flags} -o app"))
        .success();
    assert_prints_gold(&sandbox, "./app");
    shell(&sandbox, "valgrind -q --leak-check=full --errors-for-leak-kinds=definite,indirect --error-exitcode=9 ./app").success();
}

#[test]
fn the_header_lists_the_functions_in_the_order_of_the_runtime() {
    let read = |path| fs::read_to_string(repository(path)).unwrap();
    let (header, table) =
        (read("compiler/sdk/include/brook/api.h"), read("runtime/src/interface/table.rs"));
    let declared = header.split("(*").skip(2).map(|it| it.split(')').next().unwrap());
    let fields = table.split("pub struct Table").nth(1).unwrap().split("    pub ").skip(1);
    assert_eq!(
        declared.collect::<Vec<_>>(),
        fields.map(|it| it.split(':').next().unwrap()).collect::<Vec<_>>()
    );
}

#[test]
fn a_fault_of_brookgpus_ends_the_program_and_another_ir_version_is_named() {
    let source = "kernel void copy(float a<>, out float r<>) { r = a; }
        int main() { brook::stream a = brook::stream::create<int>(2); puts(\"before\"); copy(a, a); puts(\"after\"); }";
    let sandbox = Sandbox::with(&[("a.br", source)]);
    let build_and_run = "c++ a.cpp -I$SDK/include -L$SDK/bin -lbrook -o app; ./app";
    let outcome = shell(&sandbox, &format!("$SDK/bin/brcc a.br; {build_and_run}"));
    outcome.fails(1, "in `copy`: the stream given for `a` has another element type");
    assert_eq!(outcome.stdout, "before\n");

    let generated = sandbox.read("a.cpp");
    let version = generated
        .find("brook_loaded(")
        .map(|at| at + generated[at..].find('"').unwrap() + 1)
        .unwrap();
    sandbox.write("a.cpp", format!("{}\\177{}", &generated[..version], &generated[version + 4..]));
    shell(&sandbox, build_and_run)
        .fails(1, "another release of brcc-rs compiled it, to version 127");
}

#[test]
fn brcc_keeps_hand_written_files_and_fails_with_1() {
    let source = "#include \"k.h\"\nkernel void k(out float r<>) { r = SEVEN; }\nint main() { float s<1>; k(s); streamPrint(s); return SEVEN - 7; }";
    let sandbox = Sandbox::with(&[
        ("k.br", source),
        ("k.h", "#define SEVEN 7"),
        ("bad.br", "kernel void k(out float r<>) { r = q; }"),
        ("bad.cpp", "int x;"),
    ]);
    let printed = shell(
        &sandbox,
        "$SDK/bin/brcc k.br; $SDK/bin/brcc -o built/k k.br; c++ built/k.cpp -I$SDK/include -L$SDK/bin -lbrook; ./a.out",
    );
    assert_eq!((printed.success().trim(), &*sandbox.read("k.h")), ("7.00", "#define SEVEN 7"));
    shell(&sandbox, "$SDK/bin/brcc bad.br").fails(1, "bad.br:1:36");
    shell(&sandbox, "$SDK/bin/brcc -o bad k.br").fails(1, "would be overwritten");
    shell(&sandbox, "$SDK/bin/brcc -z k.br").fails(1, "usage: brcc");
}

#[test]
fn run_and_test_take_the_flag_and_the_error_without_it_suggests_it() {
    let sandbox = copy_of("host_in_br");
    fs::rename(sandbox.path("expected.gold"), sandbox.path("program.gold")).unwrap();
    sandbox.brcc("run program.br").fails(1, "`--host c++`");
    assert!(sandbox.brcc("test --host c++ .").success().ends_with("1 passed, 0 failed\n"));
    let profiled = Outcome::of(
        sandbox.command(&["run", "--host", "c++", "program.br"]).env("BRT_PROFILE", "1"),
    );
    assert!(profiled.stderr.contains("affine") && profiled.success().starts_with("rows 6 22"));
    sandbox.write(
        "wrong.br",
        "kernel void k(out float r<>) {\n r = 1;\n}\nint main() {\n    undeclared();\n}",
    );
    sandbox.brcc("run --host c++ wrong.br").fails(1, "wrong.br:5:5");
}

#[test]
fn the_names_and_macros_of_a_host_do_not_disturb_its_kernels() {
    let source = r#"#include "common.h"
        float kept<2>;
        #ifdef __GNUC__
        #define STEP 3
        #endif
        kernel void copy(float a<>, out float r<>) { r = a + STEP; }
        kernel void twice(float a<>, out float r<>) { r = 2 * a; }
        #define output "a name"
        int main() { float s<2>; copy(kept, s); twice(s, kept); streamPrint(kept); }"#;
    let header = "#include <algorithm>\nusing namespace std;\nextern float kept<2>;\nvoid twice(brook::stream, brook::stream);";
    let sandbox = Sandbox::with(&[("a.br", source), ("common.h", header)]);
    let build = "$SDK/bin/brcc a.br; c++ a.cpp -I$SDK/include -L$SDK/bin -lbrook; ./a.out";
    assert_eq!(shell(&sandbox, build).success().trim(), "6.00 6.00");
}

#[test]
fn a_header_from_an_earlier_build_gives_way_and_a_host_array_keeps_its_type() {
    let host = "#include \"brookgenfiles/k.h\"\nint main() { NUMBER c[2] = {2, 5}; brook::stream s = brook::stream::create<float>(1); k(c, s); streamPrint(s); }";
    let sandbox = Sandbox::with(&[
        ("k.br", "kernel void k(float c[2], out float r<>) { r = c[1]; }"),
        ("main.cpp", host),
        ("brookgenfiles/k.h", "#ifndef _K_AUTO_GENERATED_H_\n#error stale\n#endif\n"),
    ]);
    assert_eq!(
        sandbox.brcc("run --host c++ -DNUMBER=float k.br main.cpp").success().trim(),
        "5.00"
    );
    sandbox.brcc("run --host c++ -DNUMBER=double k.br main.cpp").fails(1, "main.cpp:2");
}
