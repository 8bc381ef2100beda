// The built page in Chromium, and the program that it is compared with.
const assert = require("node:assert/strict");
const { execSync, spawnSync } = require("node:child_process");
const { after, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

let browser;
after(() => browser?.close());

/** A test on a fresh page. It fails if the page logs an error or asks the network for anything. */
function pageTest(name, body, { width = 1280, beforeLoad } = {}) {
  test(name, async () => {
    browser ??= await chromium.launch({ executablePath: execSync("command -v chromium").toString().trim() });
    const page = await browser.newPage({ viewport: { width, height: 800 } });
    const faults = [];
    // This only turns a hang into a failure.
    page.setDefaultTimeout(180_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
    try {
      if (beforeLoad) await page.addInitScript(beforeLoad);
      await page.goto(pathToFileURL(process.env.PAGE).href);
      await press(page, "Maze", { trial: true });
      await body(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

function press(within, name, options) {
  return within.getByRole("button", { name, exact: true }).click(options);
}

/** `files` maps each name to its content. */
function choose(page, files) {
  const chosen = Object.entries(files).map(([name, content]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) }));
  return page.locator("#chosen").setInputFiles(chosen);
}

async function paste(page, text) {
  await page.locator("#pasted").fill(text);
  await press(page, "Add the text");
}

function card(page, name) {
  return page.getByRole("region", { name, exact: true });
}

/** Waits for a file's result, and gives its verdict or status. */
function label(page, name) {
  return card(page, name).locator("header .badge").filter({ hasNotText: "waiting" }).textContent();
}

async function saved(page, within, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(within, name)]);
  return { name: download.suggestedFilename(), bytes: require("node:fs").readFileSync(await download.path()) };
}

function puzzledrop(args, input) {
  return spawnSync(process.env.PUZZLEDROP, args, { input, encoding: "utf8", maxBuffer: 1 << 30 }).stdout;
}

module.exports = { card, choose, label, pageTest, paste, press, puzzledrop, saved };
