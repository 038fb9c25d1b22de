// The report of one round. Each part returns nothing if it has no data.
"use strict";

function roundReport(round, report) {
  const shades = { red: ["#ff6b6b", "#ffa26b", "#ff8fc4", "#d94545"], blue: ["#5aa9ff", "#5fe0e0", "#a99bff", "#3f7ae0"] };
  const colors = new Map(round.players.map((player, index) => {
    const place = round.players.filter((other) => other.team === player.team).indexOf(player);
    return [player.name, shades[player.team]?.[place % 4] ?? paletteColor(index)];
  }));
  const colorOf = (name) => colors.get(name) ?? "#8fa3bd";
  const plan = new Map(Object.entries(report.plans)).get(round.plan);
  return [
    el("header", {}, el("h1", {}, round.map), el("p.soft", {}, `${MODE_NAMES[round.mode]} \u00b7 ${clock(round.length_ms)} \u00b7 ${outcome(round)}`)),
    resultCard(round, colorOf),
    scoreCard(round, colorOf),
    placesCard(round, plan, colorOf),
    weaponCard(round, report.bands, colorOf),
    itemCard(round, colorOf),
    round.minds?.length > 0 && [
      el("h2", {}, "What ", round.minds.length > 1 ? "the bots" : el("bdi", {}, round.minds[0].player), " learned"),
      tabs(round.minds.map(({ player }) => who(player, colorOf(player))), (index) => mindReport(round.minds[index], round)),
    ],
  ];
}

function outcome(round) {
  const teams = Object.entries(round.team_scores?.at(-1)?.[1] ?? {});
  const byTeam = (team) => sum(round.players.filter((player) => player.team === team).map((player) => (round.mode === "ctf" ? player.captures : player.score)));
  if (round.mode === "ctf" || round.mode === "tdm") {
    return (teams.length ? teams : ["red", "blue"].map((team) => [team, byTeam(team)])).map(([team, score]) => `${team} ${score}`).join(", ");
  }
  const [first, second] = round.players;
  return !first ? "nobody played" : first.score === second?.score ? `a tie at ${first.score}` : `${first.name} came first with ${first.score}`;
}

function resultCard(round, colorOf) {
  const kind = (player) => (player.brain ? `${player.brain}, ${player.character}` : player.skill ? `built-in, skill ${player.skill}` : "");
  const hasTeams = round.players.some((player) => player.team in TEAM_COLORS);
  const texts = [["Player", (player) => who(player.name, colorOf(player.name))], round.from_server && ["Plays as", kind], hasTeams && ["Team", (player) => player.team]].filter(Boolean);
  const columns = [
    ...texts,
    [round.from_server ? "Score" : "Frags", (player) => el("b", {}, player.score)],
    ...["Kills", "Deaths", "Suicides", ...(round.from_server && round.mode === "ctf" ? ["Captures"] : [])].map((name) => [name, (player) => player[name.toLowerCase()]]),
  ];
  const rows = round.players.map((player) => columns.map(([, cell]) => cell(player)));
  const note = round.from_server ? "From the server's log." : "Counted from the deaths in the recording.";
  return rows.length > 0 && card("Result", note, table(columns.map(([name]) => name), rows, texts.length));
}

function scoreCard(round, colorOf) {
  if (!round.deaths?.length) return null;
  const lines = round.players.map(({ name }) => {
    let frags = 0;
    const own = round.deaths.filter((death) => (death.killer ?? death.victim) === name);
    return { name, color: colorOf(name), points: [[0, 0], ...own.map((death) => [death.time_ms - round.start_ms, (frags += death.frag)])] };
  });
  const teams = Object.keys(round.team_scores.at(-1)?.[1] ?? {}).map((team) => ({
    name: `team ${team}`, color: TEAM_COLORS[team], points: round.team_scores.map(([ms, scores]) => [ms - round.start_ms, scores[team] ?? 0]),
  }));
  return card("Score over time", "Frags: one for a kill, and one less for killing oneself or a team-mate.",
    key(lines), lineChart(lines, round.length_ms, { stepped: true }),
    teams.length > 0 && [el("h4", {}, round.mode === "ctf" ? "Captures" : "Team scores"), key(teams), lineChart(teams, round.length_ms, { stepped: true, height: 150 })]);
}

