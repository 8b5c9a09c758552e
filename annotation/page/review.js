import { $, ROLES, bringIntoView, complain, count, element, fill, request, reveal, showSentence, wordsOf } from "./common.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { showFigures } from "./figures.js";
import { hasUnsavedWork, memorise, memoryOf, remember, remembered } from "./memory.js";

/** Nobody reads a question in less, so an answer that comes sooner is a key or a finger bouncing. */
const READING_MS = 300;

/** A browser takes letters that come this close together for one search in a list. */
const TYPING_MS = 1000;

let reviewer = remembered("reviewer");
let setup = null;
let turn = null;
let draft = null;
let editor = null;
let mended = null;
let dismissed = "";
let askedAt = 0;
let typedAt = -Infinity;

const isReading = () => !reviewer.adjudicates && !(draft ?? setup).teaches;
const person = () => `${reviewer.adjudicates ? "adjudicator" : "annotator"} ${turn.annotator}`;
const savedSentences = () => memoryOf(person()).trail;

/** Return the server's answer, or show why there is none. Till then the page takes no input, which the answer would undo. */
async function call(path, query = {}, body = {}) {
  document.body.inert = true;
  try {
    const answer = await request(path, { ...reviewer, ...query }, body);
    complain();
    return answer;
  } catch (error) {
    complain(error.message);
    return null;
  } finally {
    document.body.inert = false;
  }
}

function show() {
  const isWorking = Boolean(draft && !editor);
  const fact = draft?.fact;
  reveal({
    welcome: !turn, progress: turn, leave: turn, "open-figures": turn?.can_see_figures,
    notice: turn?.notice && turn.notice !== dismissed,
    task: draft, finished: turn && !draft,
    facts: isWorking, question: isWorking && !fact, answer: isWorking && fact, finish: isWorking && !fact,
    editor, editing: editor, tools: turn,
  });
  $("task").classList.toggle("choosing", Boolean(editor));
  if (!turn) {
    $("name").focus();
    return $("name").select();
  }
  memorise(person(), { draft: draft?.isChanged ? draft : null });
  reveal({ mend: draft && isReading(), add: draft && isReading(), flag: draft && isReading(), skip: draft, "mending-guide": isReading() });
  // The tools keep their place while a fact is written, so that no other button comes under a finger that taps twice.
  for (const id of ["add", "skip", "flag", "leave", "open-figures"]) $(id).disabled = Boolean(editor);
  $("undo").disabled = Boolean(editor) || (!draft?.isChanged && !savedSentences().length);
  $("mend").disabled = Boolean(editor) || !fact || fact.is_locked;
  for (const button of $("answer").children) {
    button.disabled = Boolean(fact?.is_locked) || (button.value === "invalid qualifier" && !fact?.qualifier.id);
  }
  if (editor) editor.show();
  else if (draft) showDraft();
  else showFinished();
}

function showDraft() {
  const { title, tokens, outcome } = draft.sentence;
  showSentence(tokens, draft.fact?.spans ?? []);
  // At the last question, the words that correct facts use are underlined, so that the unused ones stand out.
  const used = draft.fact ? [] : draft.facts.filter((fact) => fact.answer === "correct").flatMap((fact) => fact.spans);
  for (const [index, word] of $("sentence").querySelectorAll("[data-token]").entries()) {
    word.classList.toggle("used", used.some(([start, stop]) => start <= index && index < stop));
  }
  $("facts").replaceChildren(...draft.facts.map(factRow));
  const isFlagged = draft.flag !== null;
  let standing = "";
  if (isFlagged) standing = ` · you flagged it: ${draft.flag}`;
  else if (outcome === "skipped") standing = " · you skipped it";
  const confirmation = isFlagged ? "Nothing is missing: remove my flag" : "Nothing is missing";
  fill({
    title: title + standing,
    question: isReading() ? "Does the sentence state any fact that is not here?" : "",
    "confirm-text": isReading() ? confirmation : "Save and go on",
  });
  const row = $("facts").children[draft.position];
  bringIntoView(...ROLES.map((role) => $("sentence").querySelector(`mark.${role}`)), row ?? $("question"), row?.firstChild);
}

function stateOf(fact) {
  if (fact.answer) return fact.is_locked ? `${fact.answer}, final` : fact.answer;
  return fact.is_locked ? "not yours to settle" : "";
}

