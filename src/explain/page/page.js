// The list and its filters. They and the open answer are kept in the URL's fragment.

const ROWS_AT_ONCE = 200;
const FIELDS = ["search", "verdict", "pass", "reason"];
const NO_FILTERS = Object.fromEntries([...FIELDS, "function"].map((filter) => [filter, ""]));

/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (byId("filters").querySelector(`[name=${name}]`));

/** @type {Map<string, number>} */
const timesNamed = new Map();

/** An entry goes by what it is about, so that a link holds in the next report. @param {(string | null)[]} parts */
function nameFor(...parts) {
  const name = parts.filter(Boolean).join(" ");
  const times = (timesNamed.get(name) ?? 0) + 1;
  timesNamed.set(name, times);
  return times > 1 ? `${name} (${times})` : name;
}

/** @type {Entry[]} */
const findings = data.findings.map((advice) => {
  const { source, function: name, expression, summary, reason } = advice.finding;
  const words = `${name} ${expression} ${source.file}`.toLowerCase();
  return { id: nameFor(source.file, name, expression), summary, name, place: placeText(source), words, reason, advice };
});

/** Refusals come first. @type {Entry[]} */
const verdicts = data.functions
  .flatMap((owner) =>
    owner.rows.map(({ pass, promoted, reason, summary, subject, loop, variable, source }, index) => {
      const id = nameFor(owner.file, owner.symbol, pass, loop, subject);
      const words = [owner.name, owner.symbol, owner.file, subject, variable, source?.file].join(" ").toLowerCase();
      return { id, summary, name: owner.name, place: placeText(source) || owner.file, words, reason, pass, promoted, owner, index };
    }),
  )
  .toSorted((one, other) => Number(one.promoted) - Number(other.promoted));

const firstView = findings.length || !verdicts.length ? "findings" : "verdicts";

/** What the list holds, and for which filters. @type {{filters: string, entries: Entry[], from: number, until: number}} */
let listed = { filters: "none yet", entries: [], from: 0, until: 0 };

/** Changes nothing, and so leaves no step in the history, if the page is that way already.
 * @param {Record<string, string>} changes @param {boolean} isStep */
function go(changes, isStep) {
  const next = fragment({ ...state(), ...changes });
  if (next === fragment(state())) return;
  history[isStep ? "pushState" : "replaceState"](null, "", next);
  show();
}

/** Draws `element` anew, and gives the focus back to the link that takes the place of the one that had it.
 * @param {HTMLElement} element @param {HTMLElement[]} children @param {HTMLElement} otherwise */
function redraw(element, children, otherwise) {
  const focused = element.contains(document.activeElement) && /** @type {HTMLElement} */ (document.activeElement);
  element.replaceChildren(...children);
  const heir = focused && children.find((child) => child.dataset.changes && child.dataset.changes === focused.dataset.changes);
  if (focused) (heir || otherwise).focus({ preventScroll: true });
}

/** Only a window of a long list is drawn. */
function drawList() {
  const { entries, from, until } = listed;
  /** @type {HTMLElement[]} */
  const rows = entries.slice(from, until).map((entry) => {
    const where = make("small", [entry.place, entry.name, entry.reason ?? entry.pass].join(" · "));
    const start = entry.advice ? "" : mark(Boolean(entry.promoted));
    return Object.assign(link({ open: entry.id }, start, ...prose(entry.summary), where), { tabIndex: -1 });
  });
  /** @param {string} label @param {Partial<typeof listed>} wider */
  const more = (label, wider) => {
    const button = Object.assign(make("button", label), { tabIndex: -1 });
    button.addEventListener("click", () => {
      Object.assign(listed, wider);
      drawList();
    });
    return button;
  };
  if (from > 0) rows.unshift(more("Show earlier", { from: Math.max(0, from - ROWS_AT_ONCE) }));
  if (until < entries.length) rows.push(more("Show more", { until: until + 5 * ROWS_AT_ONCE }));
  redraw(byId("list"), rows, byId("list"));
  markChosen();
}

/** The chosen row is the list's one stop for the Tab key, so that the answer is the next. */
function markChosen() {
  const rows = [...byId("list").querySelectorAll("a")];
  const row = rows[listed.entries.indexOf(/** @type {Entry} */ (opened)) - listed.from];
  for (const each of rows) Object.assign(each, { tabIndex: each === (row ?? rows[0]) ? 0 : -1, ariaCurrent: String(each === row) });
  return row;
}

/** @param {Entry | undefined} chosen */
function reveal(chosen) {
  const [list, at] = [byId("list"), chosen ? listed.entries.indexOf(chosen) : 0];
  if (at < listed.from || at >= listed.until) {
    listed.from = at < ROWS_AT_ONCE ? 0 : at - ROWS_AT_ONCE / 2;
    listed.until = listed.from + ROWS_AT_ONCE;
    drawList();
  }
  const row = markChosen();
  if (!row) return;
  const isOutOfSight = row.offsetTop < list.scrollTop || row.offsetTop + row.offsetHeight > list.scrollTop + list.clientHeight;
  if (isOutOfSight) list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
  if (list.contains(document.activeElement)) row.focus({ preventScroll: true });
}

