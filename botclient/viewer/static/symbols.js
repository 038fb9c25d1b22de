// The symbols on the map, in pixels. The legend is drawn with the same ones.
"use strict";

const INK = COLORS.ink;
const MARK_COLOR = "#ffe9a8";
const LEAP_COLORS = { pad: "#5fd6c4", teleporter: "#b79bff" };
const WEAPON_LETTERS = new Map(Object.entries({
  machinegun: "MG", shotgun: "SG", grenade: "GL", rocket: "RL", lightning: "LG", railgun: "RG",
  plasma: "PG", bfg: "BFG", nailgun: "NG", chaingun: "CG", mines: "PM",
}));

const SMALL_AMOUNT = 5; // of health or armour
const MAJOR_AMOUNT = 50;
const HUGE_AMOUNT = 100;
const ARMOR_COLORS = { minor: "#b9c98a", major: COLORS.armor, huge: "#ff6b6b" };
const HUGE_HEALTH_COLOR = "#6fb7ff";

const CONE = { from: 6, to: 46, halfAngle: 0.6 };
const NOSE = { base: 8, tip: 15, halfAngle: 0.7 };
const RADII = { player: 7.5, chosen: 10.5, belief: 9, goal: 14, missile: 3.5, timer: 10, leap: 5, leapDot: 1.5 };
const ITEM_SIZES = { major: 7.5, minor: 4.5, small: 2.8, ammo: 2.6 };
const ITEM_ALPHAS = { major: 1, minor: 0.75, gone: 0.18 };
const WEAPON_BOX = { width: 20, height: 14, corner: 4 };
const LEAST_TIMER_SHARE = 0.03;
const LEGEND = { width: 238, columns: 2, columnWidth: 120, rowHeight: 25, margin: 13, textOffset: 20 };

// Outlines around [0, 0], which `Pen.shape` scales.
const quarterTurned = (corners) => corners.map(([x, y]) => [-y, x]);
const PLUS_ARM = [[-0.38, -1], [0.38, -1], [0.38, -0.38]];
const HALF_PLUS = [...PLUS_ARM, ...quarterTurned(PLUS_ARM)];
const PLUS = [...HALF_PLUS, ...quarterTurned(quarterTurned(HALF_PLUS))];
const SHIELD = [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.3], [0, 1.1], [-0.9, 0.3]];
const SQUARE = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
const DIAMOND = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const SLASH = [[-1, 1], [1, -1]];
const BACKSLASH = [[-1, -1], [1, 1]];
const GOAL_TICKS = [[[11, 0], [19, 0]], [[-11, 0], [-19, 0]], [[0, 11], [0, 19]], [[0, -11], [0, -19]]];
const FLAG_POLE = [[0, 4], [0, -22]];
const FLAG_CLOTH = [[1, -22], [17, -16], [1, -10]];
const MARK_SIZE = 5;

const isGone = (item) => "back_s" in item;
const shareWaited = (item) => 1 - item.back_s / item.of_s;

/** The seconds until an item is back. A tilde marks a guess. */
const countdown = (item) => (item.timed ? `${item.back_s}` : `~${item.back_s}`);

function isMajor({ kind, amount }) {
  if (kind === "armor" || kind === "health") return amount >= MAJOR_AMOUNT;
  return kind === "powerup" || kind === "holdable";
}

function armorColor(amount) {
  if (amount >= HUGE_AMOUNT) return ARMOR_COLORS.huge;
  return amount >= MAJOR_AMOUNT ? ARMOR_COLORS.major : ARMOR_COLORS.minor;
}

function itemColor({ kind, name, amount }) {
  if (kind === "weapon" || kind === "ammo") return weaponColor(name.replace("_ammo", ""));
  if (kind === "armor") return armorColor(amount);
  if (kind === "health") return amount >= HUGE_AMOUNT ? HUGE_HEALTH_COLOR : COLORS.health;
  return COLORS.powerup;
}

function itemSize(item) {
  if (isMajor(item)) return ITEM_SIZES.major;
  return item.amount > SMALL_AMOUNT ? ITEM_SIZES.minor : ITEM_SIZES.small;
}

function itemAlpha(item) {
  if (isGone(item)) return ITEM_ALPHAS.gone;
  return isMajor(item) ? ITEM_ALPHAS.major : ITEM_ALPHAS.minor;
}

