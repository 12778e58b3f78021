//! What the module imports from `web/engine/instance.js`.
//!
//! Only bytes and numbers cross, so no generated glue, nor a tool to generate it, is needed.

use std::time::Duration;

use alquerque_engine::Platform;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// In milliseconds.
    safe fn now() -> f64;
    /// From 0 up to 1.
    safe fn random() -> f64;
    /// Looks for lines that arrived during a search, and makes them the next input if any did.
    safe fn poll() -> bool;
    safe fn input_length() -> usize;
    /// Writes the next input's `input_length` bytes, and moves on to the one after.
    fn take_input(buffer: *mut u8);
    fn output(text: *const u8, length: usize);
    /// Throws an error with this text.
    fn fail(text: *const u8, length: usize);
}

pub struct Host;

impl Platform for Host {
    fn now(&self) -> Option<Duration> {
        Some(Duration::from_secs_f64(now() / 1000.0))
    }

    fn random_seed(&self) -> u64 {
        random().to_bits()
    }
}

pub fn next_bytes() -> Vec<u8> {
    let mut bytes = vec![0; input_length()];
    // SAFETY: the host writes as many bytes as it has just announced.
    unsafe { take_input(bytes.as_mut_ptr()) };
    bytes
}

pub fn next_text() -> String {
    String::from_utf8_lossy(&next_bytes()).into_owned()
}

pub fn arrivals() -> Option<String> {
    poll().then(next_text)
}

pub fn send(text: &str) {
    // SAFETY: the host only reads these bytes, before it returns.
    unsafe { output(text.as_ptr(), text.len()) }
}

/// Without this, a panic reaches JavaScript as the bare word "unreachable".
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        // SAFETY: as in `send`.
        unsafe { fail(text.as_ptr(), text.len()) }
    }));
}
