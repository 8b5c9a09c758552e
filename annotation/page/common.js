// Text from the build or from people is only ever set as text, never as HTML.
export const $ = (id) => document.getElementById(id);
export const count = (number) => number.toLocaleString("en");
export const ROLES = ["head", "tail", "value"];

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function fill(texts) {
  for (const [id, text] of Object.entries(texts)) $(id).textContent = text;
}

export function reveal(shown) {
  for (const [id, isShown] of Object.entries(shown)) $(id).hidden = !isShown;
}

/** Show what went wrong where the buttons are, or with no message that nothing did. */
export function complain(message = "") {
  fill({ error: message });
  if (message) fill({ saved: "" });
  reveal({ error: message });
}

export function wordsOf(tokens, span) {
  if (!span) return "";
  const [start, stop] = span;
  const spacesAndWords = tokens.slice(start, stop).flat();
  return spacesAndWords.slice(1).join(""); // without the space before the first word
}

/** Show the sentence with a fact's spans marked. */
export function showSentence(tokens, spans) {
  const line = $("sentence");
  line.replaceChildren();
  let parent = line;
  for (const [index, [space, text]] of tokens.entries()) {
    if (spans.some((span) => span?.[1] === index)) parent = line;
    parent.append(space);
    const role = spans.findIndex((span) => span?.[0] === index);
    if (role >= 0) parent = line.appendChild(element("mark", ROLES[role]));
    parent.appendChild(element("span", "", text)).dataset.token = index;
  }
}

/** Scroll as little as shows all the elements. Where they do not fit together, the later ones win. */
export function bringIntoView(...elements) {
  for (const wanted of elements) wanted?.scrollIntoView({ block: "nearest" });
}

/** Return the server's answer, or throw an error that says why there is none. */
export async function request(path, query, body = {}) {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const response = await fetch(`api/${path}?${new URLSearchParams(query)}`, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(60_000),
  }).catch(() => null);
  // Whatever a proxy says in the server's place is no JSON of ours.
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  if (typeof answer?.detail === "string") throw new Error(answer.detail);
  const status = response ? ` (status ${response.status})` : "";
  throw new Error(`The server does not answer${status}. Check that hyperred annotate is running, then try again.`);
}
