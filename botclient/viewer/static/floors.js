// Paints a floor plan: lighter is higher, ledges cast shadows, and floors overhead can be cut away.
"use strict";

const NO_FLOOR = -32768;
const FLOOR_RAMP = [[30, 41, 62], [50, 70, 98], [82, 106, 130], [128, 146, 158]];
const WATER = [24, 84, 128];
const RUN_FIELDS = 5;
const PIXEL_BYTES = 4; // red, green, blue and opacity
const OPAQUE = 255;

// Lengths are in game units, and glints in levels of colour.
const STOREY = 64; // floors closer than this above one another are one floor
const STAIR_HEIGHT = 6;
const LEDGE_HEIGHT = 24;
const GLINTS = { stair: 9, ledge: 48, stripe: 24 };
const SHADOW = { length: 20, leastCells: 2, darkest: 0.55, fading: 0.35 };
const STRIPES = { across: 110, leastCellsApart: 4 }; // on a floor that has another above it

const TURNING_GAIN = 1.25;
const LEAST_SCALE = 1e-4;
const HEAT = { color: "255, 96, 48", radius: 130, leastPixels: 14, fullWeight: 2, fullSpots: 12 };
const SHADING = { color: "90, 255, 200", radius: 125, leastPixels: 10, contrast: 0.6 }; // of a brain's heat maps

function unpackRuns(numbers) {
  const runs = [];
  for (let at = 0; at < numbers.length; at += RUN_FIELDS) {
    const [row, column, length, height, wet] = numbers.slice(at, at + RUN_FIELDS);
    runs.push({ row, column, length, height, wet });
  }
  return runs;
}

/** The colour that lies a share of the way up FLOOR_RAMP. */
function rampColor(share) {
  const place = share * (FLOOR_RAMP.length - 1);
  const [from, to = from] = FLOOR_RAMP.slice(Math.floor(place));
  return from.map((part, index) => part + (to[index] - part) * (place % 1));
}

function edgeGlint(drop) {
  if (drop > LEDGE_HEIGHT) return GLINTS.ledge;
  return drop > STAIR_HEIGHT ? GLINTS.stair : 0;
}

class FloorPlan {
  constructor(plan) {
    Object.assign(this, plan);
    this.runs = unpackRuns(plan.runs); // the lowest first
    this.width = plan.columns * plan.cell;
    this.height = plan.rows * plan.cell;
    this.canvas = el("canvas", { width: plan.columns, height: plan.rows });
    this.shown = new Int16Array(plan.columns * plan.rows);
    this.ceiling = null;
    this.rankHeights();
  }

  /** Shade half by height and half by rank, so that one far platform does not flatten all other floors. */
  rankHeights() {
    const areas = new Map();
    for (const { height, length } of this.runs) areas.set(height, (areas.get(height) ?? 0) + length);
    const total = sum([...areas.values()]);
    const bottom = this.runs[0].height - STOREY / 2;
    const top = this.runs.at(-1).height + STOREY / 2;
    this.colors = new Map();
    let below = 0;
    for (const [height, area] of areas) {
      const byRank = (below + area / 2) / total;
      const byHeight = (height - bottom) / (top - bottom);
      this.colors.set(height, rampColor((byRank + byHeight) / 2));
      below += area;
    }
  }

  /** Show, in each place, the highest floor under `ceiling`, or else the lowest above it. */
  cutAt(ceiling) {
    if (ceiling === this.ceiling) return;
    this.ceiling = ceiling;
    const { columns, rows, runs } = this;
    const shown = this.shown.fill(NO_FLOOR);
    const wet = new Uint8Array(shown.length);
    const roofed = new Uint8Array(shown.length);
    const pixels = new ImageData(columns, rows);
    for (const run of runs) {
      const { height } = run;
      const color = run.wet ? WATER : this.colors.get(height);
      const first = run.row * columns + run.column;
      for (let cell = first; cell < first + run.length; cell++) {
        const rise = height - shown[cell];
        const isSameFloor = !roofed[cell] && rise < STOREY / 2;
        if (shown[cell] === NO_FLOOR || height <= ceiling || isSameFloor) {
          shown[cell] = height;
          wet[cell] = run.wet;
          pixels.data.set(color, PIXEL_BYTES * cell);
        } else if (rise >= STOREY) {
          roofed[cell] = 1;
        }
      }
    }
    this.light(pixels.data, roofed, wet);
    this.canvas.getContext("2d").putImageData(pixels, 0, 0);
  }

