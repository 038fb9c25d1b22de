// The report of a tournament. Modes are never pooled.
"use strict";

const numberOrNull = (value) => (typeof value === "number" ? value : null);
const oneDecimal = (value) => value.toFixed(1);

function estimate(row, name) {
  const field = (suffix) => numberOrNull(row[name + suffix]);
  return { mean: field(""), low: field("_low"), high: field("_high") };
}

function estimateCell({ mean, low, high }, format) {
  if (mean === null) return "";
  const hasInterval = low !== null && high !== null;
  return [format(mean), el("small", {}, hasInterval ? `${format(low)} to ${format(high)}` : "too few matches")];
}

function tournamentReport(results) {
  const entrants = unique(results.standings.map((row) => row.entrant));
  const colorOf = (name) => paletteColor(entrants.indexOf(name));
  const named = (name) => nameTag(name, colorOf(name));
  const modes = unique(results.standings.map((row) => row.mode));
  const ofMode = (mode) => {
    const rows = (name) => results[name].filter((row) => row.mode === mode);
    const fired = rows("weapons").filter((row) => row.shots);
    return [
      el("h2", {}, results.mode_names[mode] ?? mode),
      standingsCard(rows("standings"), colorOf),
      duelsCard(rows("head_to_head"), named),
      el("div.beside", {},
        gridCard("Frag share by map", rows("maps"), named, { by: "map", shown: "frag_share" }),
        gridCard("Accuracy by weapon", fired, named, { by: "weapon", shown: "accuracy" }),
        gridCard("Damage of a shot", fired, named, { by: "weapon", shown: "damage_per_shot", format: oneDecimal })),
      itemShareCard(rows("items"), colorOf),
      matchesCard(rows("matches"), named),
    ];
  };
  const subtitle = `Tournament \u00b7 ${results.played} of ${results.planned} matches \u00b7 all intervals are 95%`;
  return [el("header", {}, el("h1", {}, results.name), el("p.soft", {}, subtitle)), modes.map(ofMode)];
}

function standingsCard(rows, colorOf) {
  const ends = rows.flatMap((row) => Object.values(estimate(row, "rating"))).filter((value) => value !== null);
  const cells = (row) => [
    nameTag(row.entrant, colorOf(row.entrant)), row.wins, row.draws, row.losses,
    estimateCell(estimate(row, "rating"), Math.round),
    intervalBar(estimate(row, "rating"), [Math.min(...ends), Math.max(...ends)], colorOf(row.entrant)),
    estimateCell(estimate(row, "frag_share"), percent),
    intervalBar(estimate(row, "frag_share"), [0, 1], colorOf(row.entrant)),
  ];
  const headings = ["Entrant", "Won", "Drawn", "Lost", "Rating", "", "Frag share", ""];
  return card("Standings", "A dot is the estimate, and a bar its interval.", table(headings, rows.map(cells)));
}

function signedPoints(share) {
  const sign = share > 0 ? "+" : "";
  return `${sign}${Math.round(100 * share)}`;
}

function duelsCard(rows, named) {
  if (!rows.length) return null;
  const cells = (row) => [
    named(row.first), named(row.second), row.basis, row.pairs,
    estimateCell(estimate(row, "share_difference"), signedPoints),
    intervalBar(estimate(row, "share_difference"), [-1, 1], COLORS.text, 0),
    numberOrNull(row.p_holm)?.toPrecision(2),
  ];
  const texts = ["First", "Second", "Basis"];
  const headings = [...texts, "Pairs", "Lead", "", "p (Holm)"];
  const note = "The first one's lead in frag share, in percentage points. " +
    "A bar that crosses the line shows no difference.";
  return card("Head to head", note, table(headings, rows.map(cells), texts.length));
}

/** The estimates of the field `shown`: one row for each value of the field `by`, and one column for each entrant. */
function gridCard(title, rows, named, { by, shown, format = percent }) {
  if (!rows.length) return null;
  const entrants = unique(rows.map((row) => row.entrant));
  const cell = (value, entrant) => {
    const found = rows.find((row) => row[by] === value && row.entrant === entrant);
    return estimateCell(estimate(found ?? {}, shown), format);
  };
  const line = (value) => [value, ...entrants.map((entrant) => cell(value, entrant))];
  const values = unique(rows.map((row) => row[by]));
  return card(title, null, table(["", ...entrants.map(named)], values.map(line)));
}

function itemShareCard(rows, colorOf) {
  if (!rows.length) return null;
  const part = (row) => ({ name: row.entrant, color: colorOf(row.entrant), count: Number(row.per_match) });
  const line = (item) => [spaced(item), rows.filter((row) => row.item === item).map(part)];
  const entries = unique(rows.map((row) => row.entrant)).map((name) => ({ name, color: colorOf(name) }));
  const items = unique(rows.map((row) => row.item));
  return card("Item control", "Pickups in a match.", chartKey(entries), stacks(items.map(line), oneDecimal));
}

function matchesCard(matches, named) {
  if (!matches.length) return null;
  const side = ([entrant, score]) => el("span.side", {}, named(entrant), ` ${score}`);
  const cells = (match) => [el("a", { href: match.link }, match.key), match.sides.map(side), match.map];
  const note = "Each name leads to the match's own page.";
  return card("Matches", note, table(["Match", "Scores", "Map"], matches.map(cells), 3));
}
