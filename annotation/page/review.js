// Text from the build or from people is only ever set as text, never as HTML.
const $ = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");
const percent = (share) => (share === null ? "–" : `${(100 * share).toFixed(1)}%`);
const interval = (edges) => (edges ? edges.map(percent).join(" to ") : "–");
const kappa = (value) => (value === null ? "–" : value.toFixed(2));

// Kept for this tab alone, so that two people at one computer are not taken for one.
let reviewer = JSON.parse(sessionStorage.getItem("reviewer"));
let task = null;
let isBusy = false;

function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

function fill(texts) {
  for (const [id, text] of Object.entries(texts)) $(id).textContent = text;
}

/** Return the server's answer, or show why there is none. One request at a time: a key never answers an unseen fact. */
async function call(path, body = {}) {
  if (isBusy) return null;
  isBusy = true;
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  try {
    const response = await fetch(`api/${path}?${new URLSearchParams(reviewer)}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    }).catch(() => {
      throw new Error("The server does not answer. Start `hyperred annotate` again, then repeat your last step.");
    });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.detail);
    $("error").hidden = true;
    return answer;
  } catch (error) {
    Object.assign($("error"), { textContent: error.message, hidden: false });
    return null;
  } finally {
    isBusy = false;
  }
}

function showTurn(turn, note) {
  task = turn.task;
  fill({
    mine: `${count(turn.done)} of ${count(turn.done + turn.left)} ${reviewer.adjudicates ? "decided" : "judged"} by you`,
    team: `${count(turn.judged_twice)} of ${count(turn.facts)} judged twice`,
    saved: note,
  });
  $("bar").style.width = percent(turn.done / (turn.done + turn.left || 1));
  $("undo").disabled = !turn.done;
  $("open-agreement").hidden = !turn.summary;
  $("task").hidden = $("answer").hidden = !task;
  $("finished").hidden = Boolean(task);
  if (task) showTask(turn.dispute);
  else showFinished(turn.summary.overall);
}

function showTask(dispute) {
  $("sentence").replaceChildren(...task.pieces.map(([text, role]) => (role ? element("mark", text, role) : text)));
  fill({ title: task.title, head: task.head, tail: task.tail, value: task.value });
  for (const kind of ["relation", "qualifier"]) {
    const { id, name, definition } = task[kind];
    Object.assign($(kind), { textContent: name, href: `https://www.wikidata.org/wiki/Property:${id}` });
    fill({ [`${kind}-definition`]: definition ?? "The build has no definition of this label. Its name links to Wikidata's." });
  }
  $("dispute").hidden = dispute.length < 2;
  fill({ answers: `One said “${dispute[0]}”, the other “${dispute[1]}”.` });
}

function showFinished({ facts, settled, disputed }) {
  const rest = `Waiting for other annotators: ${count(facts - settled - disputed)}. For an adjudicator who has not judged them: ${count(disputed)}.`;
  fill({
    "finished-title": settled === facts ? "Every fact is settled" : "Nothing is left for you",
    "finished-text": settled === facts ? "Thank you. Export the build with --verified to make dev and test of the correct ones." : rest,
  });
  $("look-again").hidden = settled === facts;
}

async function resume() {
  const turn = reviewer && (await call("turn"));
  $("welcome").hidden = Boolean(turn);
  $("work").hidden = $("menu").hidden = !turn;
  if (!turn) return $("name").focus();
  fill({ leave: `${reviewer.name}, ${reviewer.adjudicates ? "adjudicator" : "annotator"}` });
  showTurn(turn, "");
}

function become(person) {
  reviewer = person;
  sessionStorage.setItem("reviewer", JSON.stringify(person));
  resume();
}

async function judge(label) {
  const turn = task && (await call("judge", { subject: task.subject, label }));
  if (turn) showTurn(turn, `Saved: ${label}`);
}

async function undo() {
  const turn = await call("undo");
  if (turn) showTurn(turn, turn.taken_back ? `Took back: ${turn.taken_back}` : "Nothing to undo");
}

async function showAgreement() {
  const summary = (await call("turn"))?.summary;
  if (!summary) return;
  const { overall } = summary;
  const listed = (counts) => Object.entries(counts).map(([name, number]) => `${name} ${count(number)}`).join(", ");
  fill({
    kappa: kappa(overall.kappa),
    "kappa-note": `Cohen's kappa on the ${count(overall.judged_twice)} judged twice. The paper's was 0.56.`,
    correct: percent(overall.correct),
    "correct-note": `correct of the ${count(overall.settled)} settled (95% interval: ${interval(overall.interval)}). The paper found 76%.`,
    verdicts: `Verdicts: ${listed(overall.verdicts)}. Still disputed: ${count(overall.disputed)}. Judgements: ${listed(summary.annotators) || "none"}.`,
  });
  for (const kind of ["relations", "qualifiers"]) {
    $(kind).replaceChildren();
    for (const row of summary[kind]) {
      const cells = [row.name, count(row.judged_twice), kappa(row.kappa), count(row.settled), percent(row.correct), interval(row.interval)];
      $(kind).insertRow().append(...cells.map((cell) => element("td", cell)));
    }
  }
  $("agreement").showModal();
}

const toggleGuide = () => ($("guide").hidden = !$("guide").hidden);
const KEYS = { u: undo, g: toggleGuide, a: showAgreement };
for (const [index, button] of [...$("answer").children].entries()) {
  button.onclick = KEYS[index + 1] = () => judge(button.value);
}
$("undo").onclick = undo;
$("toggle-guide").onclick = toggleGuide;
$("open-agreement").onclick = showAgreement;
$("look-again").onclick = resume;
$("leave").onclick = () => become(null);
$("welcome").onsubmit = (event) => {
  event.preventDefault();
  become({ name: $("name").value.trim(), adjudicates: event.submitter.value === "adjudicate" });
};
// The second click of a double click would answer the next fact unread.
$("answer").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
addEventListener("keydown", (event) => {
  if ($("work").hidden || $("agreement").open || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // Digits go by the key's place, since some layouts need Shift to type them.
  KEYS[event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase()]?.();
});
resume();
