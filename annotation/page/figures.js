import { $, count, element, fill } from "./common.js";

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const share = (found) => (found ? percent(found.part / found.whole) : "–");
const interval = (found) => found.interval.map(percent).join(" to ");
const kappa = (value) => value?.toFixed(2) ?? "–";

function cell(found) {
  if (!found) return "–";
  const edges = found.interval.map((edge) => Math.round(100 * edge));
  return `${share(found)} of ${count(found.whole)} (${edges.join("–")}%)`;
}

function headline(id, figure, note) {
  const [number, text] = $(id).children;
  number.textContent = figure;
  text.textContent = note;
}

export function showFigures(summary) {
  const { precision, recall, judged_twice = 0, ...overall } = summary.overall[0] ?? {};
  const of = (found, what) => (found ? `, of ${count(found.whole)} ${what}. 95% interval: ${interval(found)}.` : " is not known yet.");
  headline("precision", share(precision), `Precision${of(precision, "settled facts that the build keeps")}`);
  headline("recall", share(recall), `Recall${of(recall, "facts of complete sentences")}`);
  headline("kappa", kappa(overall.kappa), `Cohen's kappa, on ${count(judged_twice)} facts judged twice. The paper's was 0.56.`);
  fill({
    standing:
      `Facts: ${count(summary.settled)} of ${count(summary.facts)} settled, ${count(summary.disputed)} disputed. ` +
      `Sentences: ${count(summary.complete)} of ${count(summary.sentences)} complete, ${count(summary.skipped)} skipped. ` +
      `Flags:\u00a0${count(summary.flags.length)}. The tables give 95% intervals in brackets.`,
  });
  for (const kind of ["relations", "qualifiers"]) {
    $(kind).replaceChildren();
    for (const row of summary[kind]) {
      const line = $(kind).insertRow();
      line.append(element("th", "", row.name));
      const cells = { Precision: cell(row.precision), Recall: cell(row.recall), Kappa: kappa(row.kappa) };
      for (const [heading, text] of Object.entries(cells)) {
        line.appendChild(element("td", heading === "Kappa" ? "paired" : "", text)).dataset.heading = heading;
      }
    }
  }
  $("figures").classList.toggle("alone", !judged_twice);
  $("figures").showModal();
}