/** @param {Record<string, string>} filters @param {string} view */
function filterList(filters, view) {
  const { search, function: name, verdict, pass, reason } = filters;
  const all = view === "findings" ? findings : verdicts;
  const words = search.toLowerCase().split(" ");
  const among = all.filter((entry) => {
    const isOfKind = (!pass || entry.pass === pass) && (!verdict || entry.promoted === (verdict === "promoted"));
    const isNamed = !name || entry.name === name || entry.name === `@${name}` || entry.owner?.symbol === name;
    return isOfKind && isNamed && words.every((word) => entry.words.includes(word));
  });
  const groups = [...Map.groupBy(among.filter((entry) => entry.reason), (entry) => entry.reason ?? "")];
  const options = groups.toSorted((one, other) => other[1].length - one[1].length).map(([each, group]) => new Option(`${each} (${figure(group.length)})`, each));
  field("reason").replaceChildren(new Option("Any reason", ""), ...options);
  for (const filter of FIELDS) field(filter).value = filters[filter];
  for (const filter of ["verdict", "pass"]) field(filter).hidden = view === "findings";
  const inUse = Object.entries(filters).filter(([, value]) => value);
  redraw(byId("active"), inUse.map(([filter, value]) => link({ [filter]: "", open: "" }, `${filter}: ${value} ✕`)), field("search"));
  const entries = among.filter((entry) => !reason || entry.reason === reason);
  byId("count").textContent = `${figure(entries.length)} of ${counted(all.length, view === "findings" ? "finding" : "candidate")}`;
  return entries;
}

function show() {
  const { view = firstView, open, rule = "", ...given } = state();
  const filters = Object.fromEntries(Object.keys(NO_FILTERS).map((filter) => [filter, given[filter] ?? ""]));
  const key = JSON.stringify([view, filters]);
  if (key !== listed.filters) {
    listed = { filters: key, entries: filterList(filters, view), from: 0, until: ROWS_AT_ONCE };
    drawList();
  }
  for (const tab of byId("views").querySelectorAll("a")) tab.ariaCurrent = String(tab.dataset.view === view);
  const chosen = open ? listed.entries.find((entry) => entry.id === open) : listed.entries[0];
  showRule(rule);
  showAnswer(chosen);
  reveal(chosen);
}

/** A link is made once, but must keep whatever the filters have become since. @param {MouseEvent} event */
function follow(event) {
  const target = event.target instanceof Element && event.target.closest("a");
  if (!target || !target.dataset.changes) return;
  const changes = JSON.parse(target.dataset.changes);
  target.href = fragment({ ...state(), ...changes });
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // A rule is looked at and closed, and the answer that is open already is no step either.
  if (target.ariaCurrent !== "true") go(changes, !("rule" in changes));
  // Enter on a row goes on to its answer.
  if (event.detail === 0 && byId("list").contains(target)) byId("answer").focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function step(event) {
  const at = listed.entries.indexOf(/** @type {Entry} */ (opened));
  const next = listed.entries[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: listed.entries.length - 1 }[event.key] ?? -1];
  if (!next) return;
  event.preventDefault();
  go({ open: next.id }, false);
}

function start() {
  const totals = [data.files.length === 1 ? data.files[0] : counted(data.files.length, "file")];
  document.title = `hornopt: ${totals[0]}`;
  for (const [pass = "", group] of Map.groupBy(verdicts, (entry) => entry.pass)) {
    field("pass").append(make("option", pass));
    totals.push(`${pass} promoted ${figure(group.filter((entry) => entry.promoted).length)} of ${figure(group.length)}`);
  }
  byId("totals").textContent = totals.join(" · ");
  for (const [label, lines] of Object.entries({ Notes: data.notes, "Left out, since they failed": data.failed })) {
    if (!lines.length) continue;
    const summary = make("summary.bad", `${label}: ${figure(lines.length)}`);
    byId("totals").after(make("details", summary, make("pre", lines.join("\n"))));
  }
  for (const [view, label] of [["findings", `Findings (${figure(findings.length)})`], ["verdicts", `Verdicts (${figure(verdicts.length)})`]]) {
    const tab = link({ view: view === firstView ? "" : view, verdict: "", pass: "", reason: "", open: "" }, label);
    tab.dataset.view = view;
    byId("views").append(tab);
  }
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("filters").addEventListener("input", ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    go({ [name]: value, open: "" }, name !== "search");
  });
  byId("rule").addEventListener("close", () => go({ rule: "" }, false));
  byId("list").addEventListener("keydown", step);
  addEventListener("click", follow);
  addEventListener("popstate", show);
  show();
}

start();
