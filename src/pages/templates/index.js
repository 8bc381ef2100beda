// Searches the index's rows, and reloads the page when the daemon has rewritten it.
"use strict";

const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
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
 * What survives a reload.
 * @type {{query: string, limit: number, focused: boolean, scrolled?: number}}
 */
const view = history.state ?? { query: "", limit: step, focused: false };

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
  const ranked = [...all.content.children].map((row) => ({
    row,
    needsPerson: Number(row.querySelector(".act") !== null),
    arrived: Number(row.querySelector("[data-arrived]")?.getAttribute("data-arrived")),
  }));
  ranked.sort((a, b) => b.needsPerson - a.needsPerson || b.arrived - a.arrived);
  if (ranked.length > 0) [rows, texts] = [ranked.map(({ row }) => row), undefined];
  show();
}

/** @returns {void} */
function show() {
  if (unloaded.length > 0 && (view.query !== "" || view.limit > step)) void loadAllRows();
  const found = matching();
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
  history.replaceState({ ...view, focused: document.activeElement === search }, "");
  location.reload();
}

search.addEventListener("input", () => {
  [view.query, view.limit, lastTyped] = [search.value, step, Date.now()];
  history.replaceState(view, "");
  show();
});
more.addEventListener("click", () => {
  view.limit += step;
  show();
});
shown.addEventListener("click", () => history.replaceState({ ...view, scrolled: scrollY }, ""));
search.value = view.query;
if (view.focused) search.focus({ preventScroll: true });
show();

const stampFile = document.body.dataset.watch;
if (stampFile) setInterval(reloadIfOld, PAUSE_MS, stampFile);
