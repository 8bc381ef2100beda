// Searches the index's rows, and reloads the page when the daemon has rewritten it.
"use strict";

const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const shown = /** @type {HTMLElement} */ (document.getElementById("shown"));
const rest = /** @type {HTMLTemplateElement} */ (document.getElementById("rest"));
const count = /** @type {HTMLElement} */ (document.getElementById("count"));
const more = /** @type {HTMLButtonElement} */ (document.getElementById("more"));

const rows = [...shown.children, ...rest.content.children];
const step = Number(document.body.dataset.rows);
const PAUSE_MS = 1500;
/** @type {string[] | undefined} */
let texts;
let lastTyped = 0;

/**
 * What survives a reload.
 * @type {{query: string, limit: number, focused: boolean}}
 */
const view = history.state ?? { query: "", limit: step, focused: false };

/** @returns {Element[]} */
function matching() {
  const words = view.query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  // The links under a name say "solution" and "check" on every row, so they are left out.
  const all = (texts ??= rows.map((row) =>
    [...row.children].map((cell) => cell.firstChild?.textContent ?? "").join(" ").toLowerCase(),
  ));
  return rows.filter((_, index) => words.every((word) => all[index].includes(word)));
}

/** @returns {void} */
function show() {
  const found = matching();
  shown.replaceChildren(...found.slice(0, view.limit));
  count.textContent = `${Math.min(found.length, view.limit)} of ${found.length} shown`;
  more.hidden = found.length <= view.limit;
}

/**
 * @param {string} stampFile
 * @returns {void}
 */
function reloadIfOld(stampFile) {
  if (document.hidden || Date.now() - lastTyped < PAUSE_MS) return;
  const script = document.createElement("script");
  script.src = `${stampFile}?${Date.now()}`;
  script.onload = script.onerror = () => {
    script.remove();
    const { stamp, latest } = document.body.dataset;
    if (latest === undefined || latest === stamp) return;
    history.replaceState({ ...view, focused: document.activeElement === search }, "");
    location.reload();
  };
  document.head.append(script);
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
search.value = view.query;
if (view.focused) search.focus({ preventScroll: true });
show();

const stampFile = document.body.dataset.watch;
if (stampFile) setInterval(reloadIfOld, PAUSE_MS, stampFile);
