// The page as a student uses it.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { card, choose, label, pageTest, paste, press, puzzledrop, saved } = require("./browser.cjs");

const ROOT = path.join(__dirname, "../..");
const BOARD = "3\n2 3 0\n-1 0 -1\n0 -1 0\n";
const PAINTED = "2 3 2\n-1 1 -1\n-1 -1 -1";
const EXAMPLES = { "15-puzzle": "15-File.txt", Maze: "maze.txt", "Cat and mouse": "catmouse.txt", Library: "library.txt", "0h n0": "board.txt" };

const example = (name) => path.join(ROOT, "inbox/examples", name);
const timeless = (text) => text.toString().replace(/^Time: .*$/gm, "");

test("the page is under 3 MB", () => assert.ok(fs.statSync(process.env.PAGE).size < 3e6));

pageTest("each example is solved, drawn and explained as on the command line", async (page) => {
  for (const [title, file] of Object.entries(EXAMPLES)) {
    await press(page, title);
    const shown = card(page, `example-${file}`);
    const solution = await saved(page, shown, title === "15-puzzle" ? "Save the Solution-File" : "Save the solution");
    assert.equal(timeless(solution.bytes), timeless(puzzledrop(["solve", example(file)])));
    const { steps } = JSON.parse(puzzledrop(["solve", example(file), "--explain", "--json"])).details;
    if (title === "15-puzzle") {
      assert.equal(solution.name, "Solution-File.txt");
      await press(shown, "Step through it");
      await shown.locator(".steps").waitFor();
      assert.deepEqual(await shown.locator(".steps li").allTextContents(), steps.map((step) => step.message));
      continue;
    }
    const drawn = path.join(path.dirname(process.env.PAGE), "drawn.svg");
    puzzledrop(["solve", example(file), "--picture", drawn]);
    assert.equal((await saved(page, shown, "Save as SVG")).bytes.toString(), fs.readFileSync(drawn, "utf8"));
    assert.equal((await saved(page, shown, "Save as PNG")).bytes.toString("latin1", 1, 4), "PNG");
    await press(shown, "Step through it");
    await press(shown, "Next");
    await press(shown, "Next");
    assert.equal(await shown.locator(".step").textContent(), `2 of ${steps.length}. ${steps[1].message}`);
    await shown.locator("svg:visible", { hasText: /After 2 |step 1/ }).waitFor();
  }
});

/** The paths of each sample answer's problem and of itself. */
function sampleAnswers() {
  const samples = path.join(ROOT, "tests/answers");
  const answers = fs.readdirSync(samples, { recursive: true }).filter((file) => file.split(path.sep).length === 3);
  assert.ok(answers.length > 100);
  return answers.map((answer) => {
    const parts = path.basename(answer).split(".");
    return [path.join(samples, answer, "../..", `${parts.length > 2 ? parts[0] : "problem"}.txt`), path.join(samples, answer)];
  });
}

pageTest("every sample answer gets the command line's verdict and finding", async (page) => {
  for (const files of sampleAnswers()) {
    const record = JSON.parse(puzzledrop(["check", ...files, "--json"]));
    const [problemBytes, answerBytes] = files.map((file) => [...fs.readFileSync(file)]);
    const view = await page.evaluate(`desk.add([
      { name: "problem.txt", bytes: new Uint8Array([${problemBytes}]) },
      { name: "answer.txt", bytes: new Uint8Array([${answerBytes}]), chosen: "problem.txt" },
    ]).then(() => [desk.entries.get("answer.txt").view.label, document.querySelector("[aria-label='answer.txt']").textContent])`);
    assert.equal(view[0], record.verdict, files[1]);
    assert.ok(record.findings.every((finding) => view[1].includes(finding.message)), files[1]);
  }
});

/** They can pass for a problem, or for the answer to one that they hold. So their problem has to be chosen. */
const MISLEADING = new Set([
  "catmouse/unreadable/only-the-problem.txt",
  "fifteen/correct/counts-without-names.txt",
  "fifteen/correct/names-in-another-language.txt",
  "fifteen/unreadable/no-counts.txt",
  "fifteen/wrong/counts-without-names.txt",
  "maze/unreadable/tab-in-the-solution.txt",
  "maze/unreadable/three-side-by-side.txt",
  "maze/wrong/last-rows-missing.txt",
  "maze/wrong/no-path.txt",
  "ohno/unreadable/dots-for-red.txt",
  "ohno/unreadable/unsolvable.copy-then-unknown-words.txt",
  "ohno/wrong/only-the-problem.txt",
]);

