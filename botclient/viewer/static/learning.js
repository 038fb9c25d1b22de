// The part of a round's report that draws what brains showed: their heat maps, series and trees.
"use strict";

const MAX_TREE_INDENTS = 16;
const TREE_COLORS = { root: "#ffc94d", branch: "#4fd1e8" };
const HEAT_MAP_ALPHA = 0.8;

function learningReport(round, plan, colorOf) {
  const bots = round.minds;
  if (!bots?.length) return null;
  const learners = bots.length > 1 ? "the bots" : el("bdi", {}, bots[0].player);
  const labels = bots.map(({ player }) => nameTag(player, colorOf(player)));
  const render = (index) => [heatCards(bots[index], round, plan, colorOf), brainReport(bots[index], round)];
  return [el("h2", {}, "What ", learners, " learned"), tabs(labels, render)];
}

function heatCards({ player, heat_maps: heatMaps }, round, plan, colorOf) {
  if (!plan?.runs) return null;
  const floors = new FloorPlan(plan);
  floors.cutAt(Infinity);
  const note = "Each map is brightest at its own hottest spot. The dot is the bot, and the slider picks the moment.";
  return Object.entries(heatMaps).map(([title, { mean, moments }]) => {
    const whole = el("div", {}, el("h4", {}, "Over the round"), heatMap(floors, mean).canvas);
    const moment = moments.length > 0 && momentPanel(floors, moments, round, colorOf(player));
    return card(title, note, el("div.panels", {}, whole, moment));
  });
}

function heatMap(floors, spots) {
  const map = reportMap(floors, `A heat map of ${spots.length} places`);
  map.context.globalCompositeOperation = "source-atop";
  drawHeatMap(map.context, map.projection, spots, HEAT_MAP_ALPHA);
  map.context.globalCompositeOperation = "source-over";
  return map;
}

function momentPanel(floors, moments, round, color) {
  const shown = el("div");
  const show = (index) => {
    const [ms, botAt, spots] = moments[index];
    const { canvas, context, projection } = heatMap(floors, spots);
    drawDot(context, projection.pixel(botAt), color);
    shown.replaceChildren(el("h4", {}, `At ${clock(ms - round.start_ms)}`), canvas);
  };
  const middle = Math.floor(moments.length / 2);
  show(middle);
  const range = { type: "range", min: 0, max: moments.length - 1, value: middle, "aria-label": "Moment" };
  return el("div", {}, shown, el("input.moment", { ...range, input: ({ target }) => show(target.valueAsNumber) }));
}

function brainReport({ charts, trees }, round) {
  const titles = unique(charts.map((chart) => chart.title));
  const chartsTitled = (title) => charts.filter((chart) => chart.title === title);
  return [titles.map((title) => seriesCard(title, chartsTitled(title), round)), treesCard(trees)];
}

/** In pixels, so that one, two or three panels fill a row. */
function panelSize(count) {
  if (count === 1) return { height: 220 };
  if (count === 2) return { width: 535, height: 210 };
  return { width: 350, height: 180 };
}

function seriesCard(title, charts, round) {
  const namesIn = (chart) => chart.samples.flatMap(([, values]) => Object.keys(values));
  const entries = unique(charts.flatMap(namesIn)).map((name, index) => ({ name, color: paletteColor(index) }));
  if (!entries.length) return null;
  const pointsOf = (chart, name) => chart.samples
    .filter(([, values]) => Object.hasOwn(values, name))
    .map(([ms, values]) => [ms - round.start_ms, values[name]]);
  const panel = (chart) => {
    const lines = entries
      .map((entry) => ({ ...entry, points: pointsOf(chart, entry.name) }))
      .filter((line) => line.points.length);
    if (!lines.length) return null;
    const heading = chart.panel && el("h4", {}, chart.panel);
    return el("div", {}, heading, lineChart(lines, round.length_ms, panelSize(charts.length)));
  };
  const scales = charts.length > 1 ? "Each panel has its own scale. " : "";
  const note = `${scales}Point at a name to pick out its line.`;
  return card(title, note, chartKey(entries), el("div.panels", {}, charts.map(panel)));
}

function treesCard(trees) {
  const panels = Object.entries(trees).map(([title, rows]) => el("div", {}, el("h4", {}, title), treeView(rows)));
  if (!panels.length) return null;
  const note = "As they stood at the end. Each branch has its value, and the weight of the evidence behind it.";
  return card("Learned trees", note, el("div.panels.trees", {}, panels));
}

function branchColor({ depth, value }) {
  if (value < 0) return COLORS.bad;
  return depth === 0 ? TREE_COLORS.root : TREE_COLORS.branch;
}

function treeView(rows) {
  const largest = Math.max(...rows.map((row) => Math.abs(row.value))) || 1;
  const headings = ["", "", "value", "weight"].map((heading) => el("small.soft", {}, heading));
  const cells = (row) => {
    const indents = Array.from({ length: Math.min(row.depth, MAX_TREE_INDENTS) }, () => el("i"));
    const label = el(row.depth === 0 ? "b" : "span", {}, row.label);
    return [
      el("span.twig", { title: row.label }, indents, label),
      meter(Math.abs(row.value) / largest, branchColor(row)),
      el("span", {}, figure(row.value)),
      el("span.soft", {}, figure(row.weight)),
    ];
  };
  return el("div.tree", {}, headings, rows.map(cells));
}
