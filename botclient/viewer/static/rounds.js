// The report of one round. Each part returns nothing if it has no data.
"use strict";

const TEAM_SHADES = {
  red: ["#ff6b6b", "#ffa26b", "#ff8fc4", "#d94545"],
  blue: ["#5aa9ff", "#5fe0e0", "#a99bff", "#3f7ae0"],
};
const UNLISTED_PLAYER_COLOR = "#8fa3bd";
const ACCURACY_TINT = { color: "63, 217, 164", leastAlpha: 0.04, alphaRange: 0.4 };
const TEAM_CHART_HEIGHT = 150;

function roundReport(round, report) {
  const colors = playerColors(round.players);
  const colorOf = (name) => colors.get(name) ?? UNLISTED_PLAYER_COLOR;
  const plan = new Map(Object.entries(report.plans)).get(round.plan);
  const subtitle = [round.mode_name, clock(round.length_ms), outcome(round)].join(" \u00b7 ");
  return [
    el("header", {}, el("h1", {}, round.map), el("p.soft", {}, subtitle)),
    resultCard(round, colorOf),
    scoreCard(round, colorOf),
    placesCard(round, plan, colorOf),
    weaponCard(round, report.bands, colorOf),
    itemCard(round, colorOf),
    learningReport(round, plan, colorOf),
  ];
}

/** By name. Team-mates get shades of their team's colour. */
function playerColors(players) {
  const colorOf = (player, index) => {
    const shades = TEAM_SHADES[player.team];
    if (!shades) return paletteColor(index);
    const team = players.filter((other) => other.team === player.team);
    return shades[team.indexOf(player) % shades.length];
  };
  return new Map(players.map((player, index) => [player.name, colorOf(player, index)]));
}

/** Pairs of a team and its score at the end, as the server told them. */
function toldTeamScores(round) {
  const [, scores = {}] = round.team_scores?.at(-1) ?? [];
  return Object.entries(scores);
}

function countedTeamScores(round) {
  const pointsOf = (player) => (round.scores_captures ? player.captures : player.score);
  return Object.keys(TEAM_COLORS).map((team) => {
    const members = round.players.filter((player) => player.team === team);
    return [team, sum(members.map(pointsOf))];
  });
}

function outcome(round) {
  if (round.has_teams) {
    const told = toldTeamScores(round);
    const scores = told.length ? told : countedTeamScores(round);
    return scores.map(([team, score]) => `${team} ${score}`).join(", ");
  }
  const [first, second] = round.players;
  if (!first) return "nobody played";
  if (first.score === second?.score) return `a tie at ${first.score}`;
  return `${first.name} came first with ${first.score}`;
}

function playsAs(player) {
  if (player.brain) return `${player.brain}, ${player.character}`;
  return player.skill ? `built-in, skill ${player.skill}` : "";
}

function resultCard(round, colorOf) {
  if (!round.players.length) return null;
  const texts = [["Player", (player) => nameTag(player.name, colorOf(player.name))]];
  if (round.from_server) texts.push(["Plays as", playsAs]);
  if (round.players.some((player) => player.team in TEAM_COLORS)) texts.push(["Team", (player) => player.team]);
  const columns = [
    ...texts,
    [round.from_server ? "Score" : "Frags", (player) => el("b", {}, player.score)],
    ["Kills", (player) => player.kills],
    ["Deaths", (player) => player.deaths],
    ["Suicides", (player) => player.suicides],
  ];
  if (round.from_server && round.scores_captures) columns.push(["Captures", (player) => player.captures]);
  const headings = columns.map(([heading]) => heading);
  const rows = round.players.map((player) => columns.map(([, cell]) => cell(player)));
  const note = round.from_server ? "From the server's log." : "Counted from the deaths in the recording.";
  return card("Result", note, table(headings, rows, texts.length));
}

function fragPoints(round, name) {
  const points = [[0, 0]];
  let frags = 0;
  for (const death of round.deaths) {
    const scorer = death.killer ?? death.victim;
    if (scorer !== name) continue;
    frags += death.frag;
    points.push([death.time_ms - round.start_ms, frags]);
  }
  return points;
}

