// Runs the engine away from the page, so that a long job neither freezes it nor outlives a cancel.
/* global wasm_bindgen */

/** @type {wasm_bindgen.Core} */
let core;

/** @param {MessageEvent<{module?: WebAssembly.Module, request: string, file: Uint8Array}>} event */
onmessage = ({ data: { module, request, file } }) => {
  try {
    if (module) {
      wasm_bindgen.initSync({ module });
      core = wasm_bindgen.Core.start();
    }
    postMessage({ bytes: core.answer(request, file) });
  } catch (error) {
    postMessage(typeof error === "string" ? { refusal: error } : { fault: String(error) });
  }
};