function placesCard(round, plan, colorOf) {
  if (!plan?.runs || !round.deaths?.some((death) => death.victim_at)) return null;
  const floors = new FloorPlan(plan);
  floors.cutAt(Infinity);
  const names = [null, ...round.players.map((player) => player.name)];
  const render = (index) => {
    const map = (title, role) => {
      const own = round.deaths.filter((death) => death[role] !== null && [null, death[role]].includes(names[index]));
      const placed = own.filter((death) => death[`${role}_at`]);
      const count = placed.length < own.length ? `${placed.length} of ${own.length} known` : own.length;
      return el("div", {}, el("h4", {}, `${title} (${count})`), placeMap(floors, placed, role, colorOf));
    };
    return el("div.panels", {}, map("Where killers stood", "killer"), map("Where players died", "victim"));
  };
  const note = `Lighter floors are higher${plan.from_footsteps ? ", and drawn from where players walked" : ""}. A line leads from a killer to its victim.`;
  return card("Kill and death maps", note, tabs(names.map((name) => (name === null ? "Everyone" : who(name, colorOf(name)))), render));
}

function placeMap(floors, deaths, role, colorOf) {
  const width = 540;
  const shape = Math.min(floors.width, floors.height) / Math.max(floors.width, floors.height);
  const height = Math.round(width * clamp(shape, 0.45, 0.95));
  const canvas = el("canvas", { width: 2 * width, height: 2 * height, role: "img", "aria-label": `A map with ${deaths.length} places` });
  const [pen, lens] = [canvas.getContext("2d"), new Lens(floors, width, height, 16)];
  pen.scale(2, 2);
  floors.draw(pen, lens);
  pen.globalCompositeOperation = "source-atop";
  drawHeat(pen, lens, deaths.map((death) => [...death[`${role}_at`], 2]), 0.5);
  pen.globalCompositeOperation = "source-over";
  const stroke = (color, lineWidth, ...points) => {
    Object.assign(pen, { strokeStyle: color, lineWidth, lineCap: "round" }).beginPath();
    for (const point of points) pen.lineTo(...point);
    pen.stroke();
  };
  for (const death of deaths) {
    const [color, [x, y]] = [colorOf(death[role]), lens.pixel(death[`${role}_at`])];
    if (role === "killer") {
      if (death.victim_at) stroke(`${color}80`, 1, [x, y], lens.pixel(death.victim_at));
      for (const [shade, size] of [["#0b0f16", 9], [color, 7]]) stroke(shade, size, [x, y], [x + 0.01, y]);
    } else {
      for (const [shade, size] of [["#0b0f16", 4], [color, 2]]) for (const side of [-3.5, 3.5]) stroke(shade, size, [x - 3.5, y - side], [x + 3.5, y + side]);
    }
  }
  return canvas;
}

