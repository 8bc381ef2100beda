// One file's result, with what can be done with it.
/* global Desk, button, contentOf, figure, make, pngOf, save, stepper */
/* exported Card */

const MOST_SHOWN_BYTES = 20_000;

class Card {
  element = make("section", { className: "card", tabIndex: -1 });
  #title = make("h2");
  #choice = make("select");
  #prompt = make("span");
  #against = make("label", { className: "controls" }, this.#prompt, this.#choice);
  #replace = button("", () => this.#replaceNamesake());
  #alone = make("p", { className: "panel", hidden: true });
  #body = make("div");
  #trouble = make("p", { className: "panel", role: "alert", hidden: true });
  /** @type {View | null | undefined} */
  #shown = null;
  /** @type {HTMLElement | undefined} It outlasts a new result, and so does what is typed in it. */
  #form;
  #isRevealed = false;

  /**
   * @param {Desk} desk
   * @param {Entry} entry
   * @param {() => void} onRemove
   * @param {(entry: Entry) => void} onReplace
   */
  constructor(desk, entry, onRemove, onReplace) {
    this.desk = desk;
    this.entry = entry;
    this.onReplace = onReplace;
    this.#choice.onchange = () => {
      entry.chosen = this.#choice.value || undefined;
      desk.refresh();
    };
    const remove = Object.assign(button("Remove", onRemove), { ariaLabel: `Remove ${entry.name}` });
    this.element.ariaLabel = entry.name;
    this.element.append(make("header", {}, this.#title, this.#replace, remove), this.#against, this.#alone, this.#trouble, this.#body);
  }

  update() {
    const { name, view, chosen, isStopped = false } = this.entry;
    const problems = this.desk.problems.filter((problem) => problem !== name);
    // An answer in unknown words can pass for a problem, since it repeats its own.
    const isProblem = view?.solved !== undefined && !chosen;
    const mayBeAnswer = !isProblem || (!this.entry.isGenerated && this.desk.candidates.get(name)?.length);
    this.#against.hidden = problems.length === 0 || !view || isStopped || !mayBeAnswer;
    this.#prompt.textContent = isProblem ? "If this is an answer, check it against" : "Check against";
    const texts = [isProblem ? "…" : "the problem that fits it", ...problems];
    if (texts.join("\n") !== [...this.#choice.options].map((option) => option.textContent).join("\n")) {
      this.#choice.replaceChildren(...texts.map((text, index) => make("option", { value: index ? text : "" }, text)));
    }
    this.#choice.value = chosen && problems.includes(chosen) ? chosen : "";
    const { namesake = "" } = this.entry;
    Object.assign(this.#replace, { textContent: `Replace ${namesake}`, hidden: !this.desk.entries.has(namesake) });
    const beside = view?.isJudged && !this.entry.problem ? (this.desk.candidates.get(name) ?? []) : [];
    this.#alone.hidden = beside.length === 0;
    this.#alone.textContent = this.#alone.hidden ? "" : `It does not answer ${beside.join(" or ")}, but perhaps an older version. It was checked by itself.`;
    const question = this.#body.querySelector(".question");
    if (question && view) question.textContent = this.#headline(view);
    if (view === this.#shown) return;
    this.#shown = view;
    this.#trouble.hidden = true;
    this.#show();
  }

  get label() {
    return this.#isExercise() ? "for you to solve" : (this.entry.view?.label ?? "waiting");
  }

  #isExercise() {
    return this.entry.view?.solved && this.entry.isGenerated && !this.#isRevealed;
  }

  #show() {
    const { name, view } = this.entry;
    const tone = view && !this.#isExercise() ? view.tone : "mute";
    this.#title.replaceChildren(`${name} `, make("span", { className: `badge ${tone}` }, this.label));
    this.#body.replaceChildren(...(view ? this.#content(view) : []));
  }

  #replaceNamesake() {
    const { name, namesake = name, bytes, modified } = this.entry;
    this.desk.entries.delete(name);
    this.onReplace({ name: namesake, bytes, modified, namesake: this.desk.entries.get(namesake)?.namesake });
  }

  /** @param {View} view */
  #headline({ label, headline }) {
    const problems = this.desk.candidates.get(this.entry.name) ?? [];
    if (label !== "unpaired" || this.entry.problem || problems.length === 0) return headline;
    const broken = problems.find((name) => this.desk.entries.get(name)?.view?.label === "rejected");
    if (broken) return `${headline} If that is ${broken}, mend it first.`;
    if (problems.length === 1) return `It does not seem to answer ${problems[0]}. Choose that above if it does, or else add its problem.`;
    return `Which problem does it answer: ${problems.join(" or ")}? Choose it above, or add it if it is none of these.`;
  }

