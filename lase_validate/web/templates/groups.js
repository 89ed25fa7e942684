// The list of groups, and the group in hand as a concordance.

const ROWS_AT_ONCE = 100, GROUPS_AT_ONCE = 60;

// `order` has group numbers. It holds still while decisions shrink the groups, until the filters change.
const view = {
  groups: new Map(), order: [], listed: GROUPS_AT_ONCE, skipped: new Set(),
  group: null, rows: [], mostRows: ROWS_AT_ONCE, cursor: 0, unticked: new Set(), opened: new Set(), drawing: 0,
  size: 0, isFresh: true, isDrawn: false,
};

const members = () => view.groups.get(view.group) ?? [];
const current = () => view.rows[view.cursor];
const isOneWord = (group) => group.every(({ word, change }) => word === group[0].word && change === group[0].change);
const isSkipped = (number) => view.skipped.has(number) || view.groups.get(number)[0].takesBack;

/** Different words must each be seen, so of those only the rows on the page count. */
const ticked = () => (isOneWord(members()) ? members() : view.rows).filter(({ key }) => !view.unticked.has(key));

function titleOf(group) {
  const [first] = group, words = distinct(group.map((problem) => problem.word));
  const changes = distinct(group.map((problem) => problem.change));
  const confidences = group.map((problem) => problem.confidence).filter((confidence) => confidence !== null);
  const [rule, , kind] = first.findings[0];
  return {
    words: words.slice(0, 3).filter(Boolean).map((word, index) => [index > 0 && ", ", html("bdi", {}, word)]).concat(words.length > 3 ? ", …" : []),
    tag: group.every(({ upos }) => upos === first.upos) && first.upos,
    change: kind === "format" ? "cannot be read" : !first.change ? rule : changes.length > 1 ? first.mistake : first.change,
    confidence: confidences.length > 0 && percent(sumOf(confidences, Number) / confidences.length),
  };
}

/** Filters and groups the problems again, and stays at the same point of the list. */
function regroup({ afresh = false } = {}) {
  const passes = sieve((problem) => problem.text);
  const groups = grouped([...problems.values()].filter((problem) => passes(problem).length));
  for (const group of groups) group.sort((a, b) => b.sureness - a.sureness || a.line - b.line);
  const before = view.order;
  view.groups = new Map(groups.map((group) => [group[0].group, group]));
  view.order = distinct([...(afresh ? [] : before), ...view.groups.keys()]);
  if (afresh) view.listed = GROUPS_AT_ONCE;
  if (afresh || !view.groups.has(view.group)) enter(nextWaiting(afresh ? null : view.group));
  const places = sumOf(groups, (group) => group.length);
  $("#shown").textContent = `${counted(places, "place")} in ${counted(groups.length, "group")}`;
  $("#clear").hidden = !chosenFilters().length;
}

const liveOrder = () => view.order.filter((number) => view.groups.has(number));

/** The first group after this one, going round, that has not been skipped. */
function nextWaiting(number) {
  const at = view.order.indexOf(number) + 1;
  return [...view.order.slice(at), ...view.order.slice(0, at)].find((other) => view.groups.has(other) && !isSkipped(other)) ?? null;
}

function enter(number) {
  Object.assign(view, { group: number, rows: [], cursor: 0, mostRows: ROWS_AT_ONCE, unticked: new Set(), opened: new Set(), size: 0, isFresh: true });
}

function goToGroup(number) {
  enter(number);
  return draw();
}

function goToProblem(problem) {
  if (!view.groups.get(problem.group)?.includes(problem)) return editSentence(problem);
  enter(problem.group);
  view.opened.add(problem.key);
  return draw(problem);
}

function groupButton(number) {
  const group = view.groups.get(number), { words, tag, change, confidence } = titleOf(group);
  return html("button", {
    type: "button", class: `${toneOf(group[0])}${isSkipped(number) ? " skipped" : ""}`,
    "aria-current": number === view.group && "true", tabindex: number === view.group ? 0 : -1, onclick: () => goToGroup(number),
  },
    html("span", { class: "size" }, group.length.toLocaleString("en")),
    html("span", { class: "words" }, words.length ? words : group[0].file),
    html("span", { class: "sure" }, isSkipped(number) ? "skipped" : confidence),
    html("span", { class: "change" }, tag && `${tag} · `, prose(change)));
}

function drawList() {
  const order = liveOrder();
  view.listed = Math.max(view.listed, order.indexOf(view.group) + 10);
  const onclick = () => drawList((view.listed += GROUPS_AT_ONCE));
  const more = order.length > view.listed && html("button", { type: "button", class: "link more", onclick }, "Show more groups");
  $("#groups").replaceChildren(html("div", {}, order.slice(0, view.listed).map(groupButton), more));
}

const keyed = (title, key, onclick, attributes = {}) =>
  html("button", { type: "button", class: "control", onclick, ...attributes }, html("span", {}, title), " ", html("kbd", { "aria-hidden": "true" }, key));

