// Builds the page of `hornopt why --format html`. The filters and the open verdict are kept in the URL's fragment.

/**
 * @typedef {{pass: string, promoted: boolean, reason: string | null, summary: string, line: number}} Row
 * @typedef {{file: string, symbol: string, name: string, rows: Row[], details: string}} Owner
 * @typedef {Row & {owner: Owner, index: number, id: string}} Entry
 * @typedef {{file: string, line: number} | null} Source
 * @typedef {{line: number, text: string, label: string, source: Source}} Culprit
 * @typedef {{kind: string, sentence: string, rule?: string, folded?: boolean, steps?: Step[]}} Step
 * @typedef {{start: number, end: number}} Bytes
 * @typedef {Bytes & {promoted: boolean, fate: string}} Partition
 * @typedef {{size: number, slices: (Bytes & {users: string[]})[], partitions: Partition[]}} ByteMap
 * @typedef {Row & {because: string | null, fallback: string | null, source: Source, culprits: Culprit[],
 *   hints: string[], would_fire: string[], proof: Step, bytes?: ByteMap}} Verdict
 * @typedef {{firstLine: number, before: string, after: string, verdicts: Verdict[]}} Details
 */

const ROWS_AT_ONCE = 200;
const CULPRITS_AT_ONCE = 3;
const FILTERS = ["function", "verdict", "pass"];

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (byId("filters").querySelector(`[name=${name}]`));
/** @param {number} count */
const figure = (count) => count.toLocaleString("en");
const state = () => new URLSearchParams(location.hash.slice(1));

/** @type {{rules: Record<string, {place: string, text: string}>, functions: Owner[], failed: string[]}} */
const data = JSON.parse(byId("data").textContent ?? "");
/** Refusals come first. @type {Entry[]} */
const entries = data.functions
  .flatMap((owner, at) => owner.rows.map((row, index) => ({ ...row, owner, index, id: `${at}.${index}` })))
  .sort((one, other) => Number(one.promoted) - Number(other.promoted));
let rowsShown = ROWS_AT_ONCE;
let opened = "none yet";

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

/** @param {Record<string, string>} changes */
function fragment(changes) {
  const next = new URLSearchParams({ ...Object.fromEntries(state()), ...changes });
  return `#${new URLSearchParams([...next].filter(([, value]) => value))}`;
}

/** @param {Record<string, string>} changes @param {boolean} current @param {(Node | string)[]} children
 * @returns {HTMLElement} */
function link(changes, current, ...children) {
  return Object.assign(make("a", ...children), { href: fragment(changes), ariaCurrent: String(current) });
}

