// The answer beside the list: a finding in the user's source, or a verdict with its proof.

const CULPRITS_AT_ONCE = 3;

/** @param {[number, string][]} lines @param {number} marked */
function sourceView(lines, marked) {
  const rows = lines.map(([line, text]) => make(line === marked ? "mark" : "span", `${String(line).padStart(7)}  ${text}\n`));
  return rows.length ? make("pre.source", ...rows) : "";
}

/** The first few, and the rest on request. @param {HTMLElement[]} views */
function some(views) {
  const others = views.slice(CULPRITS_AT_ONCE);
  const rest = others.length ? [make("details", make("summary", `${others.length} more`), ...others)] : [];
  return [...views.slice(0, CULPRITS_AT_ONCE), ...rest];
}

/** @param {Entry} entry */
function whereView({ name, place }) {
  const only = Object.assign(link({ function: name, open: "" }, name), { title: "Show only this function" });
  return make("p.where", only, ` · ${place}`);
}

/** @param {Entry} entry @param {Advice} advice */
function adviceView(entry, { finding, origin, lines, quoted }) {
  const inLoop = verdicts.filter(({ owner, index = 0 }) => {
    return owner?.file === origin.file && owner.symbol === origin.symbol && owner.rows[index].loop === origin.header;
  });
  const named = origin.subjects.flatMap((subject) => inLoop.filter(({ owner, index = 0 }) => owner?.rows[index].subject === subject));
  const behind = named[0] ?? inLoop[0];
  const blockers = finding.blockers.map(({ text, source }, index) => {
    const code = quoted[index];
    return make("div.culprit", text, " ", make("small", placeText(source)), code ? make("pre", code.trim()) : "");
  });
  return [
    make("h3", finding.summary),
    whereView(entry),
    sourceView(lines, finding.source.line),
    make("p", `This is because ${finding.because}.`),
    make("h2", `Fixes, which would save about ${figure(Math.round(finding.weight))} loads and stores`),
    ...finding.fixes.map((fix) => make("p.hint", ...prose(fix.text))),
    behind ? make("p", link({ ...NO_FILTERS, view: "verdicts", open: behind.id }, "See the IR and the proof")) : "",
    make("h2", "What stands in the way"),
    ...some(blockers),
  ];
}

/** @param {Step} step @param {number} depth @param {string} command which unfolds more @returns {HTMLElement} */
function stepView(step, depth, command) {
  const rule = step.rule ? [link({ rule: step.rule }, step.rule)] : [];
  const good = step.kind === "holds" || step.kind === "absent";
  const line = step.kind === "route" ? ["by ", ...rule, " ", ...prose(step.sentence)] : [mark(good), ...prose(step.sentence), ...rule];
  if (!step.steps && !step.folded) return make("div.step", ...line);
  const text = step.rule && Object.hasOwn(data.rules, step.rule) ? make("pre", data.rules[step.rule].text) : "";
  const beyond = () => [make("div.step", text, "The page ends here. This prints the rest: ", make("code", `${command} --depth ${depth + 4}`))];
  const below = step.steps?.map((each) => stepView(each, depth + 1, command)) ?? beyond();
  const view = make(`details.step.${step.kind}`, make("summary", ...line), ...below);
  view.classList.toggle("folded", Boolean(step.folded));
  return Object.assign(view, { open: !step.folded && depth < (good ? 2 : 5) });
}

/** @param {ByteMap} map */
function bytesView(map) {
  /** @param {Bytes} bytes @param {string} colour @param {string} words */
  const row = ({ start, end }, colour, words) => {
    const bar = make(`span.bar.${colour}`);
    Object.assign(bar.style, { marginLeft: `${(100 * start) / map.size}%`, width: `${(100 * (end - start)) / map.size}%` });
    return [make("div.track", bar), make("code", `${start}..${end}`), make("span", ...prose(words))];
  };
  /** @param {string[]} users */
  const few = (users) => users.slice(0, 2).join(", ") + (users.length > 2 ? `, and ${users.length - 2} more` : "");
  const view = make("div.bytes");
  for (const slice of map.slices) view.append(...row(slice, "slice", few(slice.users)));
  for (const part of map.partitions) view.append(...row(part, part.promoted ? "good" : "bad", part.fate));
  return [make("h2", `Slices and partitions of its ${figure(map.size)} bytes`), view];
}

/** @param {Owner} owner @returns {Promise<Details>} */
function unpack(owner) {
  const bytes = Uint8Array.from(atob(owner.details), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** One word for a shell, whatever it holds. @param {string} word */
const shellWord = (word) => (/^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @param {Entry} entry @param {Owner} owner */
async function verdictView(entry, owner) {
  const details = await unpack(owner);
  const verdict = details.verdicts[entry.index ?? 0];
  /** @param {Place | null} place */
  const quote = (place) => {
    const code = place && Object.hasOwn(details.quoted, place.file) ? details.quoted[place.file][place.line] : undefined;
    return place && code !== undefined ? sourceView([[place.line, code]], 0) : "";
  };
  const culprits = verdict.culprits.map(({ line, text, label, source }) => {
    const where = make("small", [placeText(source), `line ${line} of the IR`].filter(Boolean).join(" · "));
    return make("div.culprit", ...prose(label), " ", where, quote(source), make("pre", text));
  });
  const failed = verdict.obligations.length || !verdict.reason ? verdict.obligations : [{ reason: verdict.reason, because: verdict.because ?? "" }];
  const hints = [
    ...verdict.refused_rules.map(({ reason, because }) => `\`${reason}\` did not apply: ${because}`),
    ...verdict.would_fire.map((rules) => `\`--enable-rule ${rules}\` would have promoted it`),
    ...verdict.hints,
  ];
  const command = `hornopt why ${shellWord(owner.file)} --function ${shellWord(owner.symbol)} --at ${shellWord(verdict.subject)}`;
  return [
    make("h3", mark(verdict.promoted), ...prose(verdict.summary), verdict.fallback ? ` (${verdict.fallback})` : ""),
    whereView(entry),
    quote(verdict.source),
    ...failed.map(({ reason, because }) => make("p", ...prose(because), " ", make("code.bad", reason))),
    ...some(culprits),
    ...hints.map((hint) => make("p.hint", ...prose(hint))),
    ...(verdict.bytes ? bytesView(verdict.bytes) : []),
    make("h2", verdict.promoted ? "Proof" : "What was tried"),
    stepView(verdict.proof, 0, command),
    make("h2", `What the passes changed in ${owner.file}`),
    diffView(details, verdict),
  ];
}

/** @type {Entry | undefined | null} */
let opened = null;

/** @param {Entry | undefined} entry */
async function showAnswer(entry) {
  if (opened === entry) return;
  opened = entry;
  /** @type {(Node | string)[]} */
  let views = [make("p", state().open ? "This report does not have what the link names." : "Nothing matches.")];
  if (entry?.advice) views = adviceView(entry, entry.advice);
  if (entry?.owner) views = await verdictView(entry, entry.owner);
  if (opened !== entry) return;
  const [answer, hadFocus] = [byId("answer"), byId("answer").contains(document.activeElement)];
  answer.replaceChildren(...views);
  answer.scrollTop = 0;
  if (hadFocus) answer.focus({ preventScroll: true });
}

/** @param {string} name */
function showRule(name) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("rule"));
  if (!Object.hasOwn(data.rules, name)) return dialog.close();
  const close = Object.assign(make("form", make("button", "Close")), { method: "dialog" });
  dialog.replaceChildren(make("h3", name), make("small", data.rules[name].place), make("pre", data.rules[name].text), close);
  dialog.showModal();
}

