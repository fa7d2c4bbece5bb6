// Runs inside a report page, as its reader would use it. tests/driver/page.rs says where each check starts.

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const text = (selector) => one(selector)?.textContent ?? "";
const chosen = () => one('#list [aria-current="true"]');
const click = (element) => element.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 }));
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));

function expect(condition) {
  if (!condition()) throw new Error(`it is not so that ${condition}`);
}

// Reading a blob takes real time, which a timer does not in a browser whose clock is virtual.
async function eventually(condition) {
  for (let tries = 0; tries < 5000 && !condition(); tries++) {
    await new Blob(["tick"]).text();
    await new Promise((done) => setTimeout(done, 1));
  }
  expect(condition);
}

function type(words) {
  one("[name=search]").value = words;
  one("[name=search]").dispatchEvent(new Event("input", { bubbles: true }));
}

function isInSight(element, frame) {
  const [inner, outer] = [element, frame].map((each) => each.getBoundingClientRect());
  return inner.height > 0 && inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
}

async function run(check) {
  // With no timer to stop at, a virtual clock leaps to the end of its budget while the browser is busy elsewhere.
  const heartbeat = setInterval(() => {}, 1);
  try {
    await eventually(() => text("#answer"));
    await check();
    document.body.dataset.outcome = "passed";
  } catch (error) {
    document.body.dataset.outcome = `${error.message}, at ${location.hash}`;
  }
  clearInterval(heartbeat);
}

function findings_lead_in_the_source() {
  expect(() => text("#answer h3").startsWith("r->sums[2]"));
  expect(() => text("#answer .source mark").includes("+= values[i];"));
  expect(() => text("#answer .hint code") === "r" && !text("#answer").includes("`"));
  expect(() => text("header").includes("5 files") && text("header").includes("absent.ll"));
}

async function a_finding_leads_to_its_proof() {
  click(all("#answer a").find((link) => link.text.includes("proof")));
  await eventually(() => one("#answer .diff") && one("#answer .step"));
  expect(() => text("#answer .where").includes("deep") && text("#answer h3").includes("stays"));
}

function an_empty_report_names_its_file() {
  expect(() => text("#totals").includes("empty.c") && text("#answer") === "Nothing matches.");
}

function a_note_is_shown() {
  expect(() => text("#totals + details").includes("many.ll has no debug info"));
}

function the_diff_is_aligned() {
  for (const button of all(".diff button")) click(button);
  const pairs = all(".pair").slice(1).map((pair) => [...pair.children].slice(1));
  const same = pairs.filter(([left, right]) => left.matches("span") && right.matches("span"));
  expect(() => same.length > 2 && same.every(([left, right]) => left.textContent === right.textContent));
  expect(() => all(".pair del").some((line) => line.textContent.includes("%pair = alloca")));
  expect(() => all(".pair ins").some((line) => line.textContent.includes("alloca")));
  expect(() => pairs.every(([left, right]) => left.offsetTop === right.offsetTop) && one(".pair .blamed"));
}

function focus_survives_a_redraw() {
  chosen().focus();
  press("ArrowDown");
  expect(() => document.activeElement === chosen() && chosen() === all("#list a")[1]);
  press("End");
  expect(() => document.activeElement === chosen() && chosen() === all("#list a").at(-1));
  one("[name=search]").focus();
  type("many");
  expect(() => document.activeElement === one("[name=search]"));
  one("#active a").focus();
  click(one("#active a"));
  expect(() => one("nav").contains(document.activeElement));
}

function the_answer_is_one_tab_away() {
  const stops = all("body *").filter((element) => element.tabIndex >= 0 && element.checkVisibility());
  expect(() => all("#list a").length === 200 && stops[stops.indexOf(chosen()) + 1] === one("#answer"));
  chosen().focus();
  chosen().click();
  expect(() => document.activeElement === one("#answer"));
}

function filters_in_use_are_in_sight() {
  expect(() => all("#list a").length === 0 && all("#active a").every((chip) => isInSight(chip, document.body)));
  click(all("#active a").find((chip) => chip.text.includes("verdict: promoted")));
  expect(() => text("#active").includes("reason: pinned") && text("#list").includes("%pair"));
}

function a_function_matches_exactly() {
  expect(() => all("#list a").length === 1 && text("#list small").startsWith("many.ll · @many1 "));
}

function variables_and_files_are_searched() {
  type("total source.cpp");
  expect(() => all("#list a").length > 0 && all("#list small").every((where) => /^source\.cpp:\d/.test(where.textContent)));
  type("nowhere.cpp");
  expect(() => all("#list a").length === 0);
}

function a_link_holds_in_another_report() {
  expect(() => text("#answer .where").includes("many299") && isInSight(chosen(), one("#list")));
  expect(() => !/open=\d/.test(chosen().href));
}

async function every_step_of_the_history_does_something() {
  const [steps, first] = [history.length, chosen()];
  click(first);
  click(one("#answer .step a"));
  expect(() => one("dialog").open && text("dialog pre").includes("<--"));
  one("dialog").close();
  await eventually(() => !location.hash.includes("rule"));
  click(all("#list a")[1]);
  click(all("#list a")[1]);
  expect(() => history.length === steps + 1);
  history.back();
  await eventually(() => chosen() === first);
}

async function a_narrow_window_stays_still() {
  const [row, before] = [all("#list a")[1], text("#answer")];
  const places = () => JSON.stringify([scrollY, one("nav").getBoundingClientRect(), one("main").getBoundingClientRect()]);
  const still = places();
  click(row);
  await eventually(() => text("#answer") !== before);
  expect(() => places() === still && isInSight(one("#answer h3"), document.body));
}

function a_verdict_quotes_its_source() {
  expect(() => /\d+ {2}.*[a-z]+.*[;{]/.test(text("#answer .source")) && !text("#answer").includes("`"));
}

function a_folded_step_opens() {
  const step = one("#answer details.folded");
  expect(() => !step.open);
  step.querySelector("summary").click();
  expect(() => step.open && step.querySelector(".step").textContent.length > 20);
}

function names_are_shown_whole() {
  expect(() => text("#list small").includes("lengthy".repeat(20)));
  expect(() => all("#list small, #answer .where, html").every((element) => element.scrollWidth <= element.clientWidth));
}

function names_stay_text() {
  expect(() => text("#answer").includes("<i id=planted>") && !one("#planted"));
}
