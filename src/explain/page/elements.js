// The page's data, and the small parts that its views are made of. The scripts are joined into one.

/**
 * @typedef {{file: string, line: number}} Place
 * @typedef {{pass: string, promoted: boolean, reason: string | null, summary: string, subject: string,
 *   loop: string | null, variable: string | null, source: Place | null}} Row
 * @typedef {{file: string, symbol: string, name: string, rows: Row[], details: string}} Owner
 * @typedef {{line: number, text: string, label: string, source: Place | null}} Culprit
 * @typedef {{kind: string, sentence: string, rule?: string, folded?: boolean, steps?: Step[]}} Step
 * @typedef {{start: number, end: number}} Bytes
 * @typedef {{size: number, slices: (Bytes & {users: string[]})[], partitions: (Bytes & {promoted: boolean, fate: string})[]}} ByteMap
 * @typedef {{reason: string, because: string}} Obligation
 * @typedef {Row & {line: number, obligations: Obligation[], refused_rules: Obligation[], because: string | null,
 *   fallback: string | null, culprits: Culprit[], hints: string[], would_fire: string[], proof: Step, bytes?: ByteMap}} Verdict
 * @typedef {{firstLine: number, before: string, after: string, quoted: Record<string, Record<number, string>>,
 *   verdicts: Verdict[]}} Details
 * @typedef {{source: Place, loop: Place, function: string, expression: string, weight: number, summary: string,
 *   reason: string, because: string, blockers: {text: string, source: Place | null}[], fixes: {text: string}[]}} Finding
 * @typedef {{finding: Finding, origin: {file: string, symbol: string, header: string, subjects: string[]},
 *   lines: [number, string][], quoted: (string | null)[]}} Advice
 * @typedef {{id: string, summary: string, name: string, place: string, words: string, reason: string | null,
 *   pass?: string, promoted?: boolean, advice?: Advice, owner?: Owner, index?: number}} Entry
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {number} count */
const figure = (count) => count.toLocaleString("en");
/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {Place | null} place */
const placeText = (place) => (place ? `${place.file}:${place.line}` : "");
const state = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @type {{rules: Record<string, {place: string, text: string}>, files: string[], functions: Owner[], findings: Advice[], failed: string[], notes: string[]}} */
const data = JSON.parse(byId("data").textContent ?? "");

/**
 * Strings become text nodes, so nothing from the input is read as markup.
 * @param {string} tag with its classes, as in `span.mark.good`
 * @param {(Node | string)[]} children
 */
function make(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

/** @param {Record<string, string>} wanted */
const fragment = (wanted) => `#${new URLSearchParams(Object.entries(wanted).filter(([, value]) => value))}`;

/** A link to the page as it is, with some changes. @param {Record<string, string>} changes @param {(Node | string)[]} children */
function link(changes, ...children) {
  const element = /** @type {HTMLAnchorElement} */ (make("a", ...children));
  element.href = fragment({ ...state(), ...changes });
  element.dataset.changes = JSON.stringify(changes);
  return element;
}

/** Words in backquotes are code. @param {string} text */
const prose = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? make("code", part) : part));

/** @param {boolean} good */
const mark = (good) => (good ? make("span.mark.good", "✓") : make("span.mark.bad", "×"));