/** Words in backquotes are code. The quotes stay, since a name may hold them. @param {string} text */
const prose = (text) => text.split(/(`[^`]*`)/).map((part, index) => (index % 2 ? make("code", part) : part));

/** @param {boolean} good */
const mark = (good) => (good ? make("span.mark.good", "✓") : make("span.mark.bad", "×"));

/** @param {string} colour @param {number} from @param {number} width both as fractions */
function bar(colour, from, width) {
  const element = make(`span.bar.${colour}`);
  Object.assign(element.style, { marginLeft: `${100 * from}%`, width: `${100 * width}%` });
  return element;
}

/** @param {Entry[]} among */
function showReasons(among) {
  const refusals = among.filter((entry) => entry.reason);
  const groups = [...Map.groupBy(refusals, (entry) => `${entry.pass} ${entry.reason}`).values()];
  groups.sort((one, other) => other.length - one.length);
  const rows = groups.map((group) => {
    const reason = group[0].reason ?? "";
    const current = state().get("reason") === reason;
    const name = make("span", make("code", reason), " ", make("small", group[0].pass));
    const share = make("span", bar("bad", 0, group.length / groups[0].length));
    return link({ reason: current ? "" : reason, open: "" }, current, name, share, make("span", figure(group.length)));
  });
  byId("reasons").replaceChildren(...rows);
}

/** @param {Entry[]} shown @param {Entry | undefined} chosen */
function showList(shown, chosen) {
  const rows = shown.slice(0, rowsShown).map((entry) => {
    const where = make("small", [entry.owner.name, entry.reason ?? entry.pass].join(" · "));
    return link({ open: entry.id }, entry === chosen, mark(entry.promoted), ...prose(entry.summary), where);
  });
  if (shown.length > rowsShown) {
    const more = make("button", "Show more");
    more.addEventListener("click", () => {
      rowsShown += 5 * ROWS_AT_ONCE;
      showList(shown, chosen);
    });
    rows.push(more);
  }
  byId("count").textContent = `${figure(shown.length)} of ${figure(entries.length)} candidates`;
  byId("list").replaceChildren(...rows);
}

/** @param {Step} step @param {number} depth @returns {HTMLElement} */
function stepView(step, depth) {
  const rule = step.rule ? [Object.assign(make("a", step.rule), { href: fragment({ rule: step.rule }) })] : [];
  const sentence = step.sentence + (step.folded ? " …" : "");
  const good = step.kind === "holds" || step.kind === "absent";
  const line = step.kind === "route" ? ["by ", ...rule, ` ${sentence}`] : [mark(good), ...prose(sentence), ...rule];
  if (!step.steps) return make("div.step", ...line);
  const below = step.steps.map((each) => stepView(each, depth + 1));
  const view = make(`details.step.${step.kind}`, make("summary", ...line), ...below);
  return Object.assign(view, { open: good ? depth < 2 : depth < 5 });
}

/** @param {ByteMap} map */
function bytesView(map) {
  /** @param {Bytes} bytes @param {string} colour @param {string} words */
  const row = ({ start, end }, colour, words) => [
    make("div.track", bar(colour, start / map.size, (end - start) / map.size)),
    make("code", `${start}..${end}`),
    make("span", words),
  ];
  /** @param {string[]} users */
  const some = (users) => users.slice(0, 2).join(", ") + (users.length > 2 ? `, and ${users.length - 2} more` : "");
  const view = make("div.bytes");
  for (const slice of map.slices) view.append(...row(slice, "slice", some(slice.users)));
  for (const part of map.partitions) view.append(...row(part, part.promoted ? "good" : "bad", part.fate));
  return [make("h2", `Slices and partitions of its ${figure(map.size)} bytes`), view];
}

/** The input with its line numbers, in which the subject and the culprits are marked.
 * @param {Details} details @param {Verdict} verdict */
function beforeView({ before, firstLine }, verdict) {
  const lines = before.split("\n");
  const width = String(firstLine + lines.length).length;
  const view = make("pre.listing");
  lines.forEach((line, index) => {
    const number = firstLine + index;
    const text = `${String(number).padStart(width)}  ${line}\n`;
    const blamed = verdict.culprits.some((culprit) => culprit.line === number);
    view.append(blamed ? make("mark.blamed", text) : number === verdict.line ? make("mark", text) : text);
  });
  view.normalize();
  return view;
}

/** @param {Source} source */
const sourceText = (source) => (source ? ` · ${source.file}:${source.line}` : "");

/** @param {Culprit} culprit */
function culpritView({ line, text, label, source }) {
  return make("div.culprit", label, " ", make("small", `line ${line}${sourceText(source)}`), make("pre", text));
}

/** @param {Owner} owner @returns {Promise<Details>} */
function unpack(owner) {
  const bytes = Uint8Array.from(atob(owner.details), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {Entry | undefined} entry */
async function showAnswer(entry) {
  const id = entry?.id ?? "";
  if (opened === id) return;
  opened = id;
  if (!entry) return byId("answer").replaceChildren(make("p", "No candidate matches."));
  const details = await unpack(entry.owner);
  if (opened !== id) return;
  const verdict = details.verdicts[entry.index];
  const hints = verdict.would_fire.map((rules) => `--enable-rule ${rules} would have promoted it`);
  const culprits = verdict.culprits.map(culpritView);
  const others = culprits.slice(CULPRITS_AT_ONCE);
  const before = beforeView(details, verdict);
  const after = make("pre.listing", details.after);
  byId("answer").replaceChildren(
    make("h3", mark(verdict.promoted), ...prose(verdict.summary), verdict.fallback ? ` (${verdict.fallback})` : ""),
    make("small", `${verdict.pass} · ${entry.owner.name} · ${entry.owner.file}:${verdict.line}${sourceText(verdict.source)}`),
    verdict.because ? make("p", verdict.because, " ", make("code.bad", verdict.reason ?? "")) : "",
    ...culprits.slice(0, CULPRITS_AT_ONCE),
    others.length ? make("details", make("summary", `${others.length} more`), ...others) : "",
    ...[...hints, ...verdict.hints].map((hint) => make("p.hint", ...prose(hint))),
    ...(verdict.bytes ? bytesView(verdict.bytes) : []),
    make("h2", verdict.promoted ? "Proof" : "What was tried"),
    stepView(verdict.proof, 0),
    make("div.sides", make("div", make("h2", "Before"), before), make("div", make("h2", "After"), after)),
  );
  byId("answer").scrollTop = 0;
  const marked = /** @type {HTMLElement | null} */ (before.querySelector(".blamed") ?? before.querySelector("mark"));
  before.scrollTop = (marked?.offsetTop ?? 0) - 100;
  after.scrollTop = (before.scrollTop / before.scrollHeight) * after.scrollHeight;
}

/** @param {string} name */
function showRule(name) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("rule"));
  if (!Object.hasOwn(data.rules, name)) return dialog.close();
  const close = Object.assign(make("form", make("button", "Close")), { method: "dialog" });
  dialog.replaceChildren(make("h3", name), make("small", data.rules[name].place), make("pre", data.rules[name].text), close);
  dialog.showModal();
}

function show() {
  const { function: name = "", verdict, pass, reason, open, rule = "" } = Object.fromEntries(state());
  for (const filter of FILTERS) field(filter).value = state().get(filter) ?? "";
  /** @param {Owner} owner */
  const isNamed = (owner) => `${owner.name} ${owner.symbol} ${owner.file}`.toLowerCase().includes(name.toLowerCase());
  const owners = new Set(data.functions.filter(isNamed));
  const among = entries.filter((entry) => owners.has(entry.owner) && (!pass || entry.pass === pass));
  const shown = among
    .filter((entry) => !verdict || entry.promoted === (verdict === "promoted"))
    .filter((entry) => !reason || entry.reason === reason);
  const chosen = shown.find((entry) => entry.id === open) ?? shown[0];
  showReasons(among);
  showList(shown, chosen);
  showRule(rule);
  showAnswer(chosen);
}

function start() {
  const files = [...new Set(data.functions.map((owner) => owner.file))];
  const totals = [files.length === 1 ? files[0] : `${files.length} files`];
  document.title = `hornopt why: ${totals[0]}`;
  for (const [pass, group] of Map.groupBy(entries, (entry) => entry.pass)) {
    field("pass").append(make("option", pass));
    totals.push(`${pass} promoted ${figure(group.filter((entry) => entry.promoted).length)} of ${figure(group.length)}`);
  }
  byId("totals").textContent = totals.join(" · ");
  if (data.failed.length) {
    const summary = make("summary.bad", `Left out, since they failed: ${figure(data.failed.length)}`);
    byId("totals").after(make("details", summary, make("pre", data.failed.join("\n"))));
  }
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("filters").addEventListener("input", () => {
    const filters = Object.fromEntries(FILTERS.map((filter) => [filter, field(filter).value]));
    location.replace(fragment({ ...filters, open: "", ...(filters.verdict === "promoted" && { reason: "" }) }));
  });
  byId("rule").addEventListener("close", () => location.replace(fragment({ rule: "" })));
  // A link is made once, but must keep whatever the filters have become since.
  byId("answer").addEventListener("click", (event) => {
    if (event.target instanceof HTMLAnchorElement) event.target.href = fragment({ rule: event.target.text });
  });
  addEventListener("hashchange", show);
  show();
}

start();
