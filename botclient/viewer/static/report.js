// Builds the page from the data in it.
"use strict";

{
  const report = JSON.parse(document.getElementById("data").textContent);
  const name = el("span.soft", {}, "report of ", el("bdi", {}, report.name));
  const problems = report.problems.map((problem) => el("p", {}, problem));
  const roundTabs = () => {
    const labels = report.rounds.map((round, index) => `Round ${index + 1}: ${round.map}`);
    return tabs(labels, (index) => roundReport(report.rounds[index], report));
  };
  fill(document.getElementById("report"), {}, [
    el("p.tabs", {}, el("span.brand", {}, "botclient"), name),
    problems.length > 0 && el("section.card.warning", {}, el("h3", {}, "Incomplete"), problems),
    report.tournament ? tournamentReport(report.tournament) : roundTabs(),
  ]);
}
