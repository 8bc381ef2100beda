//! What the page's worker calls, and what it provides. Bytes cross in two buffers that this side owns.
//!
//! Naming an export or an import is `unsafe` in Rust. No pointer from outside is ever followed.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::time::Duration;

use super::Engine;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn now_ms() -> f64;
    /// The page copies the bytes before this returns.
    safe fn reply(is_ok: bool, bytes: *const u8, length: usize);
}

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::new(Engine::new(|| Duration::from_secs_f64(now_ms() / 1e3)));
    /// The request, and the file that comes with it.
    static BUFFERS: RefCell<[Vec<u8>; 2]> = RefCell::default();
}

/// Where the page may write so many bytes of the request (0) or the file (1).
#[unsafe(no_mangle)]
extern "C" fn reserve(which: usize, length: usize) -> *mut u8 {
    BUFFERS.with_borrow_mut(|buffers| {
        buffers[which] = vec![0; length];
        buffers[which].as_mut_ptr()
    })
}

/// Calls `reply` once. A panic says what it is in the same way, and then traps, so the page starts a new engine.
#[unsafe(no_mangle)]
extern "C" fn answer() {
    let send = |is_ok, bytes: &[u8]| reply(is_ok, bytes.as_ptr(), bytes.len());
    std::panic::set_hook(Box::new(move |panic| send(false, panic.to_string().as_bytes())));
    let [request, file] = BUFFERS.take();
    match ENGINE.with_borrow_mut(|engine| engine.answer(&request, file)) {
        Ok(bytes) => send(true, &bytes),
        Err(message) => send(false, message.as_bytes()),
    }
}
