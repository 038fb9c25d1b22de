// The report's maps of where players killed and died. A death's `role` is "killer" or "victim".
"use strict";

const DEATH_MAP = { width: 540, margin: 16, flattest: 0.45, tallest: 0.95, pixelRatio: 2, heatAlpha: 0.5 };
const CROSS_RADIUS = 3.5;
const DOT_LENGTH = 0.01; // a dot is a very short line with round ends

const placeOf = (death, role) => death[`${role}_at`];

function placesCard(round, plan, colorOf) {
  if (!plan?.runs || !round.deaths?.some((death) => death.victim_at)) return null;
  const floors = new FloorPlan(plan);
  floors.cutAt(Infinity);
  const names = round.players.map((player) => player.name);
  const panel = (title, role, name) => {
    let deaths = round.deaths.filter((death) => death[role] !== null);
    if (name !== null) deaths = deaths.filter((death) => death[role] === name);
    const placed = deaths.filter((death) => placeOf(death, role));
    const count = placed.length < deaths.length ? `${placed.length} of ${deaths.length} known` : deaths.length;
    return el("div", {}, el("h4", {}, `${title} (${count})`), deathMap(floors, placed, role, colorOf));
  };
  const render = (index) => {
    const name = index === 0 ? null : names[index - 1];
    const panels = [panel("Where killers stood", "killer", name), panel("Where players died", "victim", name)];
    return el("div.panels", {}, panels);
  };
  const labels = ["Everyone", ...names.map((name) => nameTag(name, colorOf(name)))];
  const origin = plan.from_footsteps ? ", and drawn from where players walked" : "";
  const note = `Lighter floors are higher${origin}. A line leads from a killer to its victim.`;
  return card("Kill and death maps", note, tabs(labels, render));
}

/** Return a canvas with the floors on it, and what is needed to draw more. */
function reportMap(floors, label) {
  const { width, margin, flattest, tallest, pixelRatio } = DEATH_MAP;
  const shape = Math.min(floors.width, floors.height) / Math.max(floors.width, floors.height);
  const height = Math.round(width * clamp(shape, flattest, tallest));
  const canvas = el("canvas", {
    width: pixelRatio * width,
    height: pixelRatio * height,
    role: "img",
    "aria-label": label,
  });
  const context = canvas.getContext("2d");
  const projection = new Projection(floors, width, height, margin);
  context.scale(pixelRatio, pixelRatio);
  floors.draw(context, projection);
  return { canvas, context, projection };
}

function deathMap(floors, deaths, role, colorOf) {
  const { canvas, context, projection } = reportMap(floors, `A map with ${deaths.length} places`);
  const spots = deaths.map((death) => [...placeOf(death, role), HEAT.fullWeight]);
  context.globalCompositeOperation = "source-atop";
  drawHeat(context, projection, spots, DEATH_MAP.heatAlpha);
  context.globalCompositeOperation = "source-over";

  for (const death of deaths) {
    const color = colorOf(death[role]);
    const at = projection.pixel(placeOf(death, role));
    if (role === "victim") {
      drawCross(context, at, color);
      continue;
    }
    if (death.victim_at) drawLine(context, at, projection.pixel(death.victim_at), { color: `${color}80`, width: 1 });
    drawDot(context, at, color);
  }
  return canvas;
}

function drawLine(context, from, to, { color, width }) {
  context.strokeStyle = color;
  context.lineWidth = width;
  context.lineCap = "round";
  context.beginPath();
  context.moveTo(...from);
  context.lineTo(...to);
  context.stroke();
}

function drawDot(context, [x, y], color) {
  const outline = { color: COLORS.ink, width: 9 };
  for (const style of [outline, { color, width: 7 }]) drawLine(context, [x, y], [x + DOT_LENGTH, y], style);
}

function drawCross(context, [x, y], color) {
  const [left, right] = [x - CROSS_RADIUS, x + CROSS_RADIUS];
  const [top, bottom] = [y - CROSS_RADIUS, y + CROSS_RADIUS];
  const outline = { color: COLORS.ink, width: 4 };
  for (const style of [outline, { color, width: 2 }]) {
    drawLine(context, [left, bottom], [right, top], style);
    drawLine(context, [left, top], [right, bottom], style);
  }
}
