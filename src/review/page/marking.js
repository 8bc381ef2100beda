// The right of the page: the form for one decision, and the rubric's editor.

const FIELDS = /** @type {const} */ (["points", "comment", "file", "submitted"]);

/**
 * The mark that is open, as it was when its work was shown. A decision is about just that.
 * @type {(Place & {mark: Mark}) | null}
 */
let opened = null;
/** @type {Set<string>} */
let ticked = new Set();
/** @type {string | null} */
let editedItem = null;

/** @returns {Part | undefined} */
function openPart() {
  return opened ? course.parts[opened.part] : undefined;
}

/** @returns {Decided} */
function readForm() {
  const [points, comment, file, submitted] = FIELDS.map((id) => byId(id).value);
  return { points, comment, file, submitted, rubric: [...ticked].join(" ") };
}

/**
 * What was typed and not saved outlasts a reload, but not a change of the work or of its decisions.
 * @returns {string}
 */
function draftKey() {
  return opened ? `${keyOf(opened)} ${opened.mark.version} ${opened.mark.seen}` : "";
}

/**
 * A mark comes from the rubric, from points, from a file or from a time, so choosing one clears the others.
 * @param {string} chosen
 * @returns {void}
 */
function choose(chosen) {
  if (chosen !== "comment") {
    for (const id of FIELDS) if (id !== chosen && id !== "comment") byId(id).value = "";
    if (chosen !== "rubric") ticked.clear();
  }
  sessionStorage.setItem(draftKey(), JSON.stringify(readForm()));
  showRubric();
}

/**
 * @param {Item | undefined} item
 * @returns {void}
 */
function toggle(item) {
  if (!item) return;
  if (!ticked.delete(item.id)) ticked.add(item.id);
  choose("rubric");
}

/** @returns {void} */
function showRubric() {
  const part = openPart();
  const row = (/** @type {Item} */ item, /** @type {number} */ index) =>
    make("label", { className: "check" }, [
      make("input", { type: "checkbox", checked: ticked.has(item.id), onchange: () => toggle(item) }),
      ...(index < 10 ? [make("kbd", {}, [String((index + 1) % 10)])] : []),
      make("b", {}, [signed(item.points)]),
      make("span", {}, [item.text]),
      make("button", { type: "button", ariaLabel: `Change: ${item.text}`, onclick: () => editItem(item) }, ["✎"]),
    ]);
  byId("items").replaceChildren(...(part?.rubric.map(row) ?? []));
  if (!part?.isByHand || byId("points").value) return tell("", "sum");
  const sum = part.rubric.reduce((sum, item) => sum + (ticked.has(item.id) ? item.points : 0), part.points);
  const points = Math.max(0, course.hasBonus ? sum : Math.min(sum, part.points));
  tell(`That makes ${Number(points.toFixed(6))} of ${part.points}.`, "sum");
}

/**
 * @param {number} points
 * @returns {string}
 */
function signed(points) {
  return points > 0 ? `+${points}` : String(points);
}

/**
 * @param {Work} work
 * @returns {void}
 */
function fillForm({ files }) {
  if (!opened) return;
  const [part, draft] = [openPart(), sessionStorage.getItem(draftKey())];
  const decided = /** @type {Decided} */ (draft ? JSON.parse(draft) : opened.mark.decided);
  const names = new Set(["", decided.file, ...files.map((file) => file.name)]);
  byId("file").replaceChildren(...[...names].map((value) => make("option", { value }, [value])));
  for (const id of FIELDS) byId(id).value = decided[id];
  ticked = new Set(decided.rubric.split(" ").filter(Boolean));
  [byId("all").checked, byId("team").checked] = [false, Boolean(part)];
  byId("maximum").textContent = `of ${part?.points ?? course.max}`;
  byId("file-row").hidden = !part?.isAnswer;
  byId("submitted-row").hidden = Boolean(part);
  byId("add").hidden = !part?.isByHand;
}

/**
 * @param {Question} [here]
 * @returns {Question[]} The doubts on the same part and of the same cause as that one, which is among them.
 */
function alike(here = course.questions.find((question) => opened && keyOf(question) === keyOf(opened))) {
  return here?.cause ? course.questions.filter(({ part, cause }) => part === here.part && cause === here.cause) : [];
}

/** @returns {void} All that follows from the class's state. What the grader has typed stays. */
function showDecision() {
  const student = opened && studentWith(opened.student);
  byId("decision").hidden = !student;
  if (!opened || !student) return;
  const [here, mark] = [opened, student.marks[opened.part]];
  byId("who").textContent = student.name || student.id;
  tell([student.name && student.id, student.group].filter(Boolean).join(" · "), "whose");
  const link = (/** @type {Mark} */ { points }, /** @type {number} */ part) => {
    const text = `${nameOfPart(part)}: ${points ?? (student.status === "excused" ? "excused" : "?")}`;
    return make("a", { href: `#${keyOf({ student: student.id, part })}`, ariaCurrent: part === here.part ? "true" : null }, [text]);
  };
  byId("marks").replaceChildren(...student.marks.map(link));
  const why = course.questions.find((question) => keyOf(question) === keyOf(here))?.why ?? mark?.working;
  const by = mark?.author ? [`Decided by ${mark.author}.`] : [];
  byId("why").replaceChildren(...[why ?? "", ...by, ...student.notes].map((text, index) => make("div", { className: index ? "soft" : "" }, [text])));
  byId("team-row").hidden = !student.group;
  byId("all-row").hidden = alike().length < 2;
  byId("all-text").textContent = `For all ${alike().length} with this cause`;
  showRubric();
}

/** @returns {Place[]} */
function targets() {
  if (!opened) return [];
  const { student, part } = opened;
  const team = byId("team").checked && studentWith(student)?.group;
  const mates = course.students.filter(({ group }) => team && group === team).map(({ id }) => id);
  const ids = new Set([student, ...mates, ...(byId("all").checked ? alike().map((question) => question.student) : [])]);
  return [...ids].map((id) => ({ student: id, part }));
}

/**
 * @param {Place[]} places
 * @param {Partial<Decided>} decided
 * @returns {Promise<void>}
 */
async function send(places, decided) {
  const target = (/** @type {Place} */ place) => {
    const mark = opened && keyOf(place) === keyOf(opened) ? opened.mark : markAt(place);
    return { student: place.student, part: course.parts[place.part]?.name, version: mark?.version, seen: mark?.seen };
  };
  await ask(address("decide"), { ...decided, targets: places.map(target) });
  sessionStorage.removeItem(draftKey());
}

/**
 * @param {Item} [item]
 * @returns {void}
 */
function editItem(item) {
  if (!openPart()?.isByHand) return;
  editedItem = item?.id ?? null;
  [byId("item-points").value, byId("item-text").value] = item ? [signed(item.points), item.text] : ["-1", ""];
  tell("", "item-fault");
  editor().showModal();
  byId("item-points").select();
}

/** @returns {HTMLDialogElement} */
function editor() {
  return /** @type {HTMLDialogElement} */ (document.getElementById("editor"));
}
