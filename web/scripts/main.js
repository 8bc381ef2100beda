// Ties the desk to the page: files come in, and a card shows each.
/* global Card, Desk, byId, contentOf, offerExamples, offerGenerator, offerOptions */

/** Work that ends sooner is not announced. */
const PATIENCE_MS = 250;

const desk = new Desk(render, showWork);
const about = desk.ask("Starting…", (engine) => engine.json("about"));
/** @type {Map<Entry, Card>} */
const cards = new Map();
/** @type {string | null} */
let shownCrosscheck = null;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let announcement;
let pastes = 0;

/** @param {string} words */
function say(words) {
  byId("status").textContent = words;
}

/** @param {string | null} work */
function showWork(work) {
  clearTimeout(announcement);
  document.body.ariaBusy = String(work !== null);
  if (work === null && !byId("cancel").hidden) {
    byId("cancel").hidden = true;
    say("");
  } else if (work !== null) {
    announcement = setTimeout(() => {
      byId("cancel").hidden = false;
      say(work);
    }, byId("cancel").hidden ? PATIENCE_MS : 0);
  }
}

function render() {
  for (const [entry, card] of cards) {
    if (desk.entries.get(entry.name) === entry) continue;
    card.element.remove();
    cards.delete(entry);
  }
  for (const entry of desk.entries.values()) {
    const card = cards.get(entry) ?? new Card(desk, entry, () => remove([entry.name]), (mended) => add([mended]));
    if (!cards.has(entry)) byId("files").prepend(card.element);
    cards.set(entry, card);
    card.update();
  }
  byId("clear").hidden = cards.size === 0;
  if (shownCrosscheck !== desk.crosscheck) {
    shownCrosscheck = desk.crosscheck;
    byId("crosscheck").replaceChildren(...(shownCrosscheck ? contentOf(shownCrosscheck) : []));
    byId("crosscheck").hidden = !shownCrosscheck;
  }
}

/** @param {Entry[]} entries */
async function add(entries) {
  const earlierCrosscheck = desk.crosscheck;
  await desk.add(entries);
  const last = entries[entries.length - 1];
  say(entries.length > 1 ? `${entries.length} files are done.` : `${last.name}: ${cards.get(last)?.label ?? "removed"}`);
  const isNewCrosscheck = desk.crosscheck && desk.crosscheck !== earlierCrosscheck;
  const result = isNewCrosscheck ? byId("crosscheck") : cards.get(last)?.element;
  // Somebody who has begun to type the next file keeps the keyboard.
  if (document.activeElement instanceof HTMLTextAreaElement && document.activeElement.value) return;
  result?.focus({ preventScroll: true });
  result?.scrollIntoView({ block: "start" });
}

/** @param {string[]} names */
function remove(names) {
  desk.remove(names);
  say(names.length > 1 ? "All files are removed." : `${names[0]} is removed.`);
  byId("choose").focus({ preventScroll: true });
}

/**
 * Numbers a file whose name is taken, as colleagues' Solution-Files are. The very same file again takes its own place,
 * and so does a new answer that is typed for the same problem.
 * @param {Entry} entry
 * @param {Entry[]} [beside] Those that came with it.
 * @returns {Entry}
 */
function withFreeName(entry, beside = []) {
  const { bytes, modified, chosen } = entry;
  /** @param {string} name */
  const isTaken = (name) => {
    const other = desk.entries.get(name);
    const isSame = other?.modified === modified && other?.bytes.length === bytes.length && other.bytes.every((byte, at) => byte === bytes[at]);
    return beside.some((other) => other.name === name) || (other && (chosen ? other.chosen !== chosen : !isSame));
  };
  let name = entry.name;
  let namesake;
  for (let copy = 2; isTaken(name); copy++) {
    if (desk.entries.has(name) && !entry.isGenerated) namesake = name;
    name = entry.name.replace(/(\.\w+)?$/, ` (${copy})$1`);
  }
  return { ...entry, name, namesake };
}

/** @param {File[]} files */
async function addFiles(files) {
  /** @type {Entry[]} */
  const entries = [];
  for (const file of files) entries.push(withFreeName({ ...(await read(file)), modified: file.lastModified }, entries));
  if (entries.length > 0) await add(entries);
}

/**
 * @param {File} file
 * @returns {Promise<Entry>}
 */
async function read(file) {
  /** @param {string} headline */
  const refused = (headline) => {
    return { name: file.name, bytes: new Uint8Array(), isStopped: true, view: { label: "rejected", tone: "act", headline } };
  };
  const mostMib = await about.then(({ mostMib }) => mostMib, () => Infinity);
  if (file.size > mostMib * 2 ** 20) return refused(`The file is past the limit of ${mostMib} MiB.`);
  if (/\.(zip|7z|rar|tar|gz|tgz)$/i.test(file.name)) return refused("This page opens no archives. Unpack it, and drop the files.");
  return file.arrayBuffer().then(
    (bytes) => ({ name: file.name, bytes: new Uint8Array(bytes) }),
    () => refused("It could not be read. If it is a folder, drop the files in it."),
  );
}

/** @param {{kind: string, seed: number}} order */
async function generate(order) {
  try {
    const bytes = await desk.ask("Generating…", (engine) => engine.bytes({ generate: order }));
    await add([withFreeName({ name: `${order.kind}-seed-${order.seed}.txt`, bytes, isGenerated: true })]);
  } catch (error) {
    say(`Nothing was generated. ${/** @type {Error} */ (error).message}`);
  }
}

function listen() {
  const [pasted, chosen] = /** @type {HTMLInputElement[]} */ ([byId("pasted"), byId("chosen")]);
  byId("paste").onsubmit = (event) => {
    event.preventDefault();
    if (pasted.value.trim()) add([{ name: `pasted ${++pastes}`, bytes: new TextEncoder().encode(pasted.value), isPasted: true }]);
    pasted.value = "";
  };
  byId("choose").onclick = () => chosen.click();
  chosen.onchange = () => {
    addFiles([...(chosen.files ?? [])]);
    chosen.value = "";
  };
  byId("cancel").onclick = (event) => {
    // The second press of a double one would cancel the next file.
    if (event.detail > 1) return;
    byId("cancel").hidden = true;
    say("");
    desk.cancel();
  };
  window.onbeforeunload = (event) => {
    if (desk.entries.size > 0 || pasted.value) event.preventDefault();
  };
  byId("clear").onclick = () => remove([...desk.entries.keys()]);
  byId("files").addEventListener("answer", (event) => add([withFreeName(/** @type {CustomEvent<Entry>} */ (event).detail)]));
  document.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  };
  document.ondragleave = () => document.body.classList.remove("dragging");
  document.ondrop = (event) => {
    document.body.classList.remove("dragging");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    addFiles([...event.dataTransfer.files]);
  };
}

listen();
about.then(
  ({ kinds, examples }) => {
    offerExamples(examples, add);
    offerGenerator(kinds, generate);
    offerOptions(kinds, (options) => desk.configure(options));
  },
  (error) => say(`This browser cannot run the page. Try a current Chrome, Edge, Firefox or Safari. (${error.message})`),
);
