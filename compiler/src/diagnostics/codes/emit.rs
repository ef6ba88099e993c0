//! Codes 06xx: writing Rust and shaders.

codes! {
    /// A reduce function `f` becomes two Rust functions, `f` and `f_into`, so no kernel that the
    /// host can call may have the second name.
    ///
    /// ```brook
    /// reduce void sum(float a<>, reduce float r<>) { r += a; }
    /// kernel void sum_into(float a<>, float b<>, out float r<>) { r = a + b; }
    /// ```
    ///
    /// Rename either one.
    ///
    /// ```brook
    /// reduce void sum(float a<>, reduce float r<>) { r += a; }
    /// kernel void add(float a<>, float b<>, out float r<>) { r = a + b; }
    /// ```
    GENERATED_NAME = "E0601";

    /// The compiler checks the code that it makes, and this code failed the check. That is a bug in
    /// brcc-rs and never a fault of the program, so there is no example. Please report it, with
    /// the kernel that the message points to.
    COMPILER_FAULT = "E0690";
}