function weaponLetters(name) {
  const initials = name.split("_").map((word) => word[0]);
  return WEAPON_LETTERS.get(name) ?? initials.join("").toUpperCase();
}

/** Draws symbols on one canvas. */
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
    const { context } = this;
    context.globalAlpha = alpha;
    context.lineWidth = width;
    context.setLineDash(dash);
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      context.strokeStyle = stroke;
      context.stroke();
    }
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

  /** Draw a share of a circle, clockwise from its top. */
  circle([x, y], radius, style, share = 1) {
    const top = -Math.PI / 2;
    this.context.beginPath();
    this.context.arc(x, y, radius, top, top + 2 * Math.PI * share);
    this.paint(style);
  }

  text([x, y], text, { color = COLORS.text, size = 11, weight = 600, align = "center", alpha = 1, halo = true } = {}) {
    const { context } = this;
    context.font = `${weight} ${size}px Inter, system-ui, sans-serif`;
    context.textAlign = align;
    context.textBaseline = "middle";
    context.globalAlpha = alpha;
    context.fillStyle = color;
    context.strokeStyle = `${INK}d0`;
    context.lineWidth = 3;
    context.setLineDash([]);
    if (halo) context.strokeText(text, x, y);
    context.fillText(text, x, y);
    context.globalAlpha = 1;
  }

  cone([x, y], angle, color) {
    const glow = this.context.createRadialGradient(x, y, CONE.from, x, y, CONE.to);
    glow.addColorStop(0, color);
    glow.addColorStop(1, `${color}00`);
    this.context.beginPath();
    this.context.moveTo(x, y);
    this.context.arc(x, y, CONE.to, angle - CONE.halfAngle, angle + CONE.halfAngle);
    this.paint({ fill: glow, alpha: 0.6 });
  }

  player(at, angle, color, { chosen, hollow } = {}) {
    const spoke = (turn, length) => [at[0] + length * Math.cos(angle + turn), at[1] + length * Math.sin(angle + turn)];
    const nose = [spoke(-NOSE.halfAngle, NOSE.base), spoke(0, NOSE.tip), spoke(NOSE.halfAngle, NOSE.base)];
    this.path(nose, { fill: color, stroke: INK, width: 1 });
    this.circle(at, RADII.player, hollow ? { fill: INK, stroke: color, width: 2.5 } : { fill: color, stroke: INK });
    if (chosen) this.circle(at, RADII.chosen, { stroke: COLORS.white, width: 2 });
  }

  belief(at, color, alpha = 1) {
    this.circle(at, RADII.belief, { fill: `${INK}90`, stroke: color, dash: [3, 4], width: 1.8, alpha });
    this.text(at, "?", { color, alpha, halo: false });
  }

  cross(at, color, alpha = 1) {
    for (const line of [BACKSLASH, SLASH]) this.shape(at, MARK_SIZE, line, { stroke: color, width: 2.5, alpha });
  }

  goal(at, color) {
    const style = { stroke: color, width: 2 };
    this.circle(at, RADII.goal, style);
    for (const tick of GOAL_TICKS) this.shape(at, 1, tick, style);
  }

  route(points, color) {
    this.path(points, { stroke: INK, width: 4.5, alpha: 0.4 });
    this.path(points, { stroke: color, width: 2.2, dash: [7, 6] });
  }

  missile(at, tail, color) {
    this.path([tail, at], { stroke: color, width: 3, alpha: 0.55 });
    this.circle(at, RADII.missile, { fill: COLORS.white, stroke: color, width: 2 });
  }

  flag(at, color) {
    this.shape(at, 1, FLAG_POLE, { stroke: COLORS.white, width: 2 });
    this.shape(at, 1, FLAG_CLOTH, { fill: color, stroke: INK, width: 1 });
  }

  leap(from, to, color) {
    this.path([from, to], { stroke: color, width: 1.2, dash: [1, 5], alpha: 0.6 });
    this.circle(from, RADII.leap, { stroke: color, alpha: 0.8 });
    this.circle(from, RADII.leapDot, { fill: color });
  }

  mark(at, color) {
    this.shape(at, MARK_SIZE, DIAMOND, { fill: color, stroke: INK, width: 1 });
  }

  item(at, item, alpha = 1) {
    const isWeapon = item.kind === "weapon";
    const style = { fill: itemColor(item), stroke: INK, width: 1, alpha: alpha * itemAlpha(item) };
    if (isGone(item) && (isMajor(item) || isWeapon)) this.timer(at, item, alpha);
    else if (isWeapon) this.weapon(at, item, alpha);
    else if (item.kind === "health") this.shape(at, itemSize(item), PLUS, style);
    else if (item.kind === "armor") this.shape(at, itemSize(item), SHIELD, style);
    else if (item.kind === "ammo") this.shape(at, ITEM_SIZES.ammo, SQUARE, style);
    else this.circle(at, itemSize(item), { ...style, stroke: COLORS.white });
  }

  timer(at, item, alpha) {
    const color = itemColor(item);
    this.circle(at, RADII.timer, { fill: INK, alpha: 0.75 * alpha });
    this.circle(at, RADII.timer, { stroke: color, width: 2, alpha }, clamp(shareWaited(item), LEAST_TIMER_SHARE, 1));
    this.text(at, countdown(item), { color, size: 9, alpha, halo: false });
  }

  weapon([x, y], item, alpha) {
    const color = itemColor(item);
    const { width, height, corner } = WEAPON_BOX;
    this.context.beginPath();
    this.context.roundRect(x - width / 2, y - height / 2, width, height, corner);
    this.paint({ fill: INK, stroke: color, width: 1, alpha: 0.85 * alpha });
    this.text([x, y], weaponLetters(item.name), { color, size: 9, alpha, halo: false });
  }

  /** A sample of the floors' colours, for the legend. */
  floorRamp([x, y]) {
    const [width, height] = [6, 12];
    const left = x - (width * FLOOR_RAMP.length) / 2;
    FLOOR_RAMP.forEach((color, step) => {
      this.context.fillStyle = `rgb(${color})`;
      this.context.fillRect(left + width * step, y - height / 2, width, height);
    });
  }

  /** A sample of the stripes under a floor overhead, for the legend. */
  stripes([x, y]) {
    const apart = 7;
    for (const shift of [-apart, 0, apart]) this.shape([x + shift, y], MARK_SIZE, SLASH, { stroke: "#6f819c" });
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
    ["believed here", (at) => pen.belief(at, theirs)],
    ["death", (at) => pen.cross(at, theirs)],
    ["missile", (at) => pen.missile(...span(at).reverse(), weaponColor("rocket"))],
    ["brain's mark", (at) => pen.mark(at, MARK_COLOR)],
    ["weapon", (at) => pen.item(at, { kind: "weapon", name: "rocket" })],
    ["back in 12 s", (at) => pen.item(at, { kind: "armor", amount: 50, back_s: 12, of_s: 40, timed: true })],
    ["health", (at) => pen.item(at, { kind: "health", amount: 50 })],
    ["armour", (at) => pen.item(at, { kind: "armor", amount: 50 })],
    ["power-up", (at) => pen.item(at, { kind: "powerup" })],
    ["hotspot", (at) => drawHeat(pen.context, { pixel: () => at, scale: 0 }, [[0, 0, 0, HEAT.fullWeight]], 1)],
    ["brain's heat", (at) => drawHeatMap(pen.context, { pixel: () => at, scale: 0 }, [[0, 0, 0, 1]], 1)],
    ["jump pad", (at) => pen.leap(...span(at), LEAP_COLORS.pad)],
    ["teleporter", (at) => pen.leap(...span(at), LEAP_COLORS.teleporter)],
    ["low to high", (at) => pen.floorRamp(at)],
    ["floor overhead", (at) => pen.stripes(at)],
  ];
  const { width, columns, columnWidth, rowHeight, margin, textOffset } = LEGEND;
  const pen = new Pen(canvas, width, rowHeight * Math.ceil(entries.length / columns));
  entries.forEach(([label, draw], index) => {
    const x = margin + columnWidth * (index % columns);
    const y = margin + rowHeight * Math.floor(index / columns);
    draw([x, y]);
    pen.text([x + textOffset, y], label, { color: COLORS.soft, weight: 400, align: "left", halo: false });
  });
}
