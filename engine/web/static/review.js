// The review of the main line: marks and comments on its turns, and each player's errors and luck.

import { Search } from "./api.js";
import { $, capitalized, element } from "./dom.js";
import { address, configure, on, session } from "./session.js";

const search = new Search();

/** The report, unless steps that it covers have since left the main line. */
function currentReport() {
  const { report } = session.settings;
  const tokens = session.root.end().tokens();
  return report?.tokens?.every((token, index) => token === tokens[index]) ? report : null;
}

function showReport() {
  const report = currentReport();
  $("review").textContent = search.running ? "Stop the review" : "Review the game";
  $("review").disabled = !search.running && !session.root.children.length;
  $("review-progress").hidden = !search.running;
  $("report").hidden = !report;
  if (!report) return;
  const row = (texts, index) => element("tr", {}, ...texts.map((text) => element(index ? "td" : "th", {}, capitalized(text))));
  $("totals").replaceChildren(...report.totals.map(row));
  $("explanation").textContent = report.explanation;
}

async function review() {
  const line = session.root.end().path();
  let reviewed = 0; // An earlier review's remarks stay until this one has passed them.
  $("review-progress").value = 0;
  const running = search.run("review", address(line.at(-1)), ({ fraction, report, estimates, remark }) => {
    $("review-progress").value = fraction;
    for (const estimate of estimates) line[estimate.step].learn(estimate);
    while (reviewed < estimates.at(-1).step) line[++reviewed].remark = null;
    if (remark) line[remark.step].remark = remark;
    configure({ report: { ...report, tokens: line[estimates.at(-1).step].tokens() } });
  });
  showReport();
  await running.finally(showReport);
}

export function setUpReview() {
  $("review").onclick = () => (search.running ? search.stop() : review());
  on("game", () => search.stop());
  for (const event of ["cursor", "settings"]) on(event, showReport);
}