function reviewCard(problem) {
  const isAmongOthers = members().length > 1, { figure, editable } = problem;
  const fix = (offered, rank) => [
    html("button", { type: "button", class: "fix", onclick: () => fixOne(problem, rank) }, rank < 9 && html("kbd", {}, `${rank + 1}`), html("span", {}, fixText(offered))),
    isAmongOthers && rank > 0 && html("button", { type: "button", class: "link aside", onclick: () => fixTicked(problem, rank) }, "for all ticked"),
  ];
  return filled(problemCard(problem, fixesRemark(problem, fix)), {}, [
    !editable && html("p", { class: "aside" }, "Mend this line in a text editor. The page follows as soon as you save."),
    html("div", { class: "buttons" },
      editable && keyed("Edit", "e", () => editSentence(problem)),
      figure && [
        keyed("New head", "h", () => editSentence(problem, "HEAD")),
        keyed("Slip of the text", "t", () => markSlip(problem)),
        isAmongOthers && keyed("Dismiss this one", "⇧D", () => askReason([problem])),
        keyed("Rule", "r", () => showRules(problem)),
      ]),
  ]);
}

/** What its fix does that the group's heading does not say. */
const ownChanges = (problem, heading) =>
  [problem.change !== heading && problem.change, problem.changed.length > 0 && `on ${problem.changed.join(", ")}`].filter(Boolean).join(" ");

function row(problem, index, heading) {
  const isOpen = view.opened.has(problem.key), changes = ownChanges(problem, heading);
  const box = html("input", { type: "checkbox", tabindex: -1, "aria-label": `Include line ${problem.line}`, onchange: () => tick(index) });
  return html("li", { class: "row", onfocusin: () => moveCursor(index, false) },
    html("div", { class: "line" },
      html("label", {}, box),
      html("button", { type: "button", class: "open", "aria-expanded": `${isOpen}`, onclick: () => toggleTree(index) },
        concordanceLine(problem),
        changes && html("span", { class: "own", title: changes }, prose(changes)),
        html("span", { class: "sure" }, problem.confidence !== null && percent(problem.confidence)))),
    isOpen && reviewCard(problem));
}

function groupHeader(group) {
  const { words, tag, change, confidence } = titleOf(group), order = liveOrder(), [first] = view.rows;
  const kinds = distinct(group.flatMap((problem) => problem.findings.map((finding) => finding[2])));
  const isAlone = group.length === 1, at = order.indexOf(view.group);
  const turn = (by, title, sign) =>
    html("button", { type: "button", class: "control", "aria-label": title, title, disabled: order[at + by] === undefined && "", onclick: () => turnGroup(by) }, sign);
  return html("header", { class: toneOf(first) },
    html("div", { class: "turns aside" },
      turn(-1, "Previous group", "‹"), `${(at + 1).toLocaleString("en")} of ${order.length.toLocaleString("en")}`, turn(1, "Next group", "›")),
    html("h2", {}, html("span", { class: "words" }, words), " ", tag && html("span", { class: "label" }, tag), " ", html("span", { class: "change" }, prose(change))),
    !isAlone && html("div", { class: "place aside" },
      html("span", { class: "badge" }, toneOf(first)),
      confidence && html("span", { title: "The mean chance that the annotation is wrong" }, `${confidence} sure`),
      html("span", {}, kinds.join(" · ")),
      html("span", {}, counted(group.length, "place")),
      view.rows.some((problem) => problem.changesXpos) && html("span", {}, "The fix keeps XPOS in step")),
    !isAlone && html("p", { id: "why" }),
    first.takesBack && html("p", { class: "notice" }, "The first fix would take back a change that you made in this review."));
}

function nothingLeft() {
  const skipped = liveOrder(), isFiltered = chosenFilters().length > 0 && problems.size > 0;
  const again = () => (view.skipped.clear(), goToGroup(skipped[0]));
  return html("div", { class: "finished" },
    html("h2", {}, skipped.length ? "Only skipped groups are left" : isFiltered ? "Nothing open fits these filters" : "Nothing is left to review"),
    html("p", {}, "Every decision is saved. You can close this page, and stop the command with Ctrl-C."),
    html("div", { class: "buttons" },
      skipped.length > 0 && html("button", { type: "button", class: "control", onclick: again }, "Go through them again"),
      keyed("See the changes", "c", showChanges)));
}