  light(data, roofed, wet) {
    const { columns, rows, shown } = this;
    const stripeCells = Math.max(STRIPES.leastCellsApart, Math.round(Math.max(columns, rows) / STRIPES.across));
    for (let y = 0, cell = 0; y < rows; y++) {
      for (let x = 0; x < columns; x++, cell++) {
        if (shown[cell] === NO_FLOOR) continue;
        const lowestBeside = this.lowestBeside(x, y);
        const isInWater = wet[cell] && lowestBeside !== NO_FLOOR;
        let glint = isInWater ? 0 : edgeGlint(shown[cell] - lowestBeside);
        if (roofed[cell] && (x + y) % stripeCells === 0) glint += GLINTS.stripe;
        const shade = this.shadeAt(x, y);
        const red = PIXEL_BYTES * cell;
        const opacity = red + PIXEL_BYTES - 1;
        for (let at = red; at < opacity; at++) data[at] = data[at] * shade + glint;
        data[opacity] = OPAQUE;
      }
    }
  }

  heightAt(x, y) {
    if (x < 0 || y < 0 || x >= this.columns || y >= this.rows) return NO_FLOOR;
    return this.shown[y * this.columns + x];
  }

  lowestBeside(x, y) {
    return Math.min(this.heightAt(x - 1, y), this.heightAt(x + 1, y), this.heightAt(x, y - 1), this.heightAt(x, y + 1));
  }

  /** The share of the light that reaches a cell. It comes from the north-west, so a ledge there casts a shadow. */
  shadeAt(x, y) {
    const reach = Math.max(SHADOW.leastCells, Math.round(SHADOW.length / this.cell));
    const height = this.heightAt(x, y);
    for (let step = 1; step <= reach; step++) {
      const rise = this.heightAt(x - step, y - step) - height;
      if (rise > LEDGE_HEIGHT) return SHADOW.darkest + (SHADOW.fading * step) / reach;
    }
    return 1;
  }

  /** Tell whether the floor that is shown lies over a place. */
  covers([x, y, z]) {
    const column = Math.floor((x - this.west) / this.cell);
    const row = Math.floor((this.north - y) / this.cell);
    const height = this.heightAt(column, row);
    return height !== NO_FLOOR && height > z + STOREY / 2;
  }

  draw(context, projection) {
    context.save();
    context.imageSmoothingQuality = "high";
    context.translate(...projection.pixel([this.west, this.north]));
    if (projection.turned) context.rotate(Math.PI / 2);
    context.drawImage(this.canvas, 0, 0, this.width * projection.scale, this.height * projection.scale);
    context.restore();
  }
}

/** From the map to a canvas. A tall map is turned a quarter if that makes it much larger. */
class Projection {
  constructor(bounds, width, height, margin) {
    const room = { width: width - 2 * margin, height: height - 2 * margin };
    const fit = (across, down) => Math.max(LEAST_SCALE, Math.min(room.width / across, room.height / down));
    const upright = fit(bounds.width, bounds.height);
    const sideways = fit(bounds.height, bounds.width);
    this.turned = sideways > TURNING_GAIN * upright;
    this.scale = this.turned ? sideways : upright;
    this.centre = [bounds.west + bounds.width / 2, bounds.north - bounds.height / 2];
    this.middle = [width / 2, height / 2];
  }

  pixel([x, y]) {
    const east = (x - this.centre[0]) * this.scale;
    const south = (this.centre[1] - y) * this.scale;
    const [right, down] = this.turned ? [-south, east] : [east, south];
    return [this.middle[0] + right, this.middle[1] + down];
  }

  /** The canvas's angle for a direction on the map, in radians. */
  angle(yawDeg) {
    const clockwiseDeg = this.turned ? 90 - yawDeg : -yawDeg;
    return (clockwiseDeg * Math.PI) / 180;
  }
}

/** Add a soft glow for each of [x, y, z, weight], at most as opaque as `mostAlpha`. */
function drawHeat(context, projection, spots, mostAlpha) {
  const weightOf = ([, , , weight]) => Math.max(0, weight);
  const hottest = Math.max(HEAT.fullWeight, ...spots.map(weightOf));
  const heatOf = (spot) => Math.sqrt(weightOf(spot) / hottest);
  // More spots are each fainter, so that they do not paint the whole map.
  const alpha = mostAlpha * Math.min(1, HEAT.fullSpots / sum(spots.map(heatOf)));
  for (const spot of spots) drawGlow(context, projection, spot, HEAT, alpha * heatOf(spot));
}

/** Draw a brain's heat map of [x, y, z, weight], with its hottest spot as opaque as `mostAlpha`. */
function drawHeatMap(context, projection, spots, mostAlpha) {
  const weightOf = ([, , , weight]) => Math.max(0, weight);
  const hottest = Math.max(Number.MIN_VALUE, ...spots.map(weightOf));
  for (const spot of spots) {
    drawGlow(context, projection, spot, SHADING, mostAlpha * (weightOf(spot) / hottest) ** SHADING.contrast);
  }
}

function drawGlow(context, projection, spot, style, alpha) {
  const radius = Math.max(style.leastPixels, style.radius * projection.scale);
  const [x, y] = projection.pixel(spot);
  const glow = context.createRadialGradient(x, y, 0, x, y, radius);
  glow.addColorStop(0, `rgba(${style.color}, ${alpha})`);
  glow.addColorStop(1, `rgba(${style.color}, 0)`);
  context.fillStyle = glow;
  context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
}
