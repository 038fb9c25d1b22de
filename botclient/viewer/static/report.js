// Builds the page from the data in it.
"use strict";

{
  const report = JSON.parse(document.getElementById("data").textContent);
  const labels = report.rounds?.map((round, index) => `Round ${index + 1}: ${round.map}`);
  fill(document.getElementById("report"), {}, [
    el("p.tabs", {}, el("span.brand", {}, "botclient"), el("span.soft", {}, "report of ", el("bdi", {}, report.name))),
    report.problems.length > 0 && el("section.card.warning", {}, el("h3", {}, "Incomplete"), report.problems.map((problem) => el("p", {}, problem))),
    report.tournament ? tournamentReport(report.tournament) : tabs(labels, (index) => roundReport(report.rounds[index], report)),
  ]);
}
