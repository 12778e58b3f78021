use std::fmt;

/// An annotation mark, by its number in the PGN standard. `{}` writes its symbol or its number.
///
/// ```
/// use alquerque_engine::pgn::Glyph;
///
/// assert_eq!(Glyph::BLUNDER.to_string(), "??");
/// assert_eq!(Glyph(18).to_string(), "$18");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Glyph(pub u8);

/// The symbols of the marks that judge a turn, from `$1`.
const SUFFIXES: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

impl Glyph {
    /// `!`
    pub const GOOD: Glyph = Glyph(1);
    /// `?`
    pub const MISTAKE: Glyph = Glyph(2);
    /// `!!`
    pub const BRILLIANT: Glyph = Glyph(3);
    /// `??`
    pub const BLUNDER: Glyph = Glyph(4);
    /// `!?`
    pub const INTERESTING: Glyph = Glyph(5);
    /// `?!`
    pub const DUBIOUS: Glyph = Glyph(6);

    /// The symbol, if this mark judges a turn and so may be joined to it.
    pub(crate) fn suffix(self) -> Option<&'static str> {
        SUFFIXES.get(usize::from(self.0).checked_sub(1)?).copied()
    }

    pub(crate) fn parse(text: &str) -> Option<Glyph> {
        if let Some(number) = text.strip_prefix('$') {
            return number.parse().ok().map(Glyph);
        }
        Some(Glyph(match text {
            "=" => 10,
            "∞" => 13,
            "+=" | "+/=" | "⩲" => 14,
            "=+" | "=/+" | "⩱" => 15,
            "+/-" | "±" => 16,
            "-/+" | "∓" => 17,
            "+-" => 18,
            "-+" => 19,
            _ => SUFFIXES.iter().position(|&suffix| suffix == text)? as u8 + 1,
        }))
    }
}

impl fmt::Display for Glyph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.suffix() {
            Some(suffix) => f.write_str(suffix),
            None => write!(f, "${}", self.0),
        }
    }
}
