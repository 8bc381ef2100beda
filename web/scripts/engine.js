// The page's side of the worker. A cancel or a fault ends the worker, and the next request starts another.
/* global byId */
/* exported Engine */

/** The worker is gone, and with it every file that it had read. */
class Interruption extends Error {
  /** @param {string} [fault] */
  constructor(fault) {
    super(fault ? `This is a fault in puzzledrop or a lack of memory, not a mistake of yours: ${fault}` : "Cancelled.");
    this.label = fault ? "failed" : "cancelled";
  }
}

class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {((error: Error) => void) | undefined} */
  #reject;
  #script = URL.createObjectURL(new Blob([byId("worker").textContent ?? ""], { type: "text/javascript" }));
  #module = Engine.#compile();

  static async #compile() {
    const packed = Uint8Array.from(atob(byId("engine").textContent ?? ""), (letter) => letter.charCodeAt(0));
    const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
  }

  get isRunning() {
    return this.#worker !== undefined;
  }

  /**
   * Only one request may be under way at a time.
   * @param {unknown} request
   * @param {Uint8Array} file
   * @returns {Promise<Uint8Array<ArrayBuffer>>}
   */
  async bytes(request, file = new Uint8Array()) {
    const module = this.#worker ? undefined : await this.#module;
    const worker = (this.#worker ??= new Worker(this.#script));
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      worker.onerror = (event) => this.stop(event.message || "the worker could not start");
      worker.onmessage = ({ data }) => {
        if (data.fault) this.stop(data.fault);
        else if (data.bytes) resolve(data.bytes);
        else reject(new Error(data.refusal));
      };
      worker.postMessage({ module, request: JSON.stringify(request), file });
    });
  }

  /**
   * @param {unknown} request
   * @returns {Promise<any>}
   */
  async json(request) {
    return JSON.parse(new TextDecoder().decode(await this.bytes(request)));
  }

  /** @param {string} [fault] */
  stop(fault) {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#reject?.(new Interruption(fault));
  }
}