function weaponCard(round, bands, colorOf) {
  const banded = new Map(Object.entries(round.shots ?? {}));
  const shooters = round.players.filter((player) => banded.has(player.name) || Object.values(player.weapons).some((each) => each.shots));
  if (!shooters.length) return null;
  const ranges = [`Under ${bands[0]}`, ...bands.slice(1).map((limit, index) => `${bands[index]} to ${limit}`), `Over ${bands.at(-1)}`];
  const total = (tallies) => Object.fromEntries(["shots", "hits", "damage"].map((name) => [name, sum(tallies.map((tally) => tally[name]))]));
  const cell = ({ shots, hits, damage }) => shots > 0 && el("div.cell", { style: { background: `rgba(63, 217, 164, ${0.04 + (0.4 * hits) / shots})` } },
    el("b", {}, percent(hits / shots)), ` of ${shots}`, el("small", {}, `${Math.round(damage)} damage`));
  const render = (index) => {
    const { name, weapons } = shooters[index];
    const hasBands = banded.has(name);
    const rows = (hasBands ? Object.entries(banded.get(name)) : Object.entries(weapons).map(([weapon, tally]) => [weapon, [tally]]))
      .map(([weapon, tallies]) => ({ weapon, tallies, all: total(tallies) })).filter(({ all }) => all.shots).sort((a, b) => b.all.damage - a.all.damage);
    return [shooters.length === 1 && el("h4", {}, who(name, colorOf(name))), table(
      ["Weapon", "All shots", ...(hasBands ? ranges : [])],
      rows.map(({ weapon, tallies, all }) => [who(weapon, weaponColor(weapon)), cell(all), ...(hasBands ? tallies.slice(0, ranges.length).map(cell) : [])]),
    )];
  };
  return card("Accuracy and damage", "The share of shots that hit, by weapon and by the target's distance in game units. Shots with no target in view count only under all shots.",
    tabs(shooters.map(({ name }) => who(name, colorOf(name))), render));
}

function itemCard(round, colorOf) {
  const rows = round.items.map(([item, takers]) => [spaced(item), Object.entries(takers).map(([name, count]) => ({ name, count, color: colorOf(name) }))]);
  const note = round.from_server ? "Who took each item, and how often." : "The pickups that the server sent to the recorded player, which leaves out far parts of the map.";
  return rows.length > 0 && card("Item control", note, key(round.players.map(({ name }) => ({ name, color: colorOf(name) }))), stacks(rows));
}

function mindReport({ charts, trees }, round) {
  const titles = unique(charts.map((chart) => chart.title));
  return [
    titles.map((title) => seriesCard(title, charts.filter((chart) => chart.title === title), round)),
    Object.keys(trees).length > 0 && card("Learned trees", "As they stood at the end. Each branch has its value, and the weight of the evidence behind it.",
      el("div.panels.trees", {}, Object.entries(trees).map(([title, rows]) => el("div", {}, el("h4", {}, title), treeView(rows))))),
  ];
}

function seriesCard(title, charts, round) {
  const namesOf = (chart) => unique(chart.samples.flatMap(([, values]) => Object.keys(values)));
  const entries = unique(charts.flatMap(namesOf)).map((name, index) => ({ name, color: paletteColor(index) }));
  const size = [{ height: 220 }, { width: 535, height: 210 }][charts.length - 1] ?? { width: 350, height: 180 };
  const panel = (chart) => {
    const names = namesOf(chart);
    const lines = entries.filter(({ name }) => names.includes(name)).map((entry) => ({
      ...entry, points: chart.samples.filter(([, values]) => Object.hasOwn(values, entry.name)).map(([ms, values]) => [ms - round.start_ms, values[entry.name]]),
    }));
    return lines.length > 0 && el("div", {}, chart.panel && el("h4", {}, chart.panel), lineChart(lines, round.length_ms, size));
  };
  return entries.length > 0 && card(title, `${charts.length > 1 ? "Each panel has its own scale. " : ""}Point at a name to pick out its line.`, key(entries), el("div.panels", {}, charts.map(panel)));
}

function treeView(rows) {
  const top = Math.max(...rows.map((row) => Math.abs(row.value))) || 1;
  return el("div.tree", {}, ["", "", "value", "weight"].map((heading) => el("small.soft", {}, heading)), rows.map(({ depth, label, value, weight }) => [
    el("span.twig", { title: label }, Array.from({ length: Math.min(depth, 16) }, () => el("i")), el(depth ? "span" : "b", {}, label)),
    meter(Math.abs(value) / top, value < 0 ? "#ff6b6b" : depth ? "#4fd1e8" : "#ffc94d"),
    el("span", {}, figure(value)),
    el("span.soft", {}, figure(weight)),
  ]));
}
