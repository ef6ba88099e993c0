//! Codes 01xx: reading, preprocessing and parsing.

codes! {
    /// The text does not follow the grammar of C with Brook's additions.
    ///
    /// ```brook
    /// kernel void twice(float a<>, out float r<>) { r = a * 2 }
    /// ```
    ///
    /// The message says what could have come next: here, a `;`.
    SYNTAX = "E0101";
}
