//! The two types of floats. Numbers of either are held as `f64`.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    Float,
    Double,
}

impl Precision {
    /// The nearest number of this type.
    pub fn round(self, number: f64) -> f64 {
        if self == Self::Float { f64::from(number as f32) } else { number }
    }

    /// The least positive number that is normal.
    pub fn smallest(self) -> f64 {
        if self == Self::Float { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE }
    }

    pub fn largest(self) -> f64 {
        if self == Self::Float { f32::MAX.into() } else { f64::MAX }
    }

    /// In units in the last place. A denormal may be flushed to zero, and infinity counts as the
    /// largest number.
    pub fn error(self, found: f64, exact: f64, least_scale: f64) -> f64 {
        if found.is_nan() || exact.is_nan() {
            return if found.is_nan() == exact.is_nan() { 0.0 } else { f64::INFINITY };
        }
        let [found, exact] = [found, exact].map(|it| it.clamp(-self.largest(), self.largest()));
        if exact.abs() < self.smallest() * 1.001 && found == 0.0 {
            return 0.0;
        }
        let digits = if self == Self::Float { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        let scale = exact.abs().max(least_scale).max(self.smallest());
        libm::ldexp((found - exact).abs(), digits as i32 - 1 - libm::ilogb(scale))
    }
}