pageTest("every sample answer gets its verdict when it is pasted into the main box after its problem", async (page) => {
  for (const [index, files] of sampleAnswers().entries()) {
    const [problem, answer] = [1, 2].map((number) => `pasted ${2 * index + number}`);
    const [kind, verdict, name] = files[1].split(path.sep).slice(-3);
    for (const file of files) await paste(page, fs.readFileSync(file, "utf8"));
    if (MISLEADING.has(`${kind}/${verdict}/${name}`)) {
      await card(page, answer).getByLabel("against").selectOption(problem);
      await card(page, answer).getByText(`Checked against ${problem}`).waitFor();
    }
    assert.equal(await label(page, answer), verdict, files[1]);
    await press(page, "Remove all files");
  }
});

pageTest("an answer that fits two boards is asked which, and not about a maze", async (page) => {
  await choose(page, { "left.txt": BOARD, "right.txt": BOARD.replace("2 3", "2 0"), "maze.txt": fs.readFileSync(example("maze.txt")) });
  await paste(page, PAINTED);
  const answer = card(page, "pasted 1");
  assert.match(await answer.locator(".question").textContent(), /^Which problem does it answer: left.txt or right.txt\?/);
  await answer.getByLabel("Check against").selectOption("right.txt");
  await answer.locator("header .badge", { hasText: "correct" }).waitFor();
  await press(page, "Remove left.txt");
  await choose(page, { "other.txt": "2 1\n1 -1\n" });
  await card(page, "other.txt").getByText("It does not seem to answer right.txt").waitFor();
});

pageTest("answers that are typed for problems of like names replace only their own", async (page) => {
  const problems = { "board.1": "answer to board-1", "board.2": "answer to board-2", "board-1": "answer to board-1 (2)" };
  await choose(page, Object.fromEntries(Object.keys(problems).map((name) => [name, BOARD])));
  for (const problem of Object.keys(problems)) await card(page, problem).getByText("Paste your answer").click();
  for (const [text, verdict] of [[PAINTED.replace("3 2", "3 9"), "wrong"], [PAINTED, "correct"]]) {
    for (const [problem, answer] of Object.entries(problems)) {
      await card(page, problem).locator("textarea").fill(text);
      await press(card(page, problem), "Check it");
      await card(page, answer).locator("header .badge", { hasText: verdict }).waitFor();
    }
  }
  assert.equal(await page.locator("#files .card").count(), 6);
});

pageTest("a reload warns before it loses a file", async (page) => {
  await paste(page, BOARD);
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.evaluate("void setTimeout(() => location.reload())")]);
  assert.equal(dialog.type(), "beforeunload");
  await dialog.dismiss();
  assert.equal(await label(page, "pasted 1"), "solved");
});

pageTest(
  "a large board is stepped through to its end, with the step's cell in sight",
  async (page) => {
    await choose(page, { "large.txt": puzzledrop(["generate", "ohno", "--size", "100", "--seed", "1"]) });
    await press(page, "Step through it");
    await page.locator("[type=range]").press("End");
    const [, steps] = (await page.locator(".step").textContent()).match(/^(\d+) of \1\./);
    await page.locator(".stepped svg", { hasText: `After ${steps} steps` }).waitFor();
    assert.equal(await page.getByText("The explanation stops").count(), 0);
    const [picture, frame] = await Promise.all([".stepped", ".stepped g > rect"].map((what) => page.locator(what).first().boundingBox()));
    assert.ok(frame.width > 10 && frame.x < picture.x + picture.width && frame.y < picture.y + picture.height);
  },
  { beforeLoad: sabotage },
);

pageTest("an answer is judged whether it is pasted, dropped or added before its problem", async (page) => {
  await choose(page, { "<i>mine.txt": Buffer.from("\ufeff2 3 9\r\n-1 1 -1\r\n-1 -1 -1\r\n", "utf16le") });
  assert.equal(await label(page, "<i>mine.txt"), "unpaired");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "board.txt"));
    return transfer;
  }, BOARD);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await card(page, "<i>mine.txt").getByText("says 9, but sees 2 blue cells").waitFor();
  assert.equal(await page.locator("i").count(), 0);

  await card(page, "board.txt").getByText("Paste your answer").click();
  await page.getByLabel("Your answer to board.txt").fill(PAINTED);
  await press(page, "Check it");
  assert.equal(await label(page, "answer to board"), "correct");
  await paste(page, "3\n2 3 0\n0 0\n");
  assert.equal(await label(page, "pasted 1"), "rejected");
  await press(page, "Remove board.txt");
  await card(page, "answer to board").getByText("Add its problem").waitFor();
});

