//! Compiles the kernels.

fn main() {
    brcc::Build::new().file("src/kernels.br").compile();
}
