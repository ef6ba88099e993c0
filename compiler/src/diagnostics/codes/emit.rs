//! Codes 06xx: writing Rust and shaders.

codes! {
    /// The compiler checks the code that it makes, and this code failed the check. That is a bug in
    /// brcc-rs and never a fault of the program, so there is no example. Please report it, with
    /// the kernel that the message points to.
    COMPILER_FAULT = "E0690";
}
