// What the other scripts share: the server's data, and ways to ask for it and to show it. They are served as one.
"use strict";

/**
 * @typedef {{id: string, points: number, text: string}} Item
 * @typedef {{name: string, points: number, isByHand: boolean, isAnswer: boolean, rubric: Item[]}} Part
 * @typedef {{points: string, rubric: string, comment: string, file: string, submitted: string}} Decided
 * @typedef {{points: number | null, working: string, version: string, seen: string[], author: string | null, decided: Decided}} Mark
 * @typedef {{id: string, name: string, group: string | null, status: string, notes: string[], marks: Mark[]}} Student
 * @typedef {{student: string, part: number}} Place A mark. After the last part comes the total.
 * @typedef {Place & {why: string, reason: string, cause: string | null}} Question
 * @typedef {{revision: number, title: string, grader: string, max: number, hasBonus: boolean, parts: Part[],
 *   students: Student[], questions: Question[], warnings: string[]}} Course
 */

/** @type {Course} */
let course = { revision: 0, title: "", grader: "", max: 0, hasBonus: false, parts: [], students: [], questions: [], warnings: [] };
const secret = new URLSearchParams(location.search).get("key") ?? "";

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 * @returns {string}
 */
function address(path, query = {}) {
  return `${path}?${new URLSearchParams({ ...query, key: secret })}`;
}

/**
 * It throws an error whose message is for the grader.
 * @param {string} url
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
async function ask(url, body) {
  const reply = await fetch(url, body === undefined ? {} : { method: "POST", body: JSON.stringify(body) }).catch(() => null);
  if (!reply) throw new Error("puzzledrop review has ended. All that was saved is safe. Start it again, and open its new address.");
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

/**
 * @param {string} id
 * @returns {HTMLInputElement} Any element, typed as the one with the most fields.
 */
function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * Strings among the children stay text, whatever they hold.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [properties]
 * @param {(Node | string)[]} [children]
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties = {}, children = []) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {unknown} what A text or an error. An empty text clears it.
 * @param {string} [id]
 * @returns {void}
 */
function tell(what, id = "notice") {
  const text = what instanceof Error ? what.message : String(what);
  Object.assign(byId(id), { textContent: text, hidden: !text });
}

/**
 * @param {Place} place
 * @returns {string}
 */
function keyOf({ student, part }) {
  return `${part}:${encodeURIComponent(student)}`;
}

/**
 * @param {number} part
 * @returns {string}
 */
function nameOfPart(part) {
  return course.parts[part]?.name ?? "Total";
}

/**
 * @param {string} id
 * @returns {Student | undefined}
 */
function studentWith(id) {
  return course.students.find((student) => student.id === id);
}

/**
 * @param {Place} place
 * @returns {Mark | undefined}
 */
function markAt({ student, part }) {
  return studentWith(student)?.marks[part];
}
