use super::score::INFINITY;

/// The scores that matter: those strictly between `alpha` and `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    /// The same window as the opponent sees it.
    #[inline(always)]
    pub fn flipped(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }

    /// The null window, which asks only whether a score exceeds `alpha`.
    #[inline(always)]
    pub fn narrowed(self) -> Window {
        Window { alpha: self.alpha, beta: self.alpha + 1 }
    }

    /// Whether a node may be searched with it: only a PV node's is more than a null window.
    pub fn suits(self, is_pv: bool) -> bool {
        let Window { alpha, beta } = self;
        -INFINITY <= alpha && alpha < beta && beta <= INFINITY && (is_pv || beta == alpha + 1)
    }
}
