use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Bounds how many of something exist at once.
pub struct Quota {
    left: Arc<AtomicUsize>,
}

/// One share of a quota, given back when dropped.
pub struct Permit(Arc<AtomicUsize>);

impl Quota {
    pub fn new(limit: usize) -> Quota {
        Quota { left: Arc::new(limit.into()) }
    }

    pub fn take(&self) -> Option<Permit> {
        let one_fewer = |left: usize| left.checked_sub(1);
        self.left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_fewer).ok()?;
        Some(Permit(Arc::clone(&self.left)))
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}
