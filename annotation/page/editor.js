import { $, ROLES, bringIntoView, complain, fill, showSentence, wordsOf } from "./common.js";
import { isSameFact } from "./draft.js";

const KINDS = ["relation", "qualifier"];
const HINT = matchMedia("(hover: none)").matches
  ? "tap its first word, and then its last."
  : "click its first word and then its last, or drag over them. ← and → move it, and with Shift its end.";

/** Choosing the words and the labels of one fact. */
export class Editor {
  #anchor = null; // the first of two clicks
  #original;

  /** A new fact begins as the triplet of its neighbour, since a missing one is most often another qualifier of that. */
  constructor(tokens, setup, { spans, relation, qualifier }, isNew) {
    this.tokens = tokens;
    this.spans = [spans[0], spans[1], isNew ? null : (spans[2] ?? null)];
    this.role = qualifier.id ? 2 : 1;
    this.#original = { spans: this.spans, relation, qualifier };
    const merged = (own, listed) => (listed.some(({ id }) => id === own.id) ? listed : [own, ...listed]);
    this.labels = { relation: merged(relation, setup.relations), qualifier: merged(qualifier, setup.qualifiers) };
    for (const [kind, chosen] of Object.entries({ relation, qualifier })) {
      $(kind).replaceChildren(...this.labels[kind].map(({ id, name }) => new Option(name, id, false, id === chosen.id)));
      $(kind).onchange = () => this.show();
    }
    for (const [role, name] of ROLES.entries()) $(`pick-${name}`).onclick = () => this.pick(role);
  }

  /** Return the fact, or say what it lacks. Keeping it calls it correct, so a mended one must have changed. */
  result() {
    const missing = this.#usedSpans.indexOf(null);
    if (missing >= 0) {
      complain(`Choose the words of the ${ROLES[missing]} first.`);
      this.pick(missing);
      return null;
    }
    const written = { spans: this.#usedSpans, relation: this.#label("relation"), qualifier: this.#label("qualifier") };
    if (!isSameFact(written, this.#original)) return written;
    complain("Nothing has changed. Choose other words or labels, or cancel.");
    return null;
  }

  pick(role) {
    this.role = role;
    this.#anchor = null;
    document.activeElement.blur();
    this.show();
    this.showRole();
  }

  /** Scroll to the part that is being chosen, in the sentence and below it. */
  showRole() {
    bringIntoView($("sentence").querySelector(`mark.${ROLES[this.role]}`), $(`pick-${ROLES[this.role]}`));
  }

  /** Take the words that were dragged over, or the one that was clicked. */
  point(event) {
    const selection = getSelection();
    const covers = (word) => selection.containsNode(word.firstChild, true);
    const dragged = selection.isCollapsed ? [] : [...$("sentence").querySelectorAll("[data-token]")].filter(covers);
    const words = dragged.length ? dragged : [event.target];
    const chosen = words.map((word) => Number(word.dataset.token)).filter(Number.isInteger);
    if (!chosen.length) return;
    selection.removeAllRanges();
    if (!dragged.length && this.#anchor !== null) chosen.push(this.#anchor);
    this.#anchor = chosen.length === 1 ? chosen[0] : null;
    this.#place([Math.min(...chosen), Math.max(...chosen) + 1]);
  }

  /** Move to the next word that is free, or move the end alone. */
  step(direction, isEnd) {
    const outsideTheSentence = direction > 0 ? [-1, 0] : [this.tokens.length, 0];
    const [start, stop] = this.spans[this.role] ?? outsideTheSentence;
    const isInside = (index) => index >= 0 && index < this.tokens.length;
    const isTaken = (index) => this.spans.some((span, role) => role !== this.role && span?.[0] <= index && index < span[1]);
    this.#anchor = null;
    if (isEnd && this.spans[this.role]) {
      const last = stop - 1 + direction;
      if (last >= start && isInside(last) && !isTaken(last)) this.#place([start, last + 1]);
      return;
    }
    let word = start + direction;
    while (isTaken(word)) word += direction;
    if (isInside(word)) this.#place([word, word + 1]);
  }

  show() {
    const isPlain = this.#usedSpans.length < ROLES.length;
    if (isPlain) {
      this.spans = [...this.#usedSpans, null];
      this.role = Math.min(this.role, 1);
    }
    $("pick-value").disabled = isPlain;
    showSentence(this.tokens, this.spans);
    for (const [role, name] of ROLES.entries()) {
      $(`pick-${name}`).ariaPressed = role === this.role;
      $(`pick-${name}`).querySelector("mark").textContent = wordsOf(this.tokens, this.spans[role]);
    }
    const defined = KINDS.map((kind) => this.#label(kind)).filter((label) => label.definition);
    fill({
      "editor-hint": `The ${ROLES[this.role]}: ${HINT}`,
      definitions: defined.map(({ name, definition }) => `${name}: ${definition}`).join(" · "),
    });
  }

  /** Words have one role, so another span that had some of them is cleared. */
  #place(chosen) {
    const [chosenStart, chosenStop] = chosen;
    const overlaps = ([start, stop]) => start < chosenStop && chosenStart < stop;
    this.spans = this.spans.map((span, role) => {
      if (role === this.role) return chosen;
      return span && !overlaps(span) ? span : null;
    });
    complain();
    this.show();
  }

  /** The choice "no qualifier" has no id, and takes no value. */
  get #usedSpans() {
    return this.#label("qualifier").id ? this.spans : this.spans.slice(0, 2);
  }

  #label(kind) {
    return this.labels[kind].find(({ id }) => id === $(kind).value);
  }
}
