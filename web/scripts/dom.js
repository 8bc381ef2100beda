// Small helpers for building the page. Text always goes in as text; only the engine's escaped markup is parsed.
/* exported byId, make, button, figure, contentOf, save, pngOf */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string | false | null | undefined)[]} children Those that are no node or text are left out.
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
function button(label, onclick) {
  return make("button", { type: "button", onclick }, label);
}

/** @param {string} svg */
function figure(svg) {
  return make("figure", { innerHTML: svg });
}

/**
 * The body of one of the engine's pages, with its headings a level lower.
 * @param {string} page
 */
function contentOf(page) {
  const main = new DOMParser().parseFromString(page, "text/html").querySelector("main") ?? make("main");
  for (const heading of main.querySelectorAll("h1, h2, h3")) {
    const lower = document.createElement(`h${Number(heading.tagName[1]) + 1}`);
    lower.append(...heading.childNodes);
    heading.replaceWith(lower);
  }
  return [...main.children];
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * At twice the screen's pixels, which stay sharp in print.
 * @param {BlobPart} svg
 * @returns {Promise<Blob>}
 */
async function pngOf(svg) {
  const image = make("img", { src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode();
  const canvas = make("canvas", { width: 2 * image.naturalWidth, height: 2 * image.naturalHeight });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve, reject) => {
    canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("the browser could not draw the picture"))));
  });
}
