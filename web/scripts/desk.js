// The user's files, and keeping each one's result current. All work for the engine waits its turn here.
/* global Engine, Interruption */
/* exported Desk */

/**
 * @typedef {{start: string, isWhole: boolean, notes: string[], svg?: string, fileName?: string}} Solved
 * @typedef {{label: string, tone: string, headline: string, isJudged?: boolean, hasPicture?: boolean, isPictureHeavy?: boolean,
 *   solved?: Solved, page?: string}} View
 * @typedef {object} Entry
 * @property {string} name
 * @property {Uint8Array<ArrayBuffer>} bytes
 * @property {boolean} [isGenerated]
 * @property {boolean} [isPasted] It has no name to pair it by, so it goes with the only problem that it could answer.
 * @property {number} [modified] With the bytes, it tells the same file from a colleague's identical one.
 * @property {string} [namesake] The latest earlier file whose name it came with.
 * @property {string} [chosen] The problem that the user chose for it.
 * @property {string} [problem] The problem that its view was checked against.
 * @property {View} [view]
 * @property {boolean} [isStopped] Whether it is left out, after a cancel or a fault.
 */

class Desk {
  /** @type {Map<string, Entry>} */
  entries = new Map();
  /** @type {string[]} */
  problems = [];
  /** @type {Map<string, string[]>} For each file that found no problem, those of its kind. */
  candidates = new Map();
  /** @type {string | null} */
  crosscheck = null;
  /** @type {Record<string, Record<string, unknown>>} */
  #options = {};
  #engine = new Engine();
  /** @type {Map<string, Entry>} The files that the engine has read. */
  #loaded = new Map();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Entry | undefined} The file that the engine is working on. */
  #current;

  /**
   * @param {() => void} onChange
   * @param {(work: string | null) => void} onWork
   */
  constructor(onChange, onWork) {
    this.onChange = onChange;
    this.onWork = onWork;
  }

  /** @param {Entry} entry */
  static jobOf({ name, problem }) {
    return { name, problem };
  }

  /**
   * A file takes the place of an earlier one of its name.
   * @param {Entry[]} entries
   */
  add(entries) {
    for (const entry of entries) {
      entry.chosen ??= this.entries.get(entry.name)?.chosen;
      this.entries.delete(entry.name);
      this.entries.set(entry.name, entry);
      for (const other of this.entries.values()) if (other.problem === entry.name) other.view = undefined;
    }
    return this.refresh();
  }

  /** @param {string[]} names */
  remove(names) {
    for (const name of names) this.entries.delete(name);
    if (this.#current && names.includes(this.#current.name)) this.#engine.stop();
    return this.refresh();
  }

  /** @param {Record<string, Record<string, unknown>>} options */
  configure(options) {
    this.#options = options;
    this.#turn(async () => {
      this.#engine.stop();
      for (const entry of this.entries.values()) if (!entry.isStopped) entry.view = undefined;
    });
    return this.refresh();
  }

  cancel() {
    this.#engine.stop();
  }

  /**
   * Gives `work` an engine that has read every file.
   * @template T
   * @param {string} description
   * @param {(engine: Engine) => Promise<T>} work
   */
  ask(description, work) {
    return this.#turn(async () => {
      await this.#load();
      this.onWork(description);
      return work(this.#engine);
    });
  }

  refresh() {
    this.onChange();
    return this.#turn(async () => {
      /** @param {unknown} error A cancel between two files belongs to neither, so the work goes on. */
      const goOn = (error) => (error instanceof Interruption && error.label === "cancelled" ? false : Promise.reject(error));
      while (!(await this.#update().catch(goOn)));
      this.onChange();
    });
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  #turn(work) {
    const done = this.#queue.then(work).finally(() => this.onWork(null));
    this.#queue = done.catch(() => undefined);
    return done;
  }

  #active() {
    return [...this.entries.values()].filter((entry) => !entry.isStopped);
  }

  /**
   * What goes wrong in `work` is shown on that file alone.
   * @param {Entry} entry
   * @param {string} description
   * @param {() => Promise<unknown>} work
   */
  async #workOn(entry, description, work) {
    this.onWork(`${description} ${entry.name}…`);
    this.#current = entry;
    try {
      await work();
    } catch (error) {
      entry.isStopped = error instanceof Interruption;
      const label = error instanceof Interruption ? error.label : "unpaired";
      entry.view = { label, tone: "act", headline: /** @type {Error} */ (error).message };
    }
    this.#current = undefined;
    this.onChange();
  }

  async #load() {
    for (;;) {
      if (!this.#engine.isRunning) {
        this.#loaded.clear();
        await this.#engine.json({ configure: this.#options });
      }
      for (const name of [...this.#loaded.keys()].filter((name) => !this.entries.has(name))) {
        await this.#engine.json({ remove: name });
        this.#loaded.delete(name);
      }
      const entry = this.#active().find((entry) => this.#loaded.get(entry.name) !== entry);
      if (!entry) return;
      await this.#workOn(entry, "Reading", () => this.#engine.bytes({ add: entry.name }, entry.bytes));
      this.#loaded.set(entry.name, entry);
    }
  }

  /** False if the engine was lost on the way, so that the other files need another round. */
  async #update() {
    await this.#load();
    const { problems, pairs, candidates, guesses } = await this.#engine.json("pair");
    const guessed = /** @type {[string, string][]} */ (guesses).filter(([name]) => this.entries.get(name)?.isPasted);
    const paired = new Map([.../** @type {[string, string][]} */ (pairs), ...guessed]);
    this.problems = problems;
    this.candidates = new Map(candidates);
    for (const entry of this.#active().filter((entry) => this.#loaded.get(entry.name) === entry)) {
      const problem = this.entries.has(entry.chosen ?? "") ? entry.chosen : paired.get(entry.name);
      if ((entry.view && entry.problem === problem) || this.entries.get(entry.name) !== entry) continue;
      entry.problem = problem;
      await this.#workOn(entry, "Working on", async () => {
        entry.view = await this.#engine.json({ show: Desk.jobOf(entry) });
      });
      if (!this.#engine.isRunning) return false;
    }
    const judged = this.#active().filter(({ view }) => view?.solved?.fileName || view?.page);
    this.onWork("Cross-checking…");
    this.crosscheck = await this.#engine.json({ crosscheck: judged.map(Desk.jobOf) }).catch(() => null);
    return true;
  }
}
