//! What the page's worker calls.

use std::time::Duration;

use wasm_bindgen::prelude::wasm_bindgen;

use super::Engine;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

#[wasm_bindgen]
pub struct Core(Engine);

#[wasm_bindgen]
impl Core {
    /// A panic is thrown as an `Error`, after which the page starts a new worker.
    pub fn start() -> Self {
        std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
        Self(Engine::new(|| Duration::from_secs_f64(now() / 1e3)))
    }

    /// A message for the user is thrown as a string.
    pub fn answer(&mut self, request: &str, file: Vec<u8>) -> Result<Vec<u8>, String> {
        self.0.answer(request.as_bytes(), file)
    }
}
