// The list of what needs a person, moving through it, and the keys.

const POLL_MS = 2000;
/** A second press within this time is a slip of the finger, and must not mark a student unseen. */
const LEAST_LOOK_MS = 300;
const tab = (sessionStorage.tab ??= String(Math.random()));

/** @type {Set<string>} What was saved since the class was last fetched. */
const justSaved = new Set();
/** @type {string[]} The students whom other tabs have open. */
let taken = [];
let [isBusy, isTrouble, wantsEdit, shownAt, lastFetch, lastOpening] = [false, false, false, 0, 0, 0];

/** @typedef {{title: string, reason?: string, isOneStudent?: boolean, places: Place[]}} Section */

/** @returns {Section[]} The doubts by cause, and then each part that is marked by hand. */
function sections() {
  /** @type {Map<string, Question[]>} */
  const causes = new Map();
  for (const question of course.questions.filter(({ cause }) => cause)) {
    // What only one student has, such as a broken archive, is listed once for all the parts that it holds up.
    const key = JSON.stringify([alike(question).length > 1 ? question.part : question.student, question.cause]);
    causes.set(key, [...(causes.get(key) ?? []), question]);
  }
  const doubts = [...causes.values()].map((places) => {
    const [{ student, part, reason }] = places;
    const isOneStudent = places.some((place) => place.part !== part);
    const isExample = places.some((place) => place.reason !== reason);
    return { title: isOneStudent ? nameOfStudent(student) : nameOfPart(part), reason: isExample ? `for example, ${reason}` : reason, isOneStudent, places };
  });
  const present = course.students.filter(({ status }) => status === "graded" || status === "review");
  const byHand = course.parts.flatMap(({ name, isByHand }, part) =>
    isByHand ? [{ title: `${name}, by hand`, places: present.map(({ id }) => ({ student: id, part })) }] : [],
  );
  return [...doubts, ...byHand];
}

/**
 * @param {string} id
 * @returns {string}
 */
function nameOfStudent(id) {
  return studentWith(id)?.name || id;
}

/** @returns {Set<string>} */
function openKeys() {
  return new Set(course.questions.map(keyOf).filter((key) => !justSaved.has(key)));
}

