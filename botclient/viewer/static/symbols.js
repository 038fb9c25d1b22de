// The symbols on the map, in pixels. The legend is drawn with the same ones.
"use strict";

const INK = "#0b0f16";
const MARK_COLOR = "#ffe9a8";
const LEAP_COLORS = { pad: "#5fd6c4", teleporter: "#b79bff" };
const WEAPON_LETTERS = new Map(Object.entries({
  machinegun: "MG", shotgun: "SG", grenade: "GL", rocket: "RL", lightning: "LG", railgun: "RG", plasma: "PG", bfg: "BFG",
  nailgun: "NG", chaingun: "CG", mines: "PM",
}));

const isMajor = (item) => ["powerup", "holdable"].includes(item.kind) || (["armor", "health"].includes(item.kind) && item.amount >= 50);

function itemColor({ kind, name, amount }) {
  if (kind === "weapon" || kind === "ammo") return weaponColor(name.replace("_ammo", ""));
  if (kind === "armor") return amount >= 100 ? "#ff6b6b" : amount >= 50 ? "#ffd75e" : "#b9c98a";
  if (kind === "health") return amount >= 100 ? "#6fb7ff" : "#7fe08a";
  return "#e08bff";
}

class Pen {
  /** Clear a canvas, and size it to the screen's pixels. */
  constructor(canvas, width, height) {
    const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    this.context = canvas.getContext("2d");
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, width, height);
    this.context.lineJoin = this.context.lineCap = "round";
  }

  paint({ fill, stroke, width = 1.5, dash = [], alpha = 1 }) {
    const context = Object.assign(this.context, { globalAlpha: alpha, lineWidth: width });
    context.setLineDash(dash);
    if (fill) Object.assign(context, { fillStyle: fill }).fill();
    if (stroke) Object.assign(context, { strokeStyle: stroke }).stroke();
    context.globalAlpha = 1;
  }

  path(points, style) {
    this.context.beginPath();
    for (const point of points) this.context.lineTo(...point);
    if (style.fill) this.context.closePath();
    this.paint(style);
  }

  shape([x, y], size, corners, style) {
    this.path(corners.map(([right, down]) => [x + right * size, y + down * size]), style);
  }

  circle([x, y], radius, style, share = 1) {
    this.context.beginPath();
    this.context.arc(x, y, radius, -Math.PI / 2, 2 * Math.PI * (share - 0.25));
    this.paint(style);
  }

  text([x, y], text, { color = "#e6ebf3", size = 11, weight = 600, align = "center", alpha = 1, halo = true } = {}) {
    const font = `${weight} ${size}px Inter, system-ui, sans-serif`;
    const context = Object.assign(this.context, { font, textAlign: align, textBaseline: "middle", globalAlpha: alpha });
    Object.assign(context, { fillStyle: color, strokeStyle: "#0b0f16d0", lineWidth: 3 }).setLineDash([]);
    if (halo) context.strokeText(text, x, y);
    context.fillText(text, x, y);
    context.globalAlpha = 1;
  }

  cone([x, y], angle, color) {
    const glow = this.context.createRadialGradient(x, y, 6, x, y, 46);
    glow.addColorStop(0, color);
    glow.addColorStop(1, `${color}00`);
    this.context.beginPath();
    this.context.moveTo(x, y);
    this.context.arc(x, y, 46, angle - 0.6, angle + 0.6);
    this.paint({ fill: glow, alpha: 0.6 });
  }

  player(at, angle, color, { chosen, hollow } = {}) {
    const spoke = (turn, length) => [at[0] + length * Math.cos(angle + turn), at[1] + length * Math.sin(angle + turn)];
    this.path([spoke(-0.7, 8), spoke(0, 15), spoke(0.7, 8)], { fill: color, stroke: INK, width: 1 });
    this.circle(at, 7.5, hollow ? { fill: INK, stroke: color, width: 2.5 } : { fill: color, stroke: INK });
    if (chosen) this.circle(at, 10.5, { stroke: "#fff", width: 2 });
  }

  ghost(at, color, alpha = 1) {
    this.circle(at, 9, { fill: "#0b0f1690", stroke: color, dash: [3, 4], width: 1.8, alpha });
    this.text(at, "?", { color, alpha, halo: false });
  }

  cross(at, color, alpha = 1) {
    for (const side of [-1, 1]) this.shape(at, 5, [[-1, side], [1, -side]], { stroke: color, width: 2.5, alpha });
  }

  goal(at, color) {
    this.circle(at, 14, { stroke: color, width: 2 });
    for (const [x, y] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
      this.shape(at, 1, [[11 * x, 11 * y], [19 * x, 19 * y]], { stroke: color, width: 2 });
    }
  }

  route(points, color) {
    this.path(points, { stroke: INK, width: 4.5, alpha: 0.4 });
    this.path(points, { stroke: color, width: 2.2, dash: [7, 6] });
  }

  missile(at, tail, color) {
    this.path([tail, at], { stroke: color, width: 3, alpha: 0.55 });
    this.circle(at, 3.5, { fill: "#fff", stroke: color, width: 2 });
  }

  flag(at, color) {
    this.shape(at, 1, [[0, 4], [0, -22]], { stroke: "#fff", width: 2 });
    this.shape(at, 1, [[1, -22], [17, -16], [1, -10]], { fill: color, stroke: INK, width: 1 });
  }

  leap(from, to, color) {
    this.path([from, to], { stroke: color, width: 1.2, dash: [1, 5], alpha: 0.6 });
    this.circle(from, 5, { stroke: color, alpha: 0.8 });
    this.circle(from, 1.5, { fill: color });
  }

  mark(at, color) {
    this.shape(at, 5, [[0, -1], [1, 0], [0, 1], [-1, 0]], { fill: color, stroke: INK, width: 1 });
  }

  item(at, item, alpha = 1) {
    const [color, major, gone] = [itemColor(item), isMajor(item), "back_s" in item];
    if (gone && (major || item.kind === "weapon")) {
      this.circle(at, 10, { fill: INK, alpha: 0.75 * alpha });
      this.circle(at, 10, { stroke: color, width: 2, alpha }, clamp(1 - item.back_s / item.of_s, 0.03, 1));
      return this.text(at, `${item.timed ? "" : "~"}${item.back_s}`, { color, size: 9, alpha, halo: false });
    }
    const style = { fill: color, stroke: INK, width: 1, alpha: alpha * (gone ? 0.18 : major ? 1 : 0.75) };
    const size = major ? 7.5 : item.amount > 5 ? 4.5 : 2.8;
    if (item.kind === "weapon") {
      this.context.beginPath();
      this.context.roundRect(at[0] - 10, at[1] - 7, 20, 14, 4);
      this.paint({ fill: INK, stroke: color, width: 1, alpha: 0.85 * alpha });
      this.text(at, WEAPON_LETTERS.get(item.name) ?? item.name.split("_").map((word) => word[0]).join("").toUpperCase(), { color, size: 9, alpha, halo: false });
    } else if (item.kind === "health") {
      const arm = [[-0.38, -1], [0.38, -1], [0.38, -0.38]];
      const turned = (corners) => corners.map(([x, y]) => [-y, x]);
      this.shape(at, size, [arm, turned(arm), turned(turned(arm)), turned(turned(turned(arm)))].flat(), style);
    } else if (item.kind === "armor") this.shape(at, size, [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.3], [0, 1.1], [-0.9, 0.3]], style);
    else if (item.kind === "ammo") this.shape(at, 2.6, [[-1, -1], [1, -1], [1, 1], [-1, 1]], style);
    else this.circle(at, size, { ...style, stroke: "#fff" });
  }
}

