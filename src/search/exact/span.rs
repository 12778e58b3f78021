/// Bounds on the turns, counting both sides', that a winner needs to reach its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub least: u32,
    pub most: u32,
}

impl Span {
    /// The goal cannot be forced.
    pub const NEVER: Span = Span::exactly(u32::MAX);
    /// The most turns that can be allowed: all that [`Span::NEVER`] does not fit in.
    pub const NO_LIMIT: u32 = u32::MAX - 1;

    pub const fn exactly(turns: u32) -> Span {
        Span { least: turns, most: turns }
    }

    pub const fn at_least(turns: u32) -> Span {
        Span { least: turns, ..Span::NEVER }
    }

    pub fn fits(self, allowed: u32) -> bool {
        self.most <= allowed
    }

    pub fn exceeds(self, allowed: u32) -> bool {
        self.least > allowed
    }

    pub fn a_turn_earlier(self) -> Span {
        Span { least: self.least.saturating_add(1), most: self.most.saturating_add(1) }
    }

    pub fn intersection(self, other: Span) -> Span {
        Span { least: self.least.max(other.least), most: self.most.min(other.most) }
    }
}
