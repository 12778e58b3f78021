use std::fmt::{self, Write};

/// A hash of text that is the same on every machine and in every version: 64-bit FNV-1a.
#[derive(Clone, Copy)]
pub(super) struct Fingerprint(pub u64);

impl Fingerprint {
    pub fn new() -> Fingerprint {
        Fingerprint(0xcbf2_9ce4_8422_2325)
    }

    /// Takes in one more field.
    #[must_use]
    pub fn and(mut self, field: impl fmt::Display) -> Fingerprint {
        _ = writeln!(self, "{field}");
        self
    }
}

impl Write for Fingerprint {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        Ok(())
    }
}