function factRow(fact, position) {
  const [head, tail, value] = ROLES.map((role, index) => element("mark", role, wordsOf(draft.sentence.tokens, fact.spans[index])));
  const [relation, qualifier] = [fact.relation, fact.qualifier].map(({ name }) => element("b", "", ` ${name} `));
  const state = stateOf(fact);
  const qualified = fact.qualifier.id ? [" ·", qualifier, value] : [];
  const row = element("button", "fact", element("span", "", head, relation, tail, ...qualified), element("span", "answer", state));
  if (position === draft.position) {
    const defined = [fact.relation, fact.qualifier].filter((label) => label.definition);
    row.append(...defined.map(({ name, definition }) => element("small", "", `${name}: ${definition}`)));
  }
  if (fact.dispute.length) row.append(element("small", "dispute", `The annotators said “${fact.dispute.join("” and “")}”.`));
  row.ariaCurrent = position === draft.position;
  row.dataset.answer = fact.answer ?? "";
  row.onclick = () => move(position === draft.position ? draft.facts.length : position);
  return row;
}

function nextStep() {
  if (reviewer.adjudicates) return "No disagreement waits for you. One between you and another annotator needs a third person.";
  if (setup.teaches) return "Run hyperred annotate with --refit to teach the verifier what you answered.";
  if (setup.annotators === 1) return "Run hyperred export with --verified to make dev and test of your answers.";
  return (
    "Each fact needs a second annotator, and a third person where you disagree. More may come as they work. " +
    "Once all is settled, run hyperred export with --verified."
  );
}

function showFinished() {
  fill({ "finished-title": "Nothing is left for you", "finished-text": nextStep(), revisit: `Go back to ${count(turn.set_aside)} set aside` });
  reveal({ revisit: turn.set_aside });
}

/** Show a turn. Work that this person has not saved comes before it. */
function begin(next, saved = "") {
  if (!next) return;
  turn = next;
  const unsaved = memoryOf(person()).draft;
  if (unsaved) draft = Draft.restore(unsaved);
  else draft = turn.sentence ? new Draft(turn.sentence, setup.teaches) : null;
  editor = null;
  askedAt = performance.now();
  fill({ mine: `${count(turn.done)} of ${count(turn.done + turn.left)} sentences`, notice: turn.notice });
  fill({ saved: unsaved ? "Not saved yet" : saved });
  $("bar").style.width = `${(100 * turn.done) / (turn.done + turn.left || 1)}%`;
  $("reading").scrollTop = $("details").scrollTop = 0;
  scrollTo(0, 0);
  show();
}

async function resume(query) {
  setup = (await call("setup")) ?? setup;
  if (setup) showMethod();
  if (setup && reviewer) {
    fill({ leave: `${reviewer.name}, ${reviewer.adjudicates ? "adjudicator" : "annotator"}` });
    begin(await call("turn", query));
  }
  if (!turn) show();
}

function showMethod() {
  const alone = setup.teaches ? "These facts are of train. Your answers teach the verifier." : "Your answer settles each fact.";
  const together =
    "Two people judge each fact without seeing each other's answers. " +
    "If you work alone, start hyperred annotate with --annotators 1.";
  fill({ method: setup.annotators === 1 ? alone : together });
  reveal({ adjudicate: setup.can_have_disputes, "third-person": setup.can_have_disputes });
}

function become(next) {
  $("name").value = (next ?? reviewer).name;
  reviewer = next;
  turn = draft = editor = null;
  remember("reviewer", next);
  resume();
}

async function save(outcome) {
  const work = draft.work(outcome);
  fill({ saved: "Saving…" });
  const next = await call("save", {}, work);
  if (!next) return show();
  const earlier = savedSentences().filter((line) => line !== work.line);
  const isAskedAgain = next.warning && next.sentence?.line === work.line;
  memorise(person(), { draft: null, trail: isAskedAgain ? earlier : [...earlier, work.line] });
  if (next.warning) setup = (await call("setup")) ?? setup;
  complain(next.warning);
  begin(next, next.warning ? "" : { complete: "Saved", skipped: "Skipped", flagged: "Flagged" }[work.outcome]);
}

/** Wrap what answers the question on the screen, so that it never answers one that was not read. */
const onceRead = (act) => () => {
  if (performance.now() - askedAt < READING_MS) return;
  askedAt = performance.now();
  act();
};

function change(edit) {
  edit();
  fill({ saved: "" });
  show();
}

function answer(label) {
  change(() => draft.answer(label));
  if (!isReading() && draft.isAnswered) save("complete");
}

const move = (position) => change(() => draft.move(position));

function edit(isNew) {
  mended = isNew ? null : draft.fact;
  const neighbour = draft.fact ?? draft.facts.findLast((fact) => fact.answer === "correct") ?? draft.facts.at(-1);
  change(() => (editor = new Editor(draft.sentence.tokens, setup, neighbour, isNew)));
  editor.showRole();
}

function stopEditing(written) {
  if (written) draft.write(written, mended);
  document.activeElement.blur();
  complain();
  askedAt = performance.now();
  change(() => (editor = null));
}

