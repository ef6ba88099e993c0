//! Codes 045x: overloads, operators and templates.

codes! {
    /// Several kernels have the name that is called, and none of them can take these arguments.
    ///
    /// ```brook
    /// kernel float size(float2 v) { return length(v); }
    /// kernel float size(float3 v) { return length(v); }
    /// kernel void f(float2x2 m<>, out float r<>) { r = size(m); }
    /// ```
    ///
    /// Pass what one of them takes, or write one more:
    ///
    /// ```brook
    /// kernel float size(float2 v) { return length(v); }
    /// kernel float size(float2x2 m) { return size(m[0]) + size(m[1]); }
    /// kernel void f(float2x2 m<>, out float r<>) { r = size(m); }
    /// ```
    NO_OVERLOAD = "E0450";

    /// Two kernels of one name suit a call equally well. An exact match wins, then one that needs only
    /// promotions, then one that converts, and last one that changes the number of lanes.
    ///
    /// ```brook
    /// kernel int twice(int n) { return 2 * n; }
    /// kernel uint twice(uint n) { return 2 * n; }
    /// kernel void f(float a<>, out int r<>) { r = twice(a); }
    /// ```
    ///
    /// Cast the argument:
    ///
    /// ```brook
    /// kernel int twice(int n) { return 2 * n; }
    /// kernel uint twice(uint n) { return 2 * n; }
    /// kernel void f(float a<>, out int r<>) { r = twice((int)a); }
    /// ```
    AMBIGUOUS_CALL = "E0451";

    /// A kernel such as `operator*` does not have the form of an operator. It takes two values, or one
    /// for a minus sign, and returns one. At least one of them is a struct.
    ///
    /// ```brook
    /// kernel float2 operator*(float2 a, float2 b) { return float2(a.x * b.x - a.y * b.y, dot(a, b.yx)); }
    /// ```
    ///
    /// Vectors and matrices keep their own operators, so give the kernel a name, or use a struct:
    ///
    /// ```brook
    /// kernel float2 times(float2 a, float2 b) { return float2(a.x * b.x - a.y * b.y, dot(a, b.yx)); }
    /// ```
    OPERATOR_FORM = "E0452";

    /// The arguments of a template are missing, disagree, or are of the wrong kind. A type is deduced
    /// from the parameters that have it, and a number only from the length of a local array.
    ///
    /// ```brook
    /// template <typename T>
    /// kernel T larger(T a, T b) { return a > b ? a : b; }
    /// kernel void f(float a<>, out float r<>) { r = larger(a, 1); }
    /// ```
    ///
    /// Give the arguments, from the first on, between `<` and `>`:
    ///
    /// ```brook
    /// template <typename T>
    /// kernel T larger(T a, T b) { return a > b ? a : b; }
    /// kernel void f(float a<>, out float r<>) { r = larger<float>(a, 1); }
    /// ```
    TEMPLATE_ARGUMENTS = "E0453";
}
