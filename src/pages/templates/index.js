// Searches the index's rows, and reloads the page when the daemon has rewritten it.
"use strict";

const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const onlyQuestions = /** @type {HTMLInputElement} */ (document.getElementById("questions"));
const shown = /** @type {HTMLElement} */ (document.getElementById("shown"));
const rest = /** @type {HTMLTemplateElement} */ (document.getElementById("rest"));
const count = /** @type {HTMLElement} */ (document.getElementById("count"));
const more = /** @type {HTMLButtonElement} */ (document.getElementById("more"));

const all = /** @type {HTMLTemplateElement} */ (document.getElementById("all"));

let rows = [...shown.children, ...rest.content.children];
/** The files with a large index's other rows, until they are asked for. */
const unloaded = (all.dataset.files ?? "").split(" ").filter(Boolean);
const step = Number(document.body.dataset.rows);
const PAUSE_MS = 1500;
/** @type {string[] | undefined} */
let texts;
let lastTyped = 0;
let isLoading = false;

/**
 * What survives a reload, and a visit to another page.
 * @type {{query: string, onlyQuestions: boolean, limit: number, focused: boolean, scrolled?: number}}
 */
const view = history.state ?? { query: "", onlyQuestions: false, limit: step, focused: false };

/** @returns {void} */
function remember() {
  history.replaceState({ ...view, focused: document.activeElement === search, scrolled: view.scrolled || scrollY }, "");
}

/**
 * @param {Element} row
 * @returns {boolean}
 */
function needsPerson(row) {
  return row.querySelector(".act") !== null;
}

/** @returns {Element[]} */
function matching() {
  const words = view.query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  // The links under a name say "solution" and "check" on every row, so they are left out.
  const searched = (texts ??= rows.map((row) =>
    [...row.children].map((cell) => cell.firstChild?.textContent ?? "").join(" ").toLowerCase(),
  ));
  return rows.filter((_, index) => words.every((word) => searched[index].includes(word)));
}

/**
 * @param {string} address
 * @returns {Promise<void>} Settled once the script has run, or has failed to load.
 */
function runScript(address) {
  return new Promise((resolve) => {
    const script = document.createElement("script");
    script.src = address;
    script.onload = script.onerror = () => resolve(script.remove());
    document.head.append(script);
  });
}

/** @returns {Promise<void>} */
async function loadAllRows() {
  isLoading = true;
  await Promise.all(unloaded.splice(0).map(runScript));
  isLoading = false;
  const loaded = [...all.content.children].map((row) => ({
    row,
    name: row.querySelector(".name a")?.textContent ?? "",
    arrived: Number(row.querySelector("[data-arrived]")?.getAttribute("data-arrived")),
  }));
  const byAge = loaded.sort((a, b) => b.arrived - a.arrived || (a.name < b.name ? -1 : 1)).map(({ row }) => row);
  const leading = byAge.filter(needsPerson).slice(0, Number(document.body.dataset.leading));
  if (byAge.length > 0) [rows, texts] = [[...new Set([...leading, ...byAge])], undefined];
  show();
}

/** @returns {void} */
function show() {
  if (unloaded.length > 0 && (view.query !== "" || view.onlyQuestions || view.limit > step)) void loadAllRows();
  const found = view.onlyQuestions ? matching().filter(needsPerson) : matching();
  const total = found === rows ? Number(all.dataset.count) : found.length;
  shown.replaceChildren(...found.slice(0, view.limit));
  count.textContent = isLoading ? "Loading the other rows…" : `${Math.min(found.length, view.limit)} of ${total} shown`;
  more.hidden = total <= view.limit;
  // The browser cannot go back to a row that was not there yet when the page loaded.
  if (!isLoading && view.scrolled) scrollTo(0, view.scrolled);
  if (!isLoading) view.scrolled = 0;
}

/**
 * @param {string} stampFile
 * @returns {Promise<void>}
 */
async function reloadIfOld(stampFile) {
  if (document.hidden || Date.now() - lastTyped < PAUSE_MS) return;
  await runScript(`${stampFile}?${Date.now()}`);
  await runScript(`${document.body.dataset.progress}?${Date.now()}`);
  const { stamp, latest } = document.body.dataset;
  if (latest === undefined || latest === stamp) return;
  remember();
  location.reload();
}

/** @returns {void} */
function filter() {
  Object.assign(view, { query: search.value, onlyQuestions: onlyQuestions.checked, limit: step });
  lastTyped = Date.now();
  remember();
  show();
}

search.addEventListener("input", filter);
onlyQuestions.addEventListener("input", filter);
more.addEventListener("click", () => {
  view.limit += step;
  show();
});
addEventListener("click", remember);
addEventListener("scrollend", remember);
search.value = view.query;
// The box is hidden once the last question is settled, and must not then hide every row.
view.onlyQuestions = onlyQuestions.checked = view.onlyQuestions && rows.some(needsPerson);
if (view.focused) search.focus({ preventScroll: true });
show();

const stampFile = document.body.dataset.watch;
if (stampFile) setInterval(reloadIfOld, PAUSE_MS, stampFile);