/** @returns {void} */
function showList() {
  const open = openKeys();
  const link = (/** @type {Place} */ place, /** @type {string} */ text) => {
    const [key, points] = [keyOf(place), markAt(place)?.points];
    const properties = { href: `#${key}`, className: open.has(key) ? "" : "done", ariaCurrent: opened && key === keyOf(opened) ? "true" : null };
    return make("a", properties, [text, make("span", {}, [open.has(key) ? "" : `✓ ${points ?? ""}`])]);
  };
  const section = (/** @type {Section} */ { title, reason, isOneStudent, places }) =>
    make("div", {}, [
      make("h3", {}, [`${title} (${places.filter((place) => open.has(keyOf(place))).length} left)`]),
      ...(reason ? [make("p", { className: "soft" }, [reason])] : []),
      ...places.map((place) => link(place, isOneStudent ? nameOfPart(place.part) : nameOfStudent(place.student))),
    ]);
  byId("queue").replaceChildren(...course.warnings.map((text) => make("p", { className: "soft" }, [text])), ...sections().map(section));
  byId("left").textContent = `${open.size} left · marking as ${course.grader}`;
  if (innerWidth > 960) byId("queue").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

/** @returns {Promise<void>} */
async function refresh() {
  const turn = ++lastFetch;
  try {
    const reply = await ask(address("class", { since: String(course.revision), tab, student: opened?.student ?? "" }));
    if (turn !== lastFetch) return;
    if (isTrouble) tell("");
    [taken, isTrouble] = [reply.taken, false];
    if (!reply.class && !justSaved.size) return;
    course = reply.class ?? course;
    justSaved.clear();
  } catch (error) {
    isTrouble = true;
    return tell(error);
  }
  document.title = `${(byId("title").textContent = course.title)}: review`;
  byId("students").replaceChildren(...course.students.map(({ id, name }) => make("option", { value: id }, [name])));
  showList();
  showDecision();
  const last = byId("saved").dataset.student;
  const total = last === undefined ? undefined : markAt({ student: last, part: course.parts.length })?.points;
  if (typeof total === "number") byId("saved").textContent = `Saved ${last}: total ${total} of ${course.max}`;
  if (opened && markAt(opened)?.version !== opened.mark.version) tell("This work has changed while it was open. Press Enter to see it anew.");
}

/**
 * @param {Place | undefined} place
 * @returns {Promise<void>}
 */
async function show(place) {
  const [turn, mark] = [++lastOpening, place && markAt(place)];
  if (place && mark) {
    const work = await fetchWork(place);
    if (turn !== lastOpening) return;
    opened = { student: place.student, part: place.part, mark };
    showWork(place, work);
    fillForm(work);
  } else {
    opened = null;
    const advice = "Run puzzledrop grade to write the marks, unless the daemon is running. To change a mark, find its student.";
    byId("work").replaceChildren(make("h2", {}, ["Nothing is left for you."]), make("p", {}, [advice]));
  }
  history.replaceState(null, "", `#${opened ? keyOf(opened) : ""}`);
  showList();
  showDecision();
  byId("work").focus({ preventScroll: innerWidth > 960 });
  shownAt = performance.now();
}

/**
 * @param {number} step 1 or -1.
 * @param {boolean} mustBeOpen
 * @returns {Place | undefined}
 */
function neighbour(step, mustBeOpen) {
  const [all, open] = [sections().flatMap(({ places }) => places), openKeys()];
  if (step < 0) all.reverse();
  const after = all.findIndex((place) => opened && keyOf(place) === keyOf(opened)) + 1;
  const inTurn = [...all.slice(after), ...all.slice(0, after)].filter((place) => !mustBeOpen || open.has(keyOf(place)));
  return inTurn.find(({ student }) => !taken.includes(student)) ?? inTurn[0];
}

/**
 * One action at a time, and its failure is told.
 * @param {() => Promise<unknown>} action
 * @returns {Promise<void>}
 */
async function act(action) {
  if (isBusy) return;
  isBusy = true;
  tell("");
  await action().catch(tell);
  isBusy = false;
}

/**
 * @param {Place[]} places
 * @param {Partial<Decided>} decided
 * @returns {Promise<void>}
 */
async function decide(places, decided) {
  const here = opened;
  if (!here || performance.now() - shownAt < LEAST_LOOK_MS) return;
  try {
    await send(places, decided);
  } catch (error) {
    await refresh();
    const now = markAt(here);
    if (now?.version !== here.mark.version || String(now.seen) !== String(here.mark.seen)) {
      await show(here);
      byId("comment").value ||= decided.comment ?? "";
    }
    throw error;
  }
  const isWhole = decided.points === "EX";
  const settled = course.questions.filter((question) => places.some(({ student, part }) => student === question.student && (isWhole || part === question.part)));
  settled.forEach((question) => justSaved.add(keyOf(question)));
  byId("saved").textContent = `Saved ${(byId("saved").dataset.student = here.student)}`;
  lastFetch++;
  if (settled.length) {
    await show(neighbour(1, true));
    void refresh();
  } else {
    // A regrade stays on its student, to show the new total.
    await refresh();
    await show(here);
  }
}

/** @returns {Promise<void>} */
function save() {
  const [decided, part] = [readForm(), openPart()];
  if (part?.isByHand && !decided.points && !decided.rubric) decided.points = String(part.points);
  return decide(targets(), decided);
}

/** @returns {Promise<void>} */
async function undo() {
  const [student, name] = await ask(address("undo"), null);
  await refresh();
  const part = course.parts.findIndex((part) => part.name === name);
  await show({ student, part: part < 0 ? course.parts.length : part });
  byId("saved").textContent = `Undone for ${student}`;
  delete byId("saved").dataset.student;
}

/** @returns {Promise<void>} */
function showAddressed() {
  const [part, student] = location.hash.slice(1).split(":");
  const place = { student: decodeURIComponent(student ?? ""), part: Number(part) };
  return show(markAt(place) ? place : neighbour(1, true));
}

/**
 * @param {number} step
 * @returns {Promise<void>}
 */
async function showOtherMark(step) {
  const count = course.parts.length + 1;
  if (opened) await show({ student: opened.student, part: (opened.part + step + count) % count });
}

/** @type {Record<string, () => Promise<unknown>>} By the id of its button. */
const ACTIONS = {
  next: () => show(neighbour(1, false)),
  previous: () => show(neighbour(-1, false)),
  excuse: () => decide(opened ? [{ student: opened.student, part: course.parts.length }] : [], { points: "EX", comment: readForm().comment }),
  add: async () => editItem(),
  undo,
};
/** @type {Record<string, string>} The element that each key presses or enters. */
const KEYS = { j: "next", k: "previous", x: "excuse", r: "add", u: "undo", a: "all", g: "team", p: "points", c: "comment", f: "file", t: "submitted", "/": "find" };

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key was one of ours.
 */
function press(event) {
  const [key, target] = [event.key.toLowerCase(), /** @type {HTMLElement} */ (event.target)];
  const [isTyping, isEditing] = [target.matches("input:not([type=checkbox]), textarea, select"), wantsEdit];
  if (editor().open || event.altKey || event.isComposing || ((event.ctrlKey || event.metaKey) && key !== "enter")) return false;
  wantsEdit = !isTyping && key === "e";
  if (key === "escape") byId("work").focus();
  else if (key === "enter" && !event.shiftKey && !target.matches("a, button, summary, #find")) void (event.repeat || act(save));
  else if (isTyping) return false;
  else if (/^\d$/.test(key)) (isEditing ? editItem : toggle)(openPart()?.rubric[(Number(key) + 9) % 10]);
  else if (key === "arrowleft" || key === "arrowright") void act(() => showOtherMark(key === "arrowleft" ? -1 : 1));
  else if (key in KEYS) {
    const element = byId(KEYS[key]);
    if (element.matches("button, [type=checkbox]")) void (event.repeat || !element.offsetParent || element.click());
    else element.focus();
    if (key === "p") element.select();
  } else return wantsEdit;
  return true;
}

addEventListener("keydown", (event) => press(event) && event.preventDefault());
addEventListener("hashchange", () => act(showAddressed));
for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", () => act(action));
for (const id of FIELDS) byId(id).addEventListener("input", () => choose(id));
byId("decision").addEventListener("submit", (event) => {
  event.preventDefault();
  void act(save);
});
byId("find").addEventListener("change", () => {
  const wanted = byId("find").value.trim().toLowerCase();
  const student = course.students.find(({ id }) => id.toLowerCase() === wanted) ?? course.students.find(({ id, name }) => `${id} ${name}`.toLowerCase().includes(wanted));
  if (!wanted) return;
  if (!student) return tell(`No student fits “${wanted}”.`);
  byId("find").value = "";
  void act(() => show({ student: student.id, part: opened?.part ?? 0 }));
});
byId("cancel").addEventListener("click", () => editor().close());
byId("item").addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    await ask(address("rubric"), { part: openPart()?.name, id: editedItem, points: byId("item-points").value, text: byId("item-text").value });
    await refresh();
    editor().close();
    byId("work").focus();
    shownAt = performance.now();
  } catch (error) {
    tell(error, "item-fault");
  }
});

byId("list").toggleAttribute("open", innerWidth > 960);
void act(() => refresh().then(showAddressed));
setInterval(() => isBusy || refresh(), POLL_MS);