pageTest("Solution-Files of one name are cross-checked, under the options that are set", async (page) => {
  const colleagues = ["first", "second", "third"].map((name) => example(`colleagues/${name}.txt`));
  const expected = JSON.parse(puzzledrop(["crosscheck", ...colleagues, "--json"])).files.map((file) => file.verdict);
  for (const [index, file] of colleagues.entries()) {
    await choose(page, { "Solution-File.txt": fs.readFileSync(file) });
    assert.equal(await label(page, index ? `Solution-File (${index + 1}).txt` : "Solution-File.txt"), expected[index]);
  }
  await page.getByRole("heading", { name: "Cross-check of 3 Solution-Files" }).waitFor();
  await page.getByText("Options", { exact: true }).click();
  await page.getByLabel("leave the short last row").check();
  const underOption = JSON.parse(puzzledrop(["check", colleagues[0], "--full-lines-only", "--json"])).verdict;
  assert.notEqual(underOption, expected[0]);
  await card(page, "Solution-File.txt").locator("header .badge", { hasText: underOption }).waitFor();
});

pageTest("a seed generates the command line's problem", async (page) => {
  await page.getByText("Generate a problem").click();
  await page.getByLabel("Seed").fill("7");
  for (const kind of ["fifteen", "maze", "catmouse", "library", "ohno"]) {
    await page.getByLabel("Kind").selectOption(kind);
    await press(page, "Generate");
    const problem = await saved(page, card(page, `${kind}-seed-7.txt`), "Save the problem");
    assert.equal(problem.bytes.toString(), puzzledrop(["generate", kind, "--seed", "7"]));
  }
});

pageTest("identical files of one name stay apart, and a mended file can replace its namesake", async (page) => {
  const content = fs.readFileSync(example("colleagues/first.txt"), "utf8");
  await page.evaluate(`addFiles([1, 2, 3].map(() => new File([${JSON.stringify(content)}], "Solution-File.txt")))`);
  await page.getByRole("heading", { name: "Cross-check of 3 Solution-Files" }).waitFor();
  await choose(page, { "board.txt": "3\n2 3 0\n0 0\n", "board.out": PAINTED });
  assert.equal(await label(page, "board.txt"), "rejected");
  await card(page, "board.out").getByText("If that is board.txt, mend it first.").waitFor();
  await choose(page, { "board.txt": BOARD });
  assert.equal(await label(page, "board (2).txt"), "solved");
  await press(page, "Replace board.txt");
  await card(page, "board.txt").locator("header .badge", { hasText: "solved" }).waitFor();
  await card(page, "board.out").getByText("Checked against board.txt").waitFor();
  assert.equal(await card(page, "board (2).txt").count(), 0);
  await page.locator("#status", { hasText: "board.txt: solved" }).waitFor();
});

pageTest("a lone answer to other boards than the 15-File's is told so", async (page) => {
  await choose(page, { "15-File.txt": "1\n1 2 3\n4 5 6\n7 8\n", "mine.txt": fs.readFileSync(example("colleagues/first.txt"), "utf8") });
  await card(page, "mine.txt").getByText("It does not answer 15-File.txt, but perhaps an older version.").waitFor();
});

pageTest("a generated problem comes unsolved, replaces no other, and keeps a typed answer", async (page) => {
  await page.getByText("Generate a problem").click();
  await page.getByLabel("Kind").selectOption("maze");
  await page.getByLabel("Seed").fill("7");
  for (const size of ["3", "4"]) {
    await page.getByLabel("Size").fill(size);
    await press(page, "Generate");
    await page.getByRole("region", { name: "The problem" }).nth(Number(size) - 3).waitFor();
  }
  const first = card(page, "maze-seed-7.txt");
  assert.equal(await first.locator("pre").textContent(), puzzledrop(["generate", "maze", "--seed", "7", "--size", "3"]));
  assert.equal(await label(page, "maze-seed-7.txt"), "for you to solve");
  await first.getByText("Paste your answer").click();
  await first.locator("textarea").fill("half an answer");
  await page.evaluate("desk.configure({ maze: { dead_ends: true } })");
  await press(first, "Solve it for me");
  assert.equal(await label(page, "maze-seed-7.txt"), "solved");
  assert.equal(await first.locator("textarea").inputValue(), "half an answer");
  await press(first, "Step through it");
  await press(first, "Next");
  assert.match(await first.locator(".step").textContent(), /^1 of/);
  await page.keyboard.press("ArrowLeft");
  assert.match(await first.locator(".step").textContent(), /^0 of/);
});