function teamScoreChart(round) {
  const lines = toldTeamScores(round).map(([team]) => ({
    name: `team ${team}`,
    color: TEAM_COLORS[team],
    points: round.team_scores.map(([ms, scores]) => [ms - round.start_ms, scores[team] ?? 0]),
  }));
  if (!lines.length) return null;
  return [
    el("h4", {}, round.scores_captures ? "Captures" : "Team scores"),
    chartKey(lines),
    lineChart(lines, round.length_ms, { stepped: true, height: TEAM_CHART_HEIGHT }),
  ];
}

function scoreCard(round, colorOf) {
  if (!round.deaths?.length) return null;
  const lines = round.players.map(({ name }) => ({ name, color: colorOf(name), points: fragPoints(round, name) }));
  const chart = lineChart(lines, round.length_ms, { stepped: true });
  const note = "Frags: one for a kill, and one less for killing oneself or a team-mate.";
  return card("Score over time", note, chartKey(lines), chart, teamScoreChart(round));
}

function totalShots(tallies) {
  const total = (field) => sum(tallies.map((tally) => tally[field]));
  return { shots: total("shots"), hits: total("hits"), damage: total("damage") };
}

function accuracyCell({ shots, hits, damage }) {
  if (shots <= 0) return null;
  const { color, leastAlpha, alphaRange } = ACCURACY_TINT;
  const style = { background: `rgba(${color}, ${leastAlpha + (alphaRange * hits) / shots})` };
  const accuracy = el("b", {}, percent(hits / shots));
  return el("div.cell", { style }, accuracy, ` of ${shots}`, el("small", {}, `${Math.round(damage)} damage`));
}

/** `weapons` are pairs of a name and its tallies. Each of `ranges` heads the column of one tally. */
function accuracyTable(weapons, ranges) {
  const fired = weapons
    .map(([weapon, tallies]) => ({ weapon, tallies, all: totalShots(tallies) }))
    .filter(({ all }) => all.shots)
    .sort((a, b) => b.all.damage - a.all.damage);
  const row = ({ weapon, tallies, all }) => [
    nameTag(weapon, weaponColor(weapon)),
    accuracyCell(all),
    ...tallies.slice(0, ranges.length).map(accuracyCell),
  ];
  return table(["Weapon", "All shots", ...ranges], fired.map(row));
}

function weaponCard(round, bands, colorOf) {
  const byDistance = new Map(Object.entries(round.shots ?? {}));
  const hasFired = ({ name, weapons }) => byDistance.has(name) || Object.values(weapons).some((tally) => tally.shots);
  const shooters = round.players.filter(hasFired);
  if (!shooters.length) return null;
  const middleRanges = bands.slice(1).map((limit, index) => `${bands[index]} to ${limit}`);
  const ranges = [`Under ${bands[0]}`, ...middleRanges, `Over ${bands.at(-1)}`];
  const tableOf = ({ name, weapons }) => {
    if (byDistance.has(name)) return accuracyTable(Object.entries(byDistance.get(name)), ranges);
    const totals = Object.entries(weapons).map(([weapon, tally]) => [weapon, [tally]]);
    return accuracyTable(totals, []);
  };
  const labels = shooters.map(({ name }) => nameTag(name, colorOf(name)));
  const render = (index) => [shooters.length === 1 && el("h4", {}, labels[0]), tableOf(shooters[index])];
  const note = "The share of shots that hit, by weapon and by the target's distance in game units. " +
    "Shots with no target in view count only under all shots.";
  return card("Accuracy and damage", note, tabs(labels, render));
}

function itemCard(round, colorOf) {
  if (!round.items.length) return null;
  const part = ([name, count]) => ({ name, count, color: colorOf(name) });
  const rows = round.items.map(([item, takers]) => [spaced(item), Object.entries(takers).map(part)]);
  const entries = round.players.map(({ name }) => ({ name, color: colorOf(name) }));
  const note = round.from_server
    ? "Who took each item, and how often."
    : "The pickups that the server sent to the recorded player, which leaves out far parts of the map.";
  return card("Item control", note, chartKey(entries), stacks(rows));
}