/** Take back the last step on this sentence, or else open the last one that is still in the sample. */
async function undo() {
  if (draft?.isChanged) return change(() => draft.undo());
  while (savedSentences().length) {
    const earlier = await call("turn", { line: savedSentences().at(-1) });
    if (!earlier) return;
    memorise(person(), { trail: savedSentences().slice(0, -1) });
    if (!earlier.sentence) continue;
    begin(earlier, "Reopened");
    draft.move(draft.facts.findLastIndex((fact) => !fact.is_locked));
    return show();
  }
  complain("The build has changed, and the sentences before this one have left the sample.");
  show();
}

function toggleGuide() {
  reveal({ guide: $("guide").hidden });
  show();
}

async function openFigures() {
  const warning = "The figures give away others' answers, so those that you have given become final. Show them?";
  if (setup.annotators > 1 && !reviewer.adjudicates && !confirm(warning)) return;
  const summary = await call("figures");
  if (summary) showFigures(summary);
}

const ACTIONS = {
  confirm: onceRead(() => save("complete")),
  skip: onceRead(() => save("skipped")),
  flag: () => {
    $("note").value = draft.flag ?? "";
    $("flagging").showModal();
  },
  mend: () => edit(false),
  add: () => edit(true),
  keep: () => {
    const written = editor.result();
    if (written) stopEditing(written);
  },
  cancel: () => stopEditing(null),
  undo,
  revisit: () => resume({ revisits: true }),
  "look-again": () => resume(),
  leave: () => become(null),
  notice: () => change(() => (dismissed = turn.notice)),
  "open-figures": openFigures,
  "toggle-guide": toggleGuide,
  "close-guide": toggleGuide,
};
for (const [id, act] of Object.entries(ACTIONS)) $(id).onclick = act;
for (const button of $("answer").children) button.onclick = onceRead(() => answer(button.value));
$("sentence").onclick = (event) => editor?.point(event);
$("flagging").onsubmit = (event) => {
  if (!event.submitter.value) return;
  change(() => draft.setFlag($("note").value));
  save("flagged");
};
$("welcome").onsubmit = (event) => {
  event.preventDefault();
  become({ name: $("name").value.trim(), adjudicates: event.submitter.value === "adjudicate" });
};
// A button that kept the focus of a click would be pressed again by Space or Enter.
addEventListener("click", (event) => {
  const isByPointer = event.detail > 0;
  if (isByPointer) event.target.closest("button")?.blur();
});
for (const dialog of document.querySelectorAll("dialog")) dialog.onclose = () => document.activeElement.blur();
addEventListener("beforeunload", (event) => {
  if (hasUnsavedWork()) event.preventDefault();
});

/** A key presses its button, so it works exactly when that is on the screen and enabled. */
const press = (...buttons) => () => buttons.find((button) => button.checkVisibility())?.click();
const KEYS = {
  ...Object.fromEntries([...$("answer").children].map((button, index) => [index + 1, press(button)])),
  ...Object.fromEntries(ROLES.map((role) => [role[0], press($(`pick-${role}`))])),
  m: press($("mend")), n: press($("add")), s: press($("skip")), f: press($("flag")), u: press($("undo")),
  g: press($("toggle-guide")), a: press($("open-figures")),
  enter: press($("confirm"), $("keep")), escape: press($("cancel"), $("close-guide")),
  r: () => $("relation").focus(),
  q: () => $("qualifier").focus(),
  arrowup: () => draft && !editor && move(draft.position - 1),
  arrowdown: () => draft && !editor && move(draft.position + 1),
  arrowleft: (event) => editor?.step(-1, event.shiftKey),
  arrowright: (event) => editor?.step(1, event.shiftKey),
};

/** Say whether a key is for the list of labels. The keys that the editor shows do as shown, unless a name is being typed. */
function isForList(event, key) {
  if (key === "enter" || key === "escape") {
    event.preventDefault();
    event.target.blur();
    typedAt = -Infinity;
    return true;
  }
  const isShortcut = ["h", "t", "v", "r", "q"].includes(key) && !event.shiftKey;
  if (isShortcut && performance.now() - typedAt >= TYPING_MS) return false;
  if (key.length === 1) typedAt = performance.now();
  return true;
}

addEventListener("keydown", (event) => {
  const isBusy = !turn || document.body.inert || document.querySelector("dialog[open]");
  if (isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
  // Digits go by the key's place, since some layouts need Shift to type them.
  const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase();
  if (event.target.matches("select") && isForList(event, key)) return;
  if (!KEYS[key] || (key === "enter" && event.target.matches("button"))) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("arrow")) KEYS[key](event);
});

reveal({ guide: !matchMedia("(max-width: 900px)").matches });
resume();
