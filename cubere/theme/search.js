// Searches a page's cards. The page defines `describe(cards, words, choices)`, which says what was found.
const PAGE = 12;
const form = document.getElementById("search");
const more = document.getElementById("more");
const count = (number) => number.toLocaleString("en");

// As `hyperred query` folds text: without case, accents, strokes or curls.
const PLAIN = { ø: "o", ł: "l", đ: "d", ı: "i", "‘": "'", "’": "'", ʼ: "'", "“": '"', "”": '"' };
const fold = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/./gu, (letter) => PLAIN[letter] ?? letter);

const examples = [...document.querySelectorAll("#results article")].map((card) => ({ card, text: fold(card.textContent) }));
let shown = PAGE;

function show() {
  const { words, ...all } = Object.fromEntries(new FormData(form));
  const choices = Object.entries(all).filter(([, value]) => value);
  const wanted = fold(words).split(/\s+/).filter(Boolean);
  const found = [];
  for (const { card, text } of examples) {
    // A card with several values for one filter has them a line each.
    const isChosen = choices.every(([name, value]) => card.dataset[name].split("\n").includes(value));
    const matches = isChosen && wanted.every((word) => text.includes(word));
    if (matches) found.push(card);
    card.hidden = !matches || found.length > shown;
  }
  document.getElementById("found").textContent = describe(found, words.trim(), choices);
  more.hidden = found.length <= shown;
}

/** Show the search that the address has, or none. So Back undoes a search, and one can be shared. */
function follow() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const isOfALabel = asked.has("relation") || asked.has("qualifier");
  for (const field of form.elements) {
    field.value = asked.get(field.name) ?? (field.name === "outcome" && isOfALabel ? "kept" : "");
    if (field.selectedIndex < 0) field.value = ""; // a choice of an earlier build's page
  }
  shown = PAGE;
  show();
  if (location.hash.includes("=")) document.getElementById("examples").scrollIntoView();
}

form.addEventListener("input", () => {
  history[location.hash.includes("=") ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(new FormData(form))}`);
  shown = PAGE;
  show();
});
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => {
  shown += 4 * PAGE;
  show();
});
addEventListener("hashchange", follow);
// A link to the search that is in the address already changes nothing there.
for (const link of document.querySelectorAll(".filter")) link.addEventListener("click", () => link.hash === location.hash && follow());
follow();