  /** A problem to practise on comes without its solution. */
  #exercise() {
    const { name, bytes } = this.entry;
    const reveal = button("Solve it for me", () => {
      this.#isRevealed = true;
      this.#show();
    });
    const text = make("pre", { tabIndex: 0, role: "region", ariaLabel: "The problem" }, new TextDecoder().decode(bytes.subarray(0, MOST_SHOWN_BYTES)));
    const rest = bytes.length > MOST_SHOWN_BYTES ? [make("p", { className: "soft" }, "This is only its start. Save the problem to get all of it.")] : [];
    const actions = make("div", { className: "controls" }, button("Save the problem", () => save(name, bytes)), reveal);
    return [text, ...rest, actions, (this.#form ??= this.#answerForm())];
  }

  /**
   * @param {View} view
   * @returns {Element[]}
   */
  #content(view) {
    if (this.#isExercise()) return this.#exercise();
    const actions = make("div", { className: "controls" }, ...this.#actions(view));
    const heavy = view.isPictureHeavy ? [this.#heavyPicture(view.headline)] : [];
    if (view.page) return [...contentOf(view.page).slice(1), ...heavy, actions];
    if (!view.solved) return [make("p", { className: "question" }, this.#headline(view)), actions];

    const { start, isWhole, notes, svg } = view.solved;
    const text = make(
      "div",
      {},
      make("pre", { tabIndex: 0, role: "region", ariaLabel: "The solution" }, start),
      !isWhole && make("p", { className: "soft" }, "This is only its start. Save the solution to get all of it."),
    );
    const result = make("div", { className: "columns" }, svg && figure(svg), ...heavy, text);
    const steps = make("div", { hidden: true });
    const toggle = this.#action("Step through it", async () => {
      if (!steps.firstChild) steps.append(await stepper(this.desk, this.entry));
      [steps.hidden, result.hidden] = [!steps.hidden, steps.hidden];
      toggle.textContent = steps.hidden ? "Step through it" : "Show the solution";
      /** @type {HTMLElement | null} */ (steps.querySelector("input, [tabindex]"))?.focus();
    });
    actions.prepend(toggle);
    const remarks = [view.headline, ...notes].map((note) => make("p", {}, note));
    return [...remarks, actions, result, steps, (this.#form ??= this.#answerForm())];
  }

  /** @param {View} view */
  #actions({ solved, hasPicture, isPictureHeavy }) {
    const { desk, entry } = this;
    const stem = entry.name.replace(/\.\w+$/, "");
    const solutionName = solved?.fileName ? `${solved.fileName}.txt` : `${stem}.solution.txt`;
    const png = async () => (isPictureHeavy ? this.#fetch("png") : pngOf(await this.#fetch("svg")));
    const retry = () => desk.add([{ ...entry, view: undefined, isStopped: false }]);
    return [
      entry.isStopped && entry.bytes.length > 0 && button("Try again", retry),
      entry.isGenerated && button("Save the problem", () => save(entry.name, entry.bytes)),
      solved && this.#action(`Save the ${solved.fileName ?? "solution"}`, async () => save(solutionName, await this.#fetch("solution"))),
      hasPicture && this.#action("Save as PNG", async () => save(`${stem}.png`, await png())),
      hasPicture && !isPictureHeavy && this.#action("Save as SVG", async () => save(`${stem}.svg`, await this.#fetch("svg"))),
    ];
  }

  /**
   * A button whose failure is shown in the card.
   * @param {string} label
   * @param {() => Promise<unknown>} work
   */
  #action(label, work) {
    let isBusy = false;
    return button(label, async () => {
      if (isBusy) return;
      [isBusy, this.#trouble.hidden] = [true, true];
      await work().catch((error) => Object.assign(this.#trouble, { textContent: error.message, hidden: false }));
      isBusy = false;
    });
  }

  /** @param {"solution" | "svg" | "png"} form */
  #fetch(form) {
    return this.desk.ask(`Writing ${this.entry.name}…`, (engine) => engine.bytes({ [form]: Desk.jobOf(this.entry) }));
  }

  /** @param {string} alt */
  #heavyPicture(alt) {
    const image = make("img", { alt });
    this.#fetch("png").then(
      (png) => (image.src = URL.createObjectURL(new Blob([png], { type: "image/png" }))),
      () => image.remove(),
    );
    return make("figure", {}, image);
  }

  #answerForm() {
    const { name } = this.entry;
    const text = make("textarea", { rows: 5, wrap: "off", spellcheck: false, required: true, ariaLabel: `Your answer to ${name}` });
    const form = make("form", {}, text, make("button", { className: "primary" }, "Check it"));
    form.onsubmit = (event) => {
      event.preventDefault();
      const answer = { name: `answer to ${name}`.replace(/\.txt$/, "").replaceAll(".", "-"), bytes: new TextEncoder().encode(text.value), chosen: name };
      this.element.dispatchEvent(new CustomEvent("answer", { bubbles: true, detail: answer }));
    };
    return make("details", {}, make("summary", {}, "Paste your answer to this problem"), form);
  }
}