pageTest("a maze too large for an SVG is shown as a PNG, and its steps say what they leave out", async (page) => {
  await choose(page, { "large.txt": puzzledrop(["generate", "maze", "--size", "400", "--seed", "1"]) });
  await page.waitForFunction(() => document.querySelector(".card img")?.naturalWidth > 1000);
  assert.equal((await saved(page, card(page, "large.txt"), "Save as PNG")).bytes.toString("latin1", 1, 4), "PNG");
  await press(page, "Step through it");
  await page.getByText(/stops after 10000 steps, as no more .* too large for a picture of each step/).waitFor();
});

/** Stops the engine's clock, and makes it hang or fail while it works on a file of that name. */
function sabotage() {
  const Real = Blob;
  const prelude = `let request = "";
    addEventListener("message", ({ data }) => (request = data.request));
    performance.now = () => {
      while (request.includes("show") && request.includes("endless"));
      if (request.includes("faulty")) throw new Error("planted");
      return 0;
    };`;
  globalThis.Blob = function (parts, options) {
    return new Real(options?.type === "text/javascript" ? [prelude, ...parts] : parts, options);
  };
}

pageTest(
  "a job that never ends can be cancelled, and a fault costs only its own file",
  async (page) => {
    await choose(page, { "before.txt": BOARD, "endless.txt": BOARD, "faulty.txt": BOARD, "later.txt": BOARD });
    await page.getByText("Working on endless.txt").waitFor();
    await press(page, "Cancel");
    const labels = await Promise.all(["before", "endless", "faulty", "later"].map((name) => label(page, `${name}.txt`)));
    assert.deepEqual(labels, ["solved", "cancelled", "failed", "solved"]);
    assert.match(await card(page, "faulty.txt").textContent(), /not a mistake of yours/);
    assert.equal((await saved(page, card(page, "before.txt"), "Save the solution")).bytes.toString(), puzzledrop(["solve", "-"], BOARD));
  },
  { beforeLoad: sabotage },
);

pageTest(
  "a double press cancels one file, and Remove stops a job",
  async (page) => {
    await choose(page, { "endless1.txt": BOARD, "endless2.txt": BOARD, "later.txt": BOARD });
    await page.getByText("Working on endless1.txt").waitFor();
    await page.getByRole("button", { name: "Cancel" }).dblclick();
    await page.getByText("Working on endless2.txt").waitFor();
    await press(page, "Remove endless2.txt");
    assert.deepEqual([await label(page, "endless1.txt"), await label(page, "later.txt")], ["cancelled", "solved"]);
  },
  { beforeLoad: sabotage },
);

pageTest("the keyboard alone solves a board and steps through it", async (page) => {
  const tabTo = async (text) => {
    for (let presses = 0; (await page.evaluate(() => document.activeElement.id || document.activeElement.textContent)) !== text; presses++) {
      assert.ok(presses < 40, `Tab never reaches ${text}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("pasted");
  await page.keyboard.type(BOARD);
  await tabTo("Add the text");
  await page.keyboard.press("Enter");
  await page.locator(".card:focus").waitFor();
  await tabTo("Step through it");
  await page.keyboard.press("Enter");
  await page.locator("[type=range]:focus").waitFor();
  await page.keyboard.press("ArrowRight");
  assert.match(await page.locator(".step").textContent(), /^1 of \d+\. The 2 in row 1, column 1/);
});

pageTest(
  "nothing is wider than a phone",
  async (page) => {
    for (const title of [...Object.keys(EXAMPLES), "A wrong answer", "A cross-check"]) await press(page, title);
    await page.getByRole("heading", { name: "Cross-check of 3" }).waitFor();
    assert.equal(await label(page, "example-solved.txt"), "wrong");
    await press(card(page, "example-library.txt"), "Step through it");
    await page.locator(".step").waitFor();
    await page.evaluate(() => document.querySelectorAll("details").forEach((details) => (details.open = true)));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  },
  { width: 390 },
);