function drawLegend(canvas) {
  const [ours, theirs] = PALETTE;
  const span = ([x, y]) => [[x - 6, y], [x + 12, y]];
  const entries = [
    ["chosen player", (at) => pen.player(at, 0, ours, { chosen: true })],
    ["path and goal", (at) => pen.route(span(at), ours)],
    ["in its view", (at) => pen.player(at, 0, theirs)],
    ["out of its view", (at) => pen.player(at, 0, theirs, { hollow: true })],
    ["believed here", (at) => pen.ghost(at, theirs)],
    ["death", (at) => pen.cross(at, theirs)],
    ["missile", (at) => pen.missile(...span(at).reverse(), weaponColor("rocket"))],
    ["brain's mark", (at) => pen.mark(at, MARK_COLOR)],
    ["weapon", (at) => pen.item(at, { kind: "weapon", name: "rocket" })],
    ["back in 12 s", (at) => pen.item(at, { kind: "armor", amount: 50, back_s: 12, of_s: 40, timed: true })],
    ["health", (at) => pen.item(at, { kind: "health", amount: 50 })],
    ["armour", (at) => pen.item(at, { kind: "armor", amount: 50 })],
    ["power-up", (at) => pen.item(at, { kind: "powerup" })],
    ["hotspot", (at) => drawHeat(pen.context, { pixel: () => at, scale: 0 }, [[0, 0, 0, 2]], 1)],
    ["jump pad", (at) => pen.leap(...span(at), LEAP_COLORS.pad)],
    ["teleporter", (at) => pen.leap(...span(at), LEAP_COLORS.teleporter)],
    ["low to high", ([x, y]) => FLOOR_RAMP.forEach((color, step) => {
      pen.context.fillStyle = `rgb(${color})`;
      pen.context.fillRect(x - 12 + 6 * step, y - 6, 6, 12);
    })],
    ["floor overhead", ([x, y]) => [-7, 0, 7].forEach((shift) => pen.shape([x + shift, y], 5, [[-1, 1], [1, -1]], { stroke: "#6f819c" }))],
  ];
  const pen = new Pen(canvas, 238, (25 * entries.length) / 2);
  entries.forEach(([label, draw], index) => {
    const [x, y] = [13 + 120 * (index % 2), 13 + 25 * Math.floor(index / 2)];
    draw([x, y]);
    pen.text([x + 20, y], label, { color: "#95a2b8", weight: 400, align: "left", halo: false });
  });
}
