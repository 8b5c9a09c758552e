const COLUMNS = { relation: "relation", qualifier: "qualifier", outcome: "dropped" };

/** Count the examples that were found. Where the page has only a sample, say so, and offer the command that lists the rest. */
function describe(cards, words, choices) {
  const chosen = Object.fromEntries(choices);
  const kept = cards.filter((card) => card.dataset.outcome === "kept").length;
  const outcome = chosen.outcome === "kept" ? "kept" : "dropped";
  const found = chosen.outcome ? `${count(cards.length)} ${outcome}` : `${count(kept)} kept, ${count(cards.length - kept)} dropped`;
  const rest = document.getElementById("rest");
  if (!rest) return found;

  const total = words ? undefined : totalOf(chosen);
  rest.hidden = cards.length === total;
  document.getElementById("command").textContent = command(words, choices);
  if (rest.hidden) return found;
  if (chosen.outcome && total) return `This page's sample has ${count(cards.length)} of the ${count(total)} ${outcome}`;
  return `This page's sample has ${found}`;
}

/** Return how many facts of the whole build match, where the report has counted them. */
function totalOf({ outcome, ...labels }) {
  const chosen = Object.keys(labels);
  if (chosen.length > (outcome === "kept")) return undefined;
  return Number(form.elements[chosen[0] ?? "outcome"].selectedOptions[0].dataset.total);
}

/** The page names no folder, since it may be passed on. Its own address tells where it lies. */
function command(words, choices) {
  const quoted = (text) => (/^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
  const folder = location.protocol === "file:" ? decodeURIComponent(new URL(".", location).pathname).replace(/^\/(?=\w:)|\/$/g, "") : "DIR";
  const given = choices.filter(([name, value]) => name !== "outcome" || value !== "kept");
  const where = given.map(([name], index) => `${COLUMNS[name]} = $${index + 1}`).join(" AND ");
  const table = given.length < choices.length ? "facts" : "aligned_facts";
  const select = `SELECT head_text, relation, tail_text, qualifier, value_text, sentence FROM ${table}${where && ` WHERE ${where}`}`;
  const query = words ? ["search", words] : [select, ...given.map(([, value]) => value)];
  return `hyperred query ${[folder, ...query].map(quoted).join(" ")} --format csv`;
}