/** Draws the list and the group in hand. The cursor goes to `wanted`, or stays on its place. */
async function draw(wanted) {
  const turn = ++view.drawing, earlier = wanted ?? current();
  const group = members();
  view.mostRows = Math.max(view.mostRows, group.indexOf(wanted) + 1);
  view.isDrawn = false;
  const rows = await withDetails(group.slice(0, view.mostRows));
  if (turn !== view.drawing) return;
  Object.assign(view, { rows, isDrawn: true });
  const takesFocus = !document.activeElement.closest("#filters, dialog"), { isFresh } = view;
  view.isFresh = false;
  drawList();
  if (isFresh) $("#groups [aria-current]")?.scrollIntoView({ block: "nearest" });
  if (!rows.length) return $("#group").replaceChildren(group.length ? "" : nothingLeft());
  // Once the rest is settled, the exceptions are what is left to decide on.
  if (group.length === 1 || (group.length < view.size && !ticked().length)) view.unticked.clear();
  view.size = group.length;
  const heading = titleOf(group).change, hidden = group.length - rows.length;
  const scrolled = isFresh ? 0 : $("#places")?.scrollTop;
  $("#group").replaceChildren(
    groupHeader(group),
    html("div", { class: "actions" }),
    html("div", { id: "places", tabindex: -1 }, group.length === 1 ? reviewCard(rows[0]) : [
      html("ul", { class: 3 * rows.filter((problem) => ownChanges(problem, heading)).length > rows.length ? "rows mixed" : "rows" },
        rows.map((problem, index) => row(problem, index, heading))),
      hidden > 0 && html("button", { type: "button", class: "control more", onclick: showMoreRows }, `Show more of the other ${hidden.toLocaleString("en")}`),
    ]));
  $("#places").scrollTop = scrolled;
  drawTicks();
  const kept = rows.findIndex(({ key }) => key === earlier?.key);
  moveCursor(kept < 0 ? view.cursor : kept, takesFocus);
  // What comes after a decision on these rows is fetched while they are being read.
  const following = hidden > 0 && !isOneWord(group) ? group.slice(rows.length) : view.groups.get(nextWaiting(view.group));
  withDetails(following?.slice(0, ROWS_AT_ONCE) ?? []);
}

function showMoreRows() {
  view.mostRows += ROWS_AT_ONCE;
  return draw(members()[view.rows.length]);
}

function drawTicks() {
  $$(".row").forEach((element, index) => {
    element.querySelector("input").checked = !element.classList.toggle("unticked", view.unticked.has(view.rows[index].key));
  });
  const number = ticked().length, isAlone = members().length === 1, [first] = view.rows;
  const title = (verb) => (isAlone ? verb : `${verb} ${number.toLocaleString("en")}`), disabled = !number && "";
  const doubted = view.rows.find((problem) => problem.doubted);
  const all = html("input", { type: "checkbox", onchange: tickAll });
  Object.assign(all, { checked: !view.unticked.size, indeterminate: number > 0 && view.unticked.size > 0 });
  $(".actions").replaceChildren(html("div", { class: "buttons" },
    !isAlone && html("label", { class: "all aside" }, all, "All"),
    first.fixes.length > 0 && keyed(title("Fix"), "f", () => fixTicked(), { class: "control primary", disabled }),
    first.figure && [
      keyed(title("Dismiss"), "d", dismissTicked, { disabled }),
      toneOf(first) !== "error" && keyed("Dismiss and say why", "w", () => askReason(ticked()), { disabled, id: "say-why" }),
    ],
    keyed("Skip", "s", skipGroup),
    doubted && html("button", { type: "button", class: "link doubted", onclick: () => showRules(doubted) }, "Some may be an exception to the rule")));
}

function tick(index = view.cursor) {
  if (members().length < 2) return;
  const { key } = view.rows[index];
  view.unticked.delete(key) || view.unticked.add(key);
  drawTicks();
}

function tickAll() {
  view.unticked = new Set(view.unticked.size || members().length < 2 ? [] : members().map(({ key }) => key));
  drawTicks();
}

function toggleTree(index = view.cursor) {
  const problem = view.rows[index], element = $$(".row")[index];
  if (!element) return;
  const isOpen = !view.opened.delete(problem.key) && Boolean(view.opened.add(problem.key));
  element.querySelector(".open").setAttribute("aria-expanded", isOpen);
  isOpen ? element.append(reviewCard(problem)) : element.querySelector(".problem").remove();
  moveCursor(index);
}

/** In a group of different words, it must not pass for the whole group's reason. */
function reasonOf({ word, reasons, findings }) {
  if (!reasons?.length) return findings[0][3];
  return isOneWord(members()) ? reasons[0] : `For '${word}': ${reasons[0]}`;
}

function moveCursor(index, takesFocus = true) {
  view.cursor = Math.max(0, Math.min(index, view.rows.length - 1));
  const element = $$(".row")[view.cursor];
  $(".row.current")?.classList.remove("current");
  element?.classList.add("current");
  if (element) $("#why").replaceChildren(...prose(reasonOf(current())));
  if (!takesFocus) return;
  (element?.querySelector(".open") ?? $("#places")).focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

function turnGroup(by) {
  const order = liveOrder(), next = order[order.indexOf(view.group) + by];
  if (next !== undefined) goToGroup(next);
}

function skipGroup() {
  view.skipped.add(view.group);
  goToGroup(nextWaiting(view.group));
}
