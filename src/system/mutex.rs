use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex, poisoned or not: the panic that poisoned it reaches the caller by itself.
pub(crate) fn locked<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
