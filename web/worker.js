// Runs the engine away from the page, so that a long job neither freezes it nor outlives a cancel.
"use strict";

/** @type {{memory: WebAssembly.Memory, reserve: (which: number, length: number) => number, answer: () => void}} */
let core;
/** @type {{isOk: boolean, bytes: Uint8Array} | undefined} */
let reply;

const page = {
  now_ms: () => performance.now(),
  /** @type {(isOk: number, at: number, length: number) => void} */
  reply: (isOk, at, length) => {
    reply = { isOk: isOk !== 0, bytes: new Uint8Array(core.memory.buffer, at >>> 0, length >>> 0).slice() };
  },
};

/** @param {MessageEvent<{module?: WebAssembly.Module, request: string, file: Uint8Array}>} event */
onmessage = async ({ data }) => {
  reply = undefined;
  try {
    if (data.module) core = /** @type {any} */ ((await WebAssembly.instantiate(data.module, { page })).exports);
    [new TextEncoder().encode(data.request), data.file].forEach((bytes, which) => {
      // Reserving can move the memory, so it comes first.
      const at = core.reserve(which, bytes.length) >>> 0;
      new Uint8Array(core.memory.buffer).set(bytes, at);
    });
    core.answer();
    postMessage(reply);
  } catch (error) {
    const panic = /** @type {{bytes: Uint8Array} | undefined} */ (reply);
    postMessage({ fault: panic ? new TextDecoder().decode(panic.bytes) : String(error) });
  }
};
