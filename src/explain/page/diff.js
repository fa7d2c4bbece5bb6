// Lays a function's text before and after the passes side by side, line against line.

/** @typedef {{before?: number, after?: number, same: boolean}} Pair */

/** How many lines that did not change are shown around one that did. */
const DIFF_CONTEXT = 3;

/** Renumbering is no change, and nor is a comment. @param {string} line */
const essence = (line) => line.replace(/\s*;.*/, "").replace(/%\d+|^\d+:/g, "%").trim();

/** The longest run of `pairs` whose first numbers rise. @param {[number, number][]} pairs */
function rising(pairs) {
  /** @type {number[]} */
  const ends = [];
  const earlier = pairs.map(([line], index) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (pairs[ends[middle]][0] < line) low = middle + 1;
      else high = middle;
    }
    ends[low] = index;
    return ends[low - 1];
  });
  const run = [];
  for (let index = ends.at(-1); index !== undefined; index = earlier[index]) run.push(pairs[index]);
  return run.toReversed();
}

/**
 * Instructions that say where they stood are the anchors. Between two anchors, equal lines pair up in order.
 * @param {string[]} before @param {string[]} after @param {[number, number][]} anchors
 */
function aligned(before, after, anchors) {
  /** @type {Pair[]} */
  const pairs = [];
  const [old, young] = [before.map(essence), after.map(essence)];
  let [left, right] = [0, 0];
  for (const [leftEnd, rightEnd] of [...rising(anchors), [before.length, after.length]]) {
    for (; right < rightEnd; right++) {
      const match = old.slice(left, leftEnd).indexOf(young[right]);
      for (let skipped = 0; skipped < match; skipped++) pairs.push({ before: left++, same: false });
      pairs.push(match < 0 ? { after: right, same: false } : { before: left++, after: right, same: true });
    }
    while (left < leftEnd) pairs.push({ before: left++, same: false });
    if (left < before.length) pairs.push({ before: left, after: right, same: old[left++] === young[right++] });
  }
  return pairs;
}

/** Stretches that did not change are folded, and the subject and the culprits are marked.
 * @param {Details} details @param {Verdict} verdict */
function diffView(details, verdict) {
  const before = details.before.split("\n");
  /** @type {string[]} */
  const after = [];
  /** @type {[number, number][]} */
  const anchors = [];
  for (const line of details.after.trimEnd().split("\n")) {
    const origin = /^;@(\d+)$/.exec(line);
    if (origin) anchors.push([Number(origin[1]) - details.firstLine, after.length]);
    else after.push(line);
  }
  const pairs = aligned(before, after, anchors);
  const blamed = new Set(verdict.culprits.map((culprit) => culprit.line));
  /** @param {Pair} pair */
  const lineOf = (pair) => (pair.before === undefined ? 0 : pair.before + details.firstLine);
  /** @param {Pair} pair */
  const isNamed = (pair) => blamed.has(lineOf(pair)) || lineOf(pair) === verdict.line;
  /** @param {Pair} pair */
  const rowView = (pair) => {
    const number = make(blamed.has(lineOf(pair)) ? "span.blamed" : isNamed(pair) ? "span.subject" : "span", String(lineOf(pair) || ""));
    const left = pair.before === undefined ? make("span") : make(pair.same ? "span" : "del", before[pair.before]);
    const right = pair.after === undefined ? make("span") : make(pair.same ? "span" : "ins", after[pair.after]);
    return make("div.pair", number, left, right);
  };
  // In a long function, only what is near the verdict is open at first.
  const isLong = pairs.length > 2 * ROWS_AT_ONCE;
  const open = new Set();
  pairs.forEach((pair, index) => {
    const reach = isNamed(pair) ? 4 * DIFF_CONTEXT : pair.same || isLong ? -1 : DIFF_CONTEXT;
    for (let near = index - reach; near <= index + reach; near++) open.add(near);
  });
  const view = make("div.diff", make("div.pair", make("span"), make("b", "Before"), make("b", "After")));
  for (let start = 0, end = 0; start < pairs.length; start = end) {
    while (end < pairs.length && open.has(end) === open.has(start)) end++;
    const stretch = pairs.slice(start, end);
    const changed = stretch.filter((pair) => !pair.same).length;
    const unfold = make("button", `Show ${counted(stretch.length, "line")}, ${changed ? figure(changed) : "none"} of them changed`);
    unfold.addEventListener("click", () => {
      const rows = make("div");
      for (const pair of stretch) rows.append(rowView(pair));
      unfold.replaceWith(Object.assign(rows, { tabIndex: -1 }));
      rows.focus({ preventScroll: true });
    });
    view.append(...(open.has(start) ? stretch.map(rowView) : [unfold]));
  }
  return view;
}

