// The middle of the page: a student's files, the problem and the automatic feedback.

/**
 * @typedef {[string, string][][]} Lines Each line's pieces, with their styles.
 * @typedef {{name: string, path: string, isOpen: boolean, isEarlier: boolean, media: string | null, lines: Lines | null}} WorkFile
 * @typedef {{files: WorkFile[], moreFiles: number, problem: Lines | null, evidence: string | null}} Work
 */

/**
 * @param {Place} place
 * @returns {Promise<Work>}
 */
function fetchWork({ student, part }) {
  const name = course.parts[part]?.name;
  return ask(address("work", name === undefined ? { student } : { student, part: name }));
}

/**
 * @param {Lines} lines
 * @returns {HTMLElement}
 */
function listing(lines) {
  const block = make("pre", { className: "listing" });
  lines.forEach((pieces, index) => {
    const line = make("span", {}, pieces.map(([className, text]) => (className ? make("i", { className }, [text]) : text)));
    line.dataset.line = String(index + 1);
    block.append(line);
  });
  return block;
}

/**
 * The content is made when it is first opened.
 * @param {(Node | string)[]} title
 * @param {boolean} open
 * @param {() => Node} content
 * @returns {HTMLElement}
 */
function fold(title, open, content) {
  const details = make("details", { open }, [make("summary", {}, title)]);
  const fill = () => details.children.length === 1 && details.open && details.append(content());
  details.addEventListener("toggle", fill);
  fill();
  return details;
}

/**
 * @param {string} student
 * @param {WorkFile} file
 * @returns {HTMLElement}
 */
function fileFold(student, { name, path, isOpen, isEarlier, media, lines }) {
  const src = address("file", { student, path });
  const download = make("a", { href: src, download: name.split("/").pop(), className: "soft" }, ["download"]);
  return fold([name + (isEarlier ? " (an earlier attempt)" : ""), download], isOpen, () => {
    if (lines) return listing(lines);
    if (media === "application/pdf") return make("iframe", { src: `${src}#navpanes=0&view=FitH`, title: name });
    return media ? make("img", { src, alt: name }) : make("p", { className: "soft" }, ["This file cannot be shown here."]);
  });
}

/**
 * @param {Place} place
 * @param {Work} work
 * @returns {void}
 */
function showWork({ student, part }, { files, moreFiles, problem, evidence }) {
  const src = `${address("feedback", { student })}#part-${encodeURIComponent(nameOfPart(part))}`;
  const feedback = () => make("iframe", { src, title: "Feedback", sandbox: "" });
  const isJudged = !course.parts[part]?.isByHand && markAt({ student, part })?.points !== null;
  byId("work").replaceChildren(
    ...(evidence && !isJudged ? [fold(["What the program did"], true, () => make("pre", {}, [evidence]))] : []),
    fold(["Findings and feedback"], isJudged, feedback),
    ...(problem ? [fold(["The problem"], true, () => Object.assign(listing(problem), { className: "listing problem" }))] : []),
    ...files.map((file) => fileFold(student, file)),
    ...(files.length ? [] : [make("p", {}, ["Nothing was handed in."])]),
    ...(moreFiles ? [make("p", { className: "soft" }, [`${moreFiles} more files are not listed.`])] : []),
  );
  byId("work").scrollTop = 0;
}
