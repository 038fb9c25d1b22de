// Paints a floor plan: lighter is higher, ledges cast shadows, and floors overhead can be cut away.
"use strict";

const NO_FLOOR = -32768;
const STOREY = 64; // floors closer than this above one another are one floor
const FLOOR_RAMP = [[30, 41, 62], [50, 70, 98], [82, 106, 130], [128, 146, 158]];
const WATER = [24, 84, 128];

class FloorPlan {
  constructor(plan) {
    Object.assign(this, plan);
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
    for (let at = 0; at < this.runs.length; at += 5) {
      areas.set(this.runs[at + 3], (areas.get(this.runs[at + 3]) ?? 0) + this.runs[at + 2]);
    }
    const total = [...areas.values()].reduce((sum, area) => sum + area, 0);
    [this.lowest, this.highest] = [this.runs[3], this.runs.at(-2)];
    this.colors = new Map();
    let below = 0;
    for (const [height, area] of areas) {
      const share = ((below + area / 2) / total + (height - this.lowest + 32) / (this.highest - this.lowest + 64)) / 2;
      const place = share * (FLOOR_RAMP.length - 1);
      const [from, to] = FLOOR_RAMP.slice(Math.floor(place));
      this.colors.set(height, from.map((part, index) => part + ((to ?? from)[index] - part) * (place % 1)));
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
    for (let at = 0; at < runs.length; at += 5) {
      const height = runs[at + 3];
      for (let cell = runs[at] * columns + runs[at + 1], end = cell + runs[at + 2]; cell < end; cell++) {
        if (shown[cell] === NO_FLOOR || height <= ceiling || (!roofed[cell] && height - shown[cell] < STOREY / 2)) {
          shown[cell] = height;
          wet[cell] = runs[at + 4];
          pixels.data.set(wet[cell] ? WATER : this.colors.get(height), 4 * cell);
        } else if (height - shown[cell] >= STOREY) roofed[cell] = 1;
      }
    }
    this.light(pixels.data, roofed, wet);
    this.canvas.getContext("2d").putImageData(pixels, 0, 0);
  }

  light(data, roofed, wet) {
    const { columns, rows, shown } = this;
    const heightOf = (x, y) => (x < 0 || y < 0 || x >= columns || y >= rows ? NO_FLOOR : shown[y * columns + x]);
    const shadowCells = Math.max(2, Math.round(20 / this.cell));
    const stripe = Math.max(4, Math.round(Math.max(columns, rows) / 110));
    for (let y = 0, cell = 0; y < rows; y++) {
      for (let x = 0; x < columns; x++, cell++) {
        const height = shown[cell];
        if (height === NO_FLOOR) continue;
        const lowestBeside = Math.min(heightOf(x - 1, y), heightOf(x + 1, y), heightOf(x, y - 1), heightOf(x, y + 1));
        let shade = 1;
        for (let step = shadowCells; step > 0; step--) {
          if (heightOf(x - step, y - step) - height > 24) shade = 0.55 + (0.35 * step) / shadowCells;
        }
        const drop = wet[cell] && lowestBeside !== NO_FLOOR ? 0 : height - lowestBeside;
        const glint = (drop > 24 ? 48 : drop > 6 ? 9 : 0) + (roofed[cell] && (x + y) % stripe === 0 ? 24 : 0);
        for (let part = 0; part < 3; part++) data[4 * cell + part] = data[4 * cell + part] * shade + glint;
        data[4 * cell + 3] = 255;
      }
    }
  }

  /** Tell whether the floor that is shown lies over a place. */
  covers([x, y, z]) {
    const [column, row] = [Math.floor((x - this.west) / this.cell), Math.floor((this.north - y) / this.cell)];
    return column >= 0 && column < this.columns && this.shown[row * this.columns + column] > z + 32;
  }

  draw(pen, lens) {
    pen.save();
    pen.imageSmoothingQuality = "high";
    pen.translate(...lens.pixel([this.west, this.north]));
    if (lens.turned) pen.rotate(Math.PI / 2);
    pen.drawImage(this.canvas, 0, 0, this.width * lens.scale, this.height * lens.scale);
    pen.restore();
  }
}

/** From the map to a canvas. A tall map is turned a quarter if that makes it much larger. */
class Lens {
  constructor(bounds, width, height, margin) {
    const fit = (across, down) => Math.max(1e-4, Math.min((width - 2 * margin) / across, (height - 2 * margin) / down));
    const [upright, sideways] = [fit(bounds.width, bounds.height), fit(bounds.height, bounds.width)];
    this.turned = sideways > 1.25 * upright;
    this.scale = this.turned ? sideways : upright;
    this.centre = [bounds.west + bounds.width / 2, bounds.north - bounds.height / 2];
    this.middle = [width / 2, height / 2];
  }

  pixel([x, y]) {
    const [east, south] = [(x - this.centre[0]) * this.scale, (this.centre[1] - y) * this.scale];
    return this.turned ? [this.middle[0] - south, this.middle[1] + east] : [this.middle[0] + east, this.middle[1] + south];
  }

  angle(yawDeg) {
    return ((this.turned ? 90 - yawDeg : -yawDeg) * Math.PI) / 180;
  }
}

/** Add a soft glow for each of [x, y, z, weight]. */
function drawHeat(pen, lens, spots, most) {
  const hottest = Math.max(2, ...spots.map((spot) => spot[3]));
  const total = spots.reduce((sum, spot) => sum + Math.sqrt(Math.max(0, spot[3]) / hottest), 0);
  const strength = Math.min(most, (12 * most) / total); // so that many spots do not paint the whole map
  for (const spot of spots) {
    const [x, y] = lens.pixel(spot);
    const radius = Math.max(14, 130 * lens.scale);
    const glow = pen.createRadialGradient(x, y, 0, x, y, radius);
    glow.addColorStop(0, `rgba(255, 96, 48, ${strength * Math.sqrt(Math.max(0, spot[3]) / hottest)})`);
    glow.addColorStop(1, "rgba(255, 96, 48, 0)");
    pen.fillStyle = glow;
    pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  }
}
