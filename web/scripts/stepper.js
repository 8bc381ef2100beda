// A solution step by step: with a picture for each step, or as a list for a kind that has none.
/* global Desk, button, make */
/* exported stepper */

/**
 * A picture that is too large to show whole is scrolled to the cell that the step is about.
 * @param {HTMLElement} picture
 */
function centreOnFrame(picture) {
  const frame = picture.querySelector("svg > g:first-of-type > rect")?.getBoundingClientRect();
  const { left, top, right, bottom } = picture.getBoundingClientRect();
  if (!frame || (frame.left >= left && frame.right <= right && frame.top >= top && frame.bottom <= bottom)) return;
  picture.scrollBy(frame.left - (left + right) / 2, frame.top - (top + bottom) / 2);
}

/**
 * @param {Desk} desk
 * @param {Entry} entry
 */
async function stepper(desk, entry) {
  const job = Desk.jobOf(entry);
  /** @type {{steps: string[], notes: string[], first: string | null}} */
  const { steps, notes, first } = await desk.ask(`Explaining ${entry.name}…`, (engine) => engine.json({ explain: job }));
  const remark = notes.length > 0 && make("p", { className: "panel" }, notes.join(" "));
  if (steps.length === 0) return make("div", {}, make("p", { tabIndex: 0 }, "There is no step to show."), remark);
  if (first === null) {
    const list = make("ol", { className: "steps", tabIndex: 0 }, ...steps.map((step) => make("li", {}, step)));
    return make("div", {}, remark, list);
  }

  const picture = make("figure", { className: "stepped", innerHTML: first });
  const words = make("p", { className: "step", ariaLive: "polite" });
  const slider = make("input", { type: "range", min: "0", max: String(steps.length), value: "0", ariaLabel: "Step" });
  const back = button("Back", () => go(slider.valueAsNumber - 1));
  const next = button("Next", () => go(slider.valueAsNumber + 1));
  let [drawn, isDrawing] = [0, false];

  /** @param {number} step */
  function go(step) {
    slider.valueAsNumber = step;
    const done = slider.valueAsNumber;
    const message = done === 0 ? "This is the problem. Press Next for the first step." : steps[done - 1];
    words.replaceChildren(make("b", {}, `${done} of ${steps.length}. `), message);
    back.ariaDisabled = String(done === 0);
    next.ariaDisabled = String(done === steps.length);
    if (!isDrawing) draw();
  }

  /** The slider may move faster than pictures come, so only its latest place is drawn. */
  async function draw() {
    isDrawing = true;
    while (drawn !== slider.valueAsNumber) {
      drawn = slider.valueAsNumber;
      picture.innerHTML = await desk.ask("Drawing…", (engine) => engine.json({ step: [job, drawn] })).then(
        (svg) => svg ?? "The picture of this step is too large to show.",
        () => "This step could not be drawn.",
      );
      centreOnFrame(picture);
    }
    isDrawing = false;
  }

  slider.oninput = () => go(slider.valueAsNumber);
  go(0);
  const controls = make("div", { className: "controls" }, back, next, slider);
  controls.onkeydown = ({ key, target }) => {
    if (target !== slider && (key === "ArrowLeft" || key === "ArrowRight")) go(slider.valueAsNumber + (key === "ArrowLeft" ? -1 : 1));
  };
  return make("div", { className: "columns" }, make("div", {}, remark, controls, words), picture);
}
