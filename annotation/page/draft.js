const triplet = ({ spans, relation }) => JSON.stringify([spans.slice(0, 2), relation.id]);
const appearance = (fact) => JSON.stringify([triplet(fact), fact.spans[2], fact.qualifier.id]);
export const isSameFact = (one, other) => appearance(one) === appearance(other);

/** One person's work on one sentence, until it is saved. Its JSON holds all of it. */
export class Draft {
  history = [];

  constructor(sentence, teaches) {
    this.sentence = sentence;
    this.teaches = teaches;
    this.facts = sentence.facts;
    this.flag = sentence.flag;
    this.#advance();
  }

  static restore(stored) {
    return Object.assign(new Draft(stored.sentence), stored);
  }

  /** The fact in question. Past the last one, the question is whether the sentence is complete. */
  get fact() {
    return this.facts[this.position];
  }

  get isAnswered() {
    return this.facts.every((fact) => fact.answer || fact.is_locked);
  }

  get isChanged() {
    return this.history.length > 0;
  }

  move(position) {
    const last = this.isAnswered ? this.facts.length : this.facts.length - 1;
    this.position = Math.max(0, Math.min(position, last));
  }

  /** A fact that was never saved goes when its writer rejects it. */
  answer(label) {
    const isWithdrawn = !this.fact.id && label !== "correct";
    if (isWithdrawn) this.#change(this.facts.toSpliced(this.position, 1));
    else this.#change(this.facts.with(this.position, { ...this.fact, answer: label }));
  }

  /** Put a written fact among the others as correct. The one that it mends is wrong in whatever part was changed. */
  write(written, mended) {
    const isNew = !this.facts.some((fact) => isSameFact(fact, written));
    const added = isNew ? [{ ...written, answer: "correct", mends: mended?.id ?? mended?.mends, dispute: [] }] : [];
    const facts = this.facts.flatMap((fact) => {
      if (isSameFact(fact, written)) return fact.is_locked ? fact : { ...fact, answer: "correct" };
      if (fact !== mended) return fact;
      const answer = triplet(fact) === triplet(written) ? "invalid qualifier" : "invalid triplet";
      return fact.id ? [{ ...fact, answer }, ...added] : added;
    });
    this.#change(mended ? facts : [...facts, ...added]);
  }

  setFlag(note) {
    this.#change(this.facts);
    this.flag = note;
  }

  undo() {
    Object.assign(this, this.history.pop());
  }

  /** Return what to save. A flag that is not saved yet survives a skip, as a saved one does. */
  work(outcome) {
    const answersIn = (facts) => {
      const answered = facts.filter((fact) => fact.id && fact.answer && !fact.is_locked);
      return Object.fromEntries(answered.map((fact) => [fact.id, fact.answer]));
    };
    return {
      line: this.sentence.line,
      teaches: this.teaches,
      outcome: outcome === "skipped" && this.flag !== this.sentence.flag ? "flagged" : outcome,
      note: this.flag ?? "",
      answers: answersIn(this.facts),
      seen_answers: answersIn(this.sentence.facts),
      seen_flag: this.sentence.flag,
      additions: this.facts
        .filter((fact) => !fact.id)
        .map(({ spans, relation, qualifier, mends }) => ({ spans, relation: relation.id, qualifier: qualifier.id, mends })),
    };
  }

  #change(facts) {
    this.history.push({ facts: this.facts, flag: this.flag, position: this.position });
    this.facts = facts;
    this.#advance();
  }

  #advance() {
    const open = this.facts.findIndex((fact) => !fact.answer && !fact.is_locked);
    this.position = open < 0 ? this.facts.length : open;
  }
}
