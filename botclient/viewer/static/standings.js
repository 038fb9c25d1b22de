// The report of a tournament. Modes are never pooled.
"use strict";

const numberOrNull = (value) => (typeof value === "number" ? value : null);
const estimate = (row, name) => ({ mean: numberOrNull(row[name]), low: numberOrNull(row[`${name}_low`]), high: numberOrNull(row[`${name}_high`]) });

function estimateCell({ mean, low, high }, format) {
  return mean === null ? "" : [format(mean), el("small", {}, low === null || high === null ? "too few matches" : `${format(low)} to ${format(high)}`)];
}

function tournamentReport(results) {
  const entrants = unique(results.standings.map((row) => row.entrant));
  const colorOf = (name) => paletteColor(entrants.indexOf(name));
  const named = (name) => who(name, colorOf(name));
  const modes = unique(results.standings.map((row) => row.mode));
  const ofMode = (mode) => {
    const rows = (name) => results[name].filter((row) => row.mode === mode);
    const fired = rows("weapons").filter((row) => row.shots);
    return [
      el("h2", {}, MODE_NAMES[mode] ?? mode),
      standingsCard(rows("standings"), colorOf),
      duelsCard(rows("head_to_head"), named),
      el("div.beside", {},
        gridCard("Frag share by map", rows("maps"), "map", "frag_share", named),
        gridCard("Accuracy by weapon", fired, "weapon", "accuracy", named),
        gridCard("Damage of a shot", fired, "weapon", "damage_per_shot", named, (value) => value.toFixed(1))),
      itemShareCard(rows("items"), colorOf),
    ];
  };
  const subtitle = `Tournament \u00b7 ${results.played} of ${results.planned} matches \u00b7 all intervals are 95%`;
  return [el("header", {}, el("h1", {}, results.name), el("p.soft", {}, subtitle)), modes.map(ofMode)];
}

function standingsCard(rows, colorOf) {
  const ends = rows.flatMap((row) => Object.values(estimate(row, "rating"))).filter((value) => value !== null);
  const cells = (row) => [
    who(row.entrant, colorOf(row.entrant)), row.wins, row.draws, row.losses,
    estimateCell(estimate(row, "rating"), Math.round),
    intervalBar(estimate(row, "rating"), [Math.min(...ends), Math.max(...ends)], colorOf(row.entrant)),
    estimateCell(estimate(row, "frag_share"), percent),
    intervalBar(estimate(row, "frag_share"), [0, 1], colorOf(row.entrant)),
  ];
  return card("Standings", "A dot is the estimate, and a bar its interval.", table(["Entrant", "Won", "Drawn", "Lost", "Rating", "", "Frag share", ""], rows.map(cells)));
}

function duelsCard(rows, named) {
  const signed = (share) => `${share > 0 ? "+" : ""}${Math.round(100 * share)}`;
  const cells = (row) => [
    named(row.first), named(row.second), row.basis, row.pairs,
    estimateCell(estimate(row, "share_difference"), signed),
    intervalBar(estimate(row, "share_difference"), [-1, 1], "#e6ebf3", 0),
    numberOrNull(row.p_holm)?.toPrecision(2),
  ];
  return rows.length > 0 && card("Head to head", "The first one's lead in frag share, in percentage points. A bar that crosses the line shows no difference.",
    table(["First", "Second", "Basis", "Pairs", "Lead", "", "p (Holm)"], rows.map(cells), 3));
}

/** One row for each value of `across`, and one column for each entrant. */
function gridCard(title, rows, across, name, named, format = percent) {
  const entrants = unique(rows.map((row) => row.entrant));
  const cell = (value, entrant) => estimateCell(estimate(rows.find((row) => row[across] === value && row.entrant === entrant) ?? {}, name), format);
  const lines = unique(rows.map((row) => row[across])).map((value) => [value, ...entrants.map((entrant) => cell(value, entrant))]);
  return rows.length > 0 && card(title, null, table(["", ...entrants.map(named)], lines));
}

function itemShareCard(rows, colorOf) {
  const parts = (item) => rows.filter((row) => row.item === item).map((row) => ({ name: row.entrant, color: colorOf(row.entrant), count: Number(row.per_match) }));
  const entries = unique(rows.map((row) => row.entrant)).map((name) => ({ name, color: colorOf(name) }));
  const lines = unique(rows.map((row) => row.item)).map((item) => [spaced(item), parts(item)]);
  return rows.length > 0 && card("Item control", "Pickups in a match.", key(entries), stacks(lines, (count) => count.toFixed(1)));
}
