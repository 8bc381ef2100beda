// The forms that follow from the engine's list of kinds: the examples, the generator and the options.
/* global button, byId, make */
/* exported offerExamples, offerGenerator, offerOptions */

/**
 * @typedef {{min: number, max: number, usual: number}} Limit
 * @typedef {{key: string, help: string, values: string[]}} KindOption
 * @typedef {{name: string, noun: string, options: KindOption[], limits: Record<string, Limit | null>}} Kind
 */

/** Each button's files, by their paths among the examples. */
const EXAMPLES = {
  "15-puzzle": ["15-File.txt"],
  Maze: ["maze.txt"],
  "Cat and mouse": ["catmouse.txt"],
  Library: ["library.txt"],
  "0h n0": ["board.txt"],
  "A wrong answer": ["homework/problems/maze1.txt", "homework/submissions/student-02/solved.txt"],
  "A cross-check": ["colleagues/first.txt", "colleagues/second.txt", "colleagues/third.txt"],
};

/**
 * @param {[string, string][]} examples
 * @param {(entries: Entry[]) => void} add
 */
function offerExamples(examples, add) {
  const contents = new Map(examples);
  /** @param {string} path */
  const entry = (path) => ({ name: `example-${path.split("/").pop()}`, bytes: new TextEncoder().encode(contents.get(path)) });
  byId("examples").append(...Object.entries(EXAMPLES).map(([label, paths]) => button(label, () => add(paths.map(entry)))));
}

/**
 * @param {Kind[]} kinds
 * @param {(order: {kind: string, seed: number}) => void} generate
 */
function offerGenerator(kinds, generate) {
  const form = /** @type {HTMLFormElement} */ (byId("generate"));
  /** @param {string} name */
  const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  const limits = () => Object.entries(kinds.find(({ name }) => name === field("kind").value)?.limits ?? {});
  const showLimits = () => {
    for (const [name, limit] of limits()) {
      Object.assign(field(name), { disabled: !limit, min: limit?.min, max: limit?.max, value: limit?.usual ?? "" });
      field(name).closest("label")?.toggleAttribute("hidden", !limit);
    }
  };
  field("kind").append(...kinds.map(({ name, noun }) => make("option", { value: name }, noun)));
  field("kind").onchange = showLimits;
  showLimits();
  form.onsubmit = (event) => {
    event.preventDefault();
    const seed = field("seed").value ? field("seed").valueAsNumber : Math.floor(Math.random() * 1e6);
    const values = limits().flatMap(([name, limit]) => (limit ? [[name, field(name).valueAsNumber]] : []));
    generate({ kind: field("kind").value, seed, ...Object.fromEntries(values) });
  };
}

/**
 * @param {Kind[]} kinds
 * @param {(options: Record<string, Record<string, unknown>>) => void} configure
 */
function offerOptions(kinds, configure) {
  /** @type {Record<string, Record<string, unknown>>} */
  const chosen = {};
  for (const { name, noun, options } of kinds) {
    for (const { key, help, values } of options) {
      const choices = values.map((value) => make("option", { value }, value));
      const field = values.length > 0 ? make("select", {}, ...choices) : make("input", { type: "checkbox" });
      field.onchange = () => {
        (chosen[name] ??= {})[key] = field instanceof HTMLInputElement ? field.checked : field.value;
        configure(chosen);
      };
      byId("options").append(make("label", {}, field, ` For ${noun}: ${help}`));
    }
  }
}
