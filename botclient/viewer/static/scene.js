// Draws one frame of the game on the map.
"use strict";

const DEATH_SHOWN_MS = 4000;
const LONGEST_STRIDE = 400; // a longer move between frames is a teleport or a new life
const HEAD_ROOM = 40; // above a player's middle

const playerColor = (player) => TEAM_COLORS[player.team] ?? paletteColor(player.id);
const distance = (from, to) => Math.hypot(...from.map((part, axis) => to[axis] - part));

/** Return a frame with its players and missiles moved `share` of the way to the next. */
function between(frame, next, share) {
  if (!next || next.map !== frame.map || share <= 0) return frame;
  const moved = (things, later) => things.map((thing) => {
    const then = later.find((other) => other.id === thing.id);
    if (!thing.at || !then?.at || distance(thing.at, then.at) > LONGEST_STRIDE) return thing;
    const turn = ((((then.yaw - thing.yaw) % 360) + 540) % 360) - 180;
    return { ...thing, at: thing.at.map((part, axis) => part + (then.at[axis] - part) * share), yaw: thing.yaw + turn * share };
  });
  return { ...frame, players: moved(frame.players, next.players), missiles: moved(frame.missiles, next.missiles) };
}

class Scene {
  constructor(canvas) {
    this.canvas = canvas;
    this.layers = { Sight: true, Path: true, Beliefs: true, Marks: true, Items: true, Heat: true };
    this.floors = "own";
    this.follows = false;
    this.ceiling = Infinity;
    this.fit();
  }

  fit() {
    this.zoom = 1;
    this.shift = [0, 0];
  }

  zoomAt(pixel, factor) {
    const before = this.zoom;
    this.zoom = clamp(before * factor, 1, 12);
    const middle = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    this.shift = this.shift.map((part, axis) => part + (pixel[axis] - middle[axis] - part) * (1 - this.zoom / before));
  }

  playerAt(pixel) {
    return this.targets?.find(({ at }) => distance(at, pixel) < 18)?.id;
  }

  /** `past` holds the frames just before, for the trails. */
  draw(frame, past, plan, chosenId) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const chosen = frame.players.find((player) => player.id === chosenId);
    const me = frame.players.find((player) => player.id === frame.me);
    const mind = chosenId === frame.me && me ? frame.mind : null;
    this.pen = new Pen(this.canvas, width, height);
    this.aim(frame, plan, chosen, width, height);
    Object.assign(this, { frame, plan, labels: [], targets: [] });
    if (plan) this.drawGround(plan, chosen);
    if (mind && me.at && this.layers.Sight) this.drawSight(me, mind.sight);
    if (this.layers.Items) this.drawItems(frame.mind.items);
    this.drawTrails(past);
    if (mind?.goal && me.at && this.layers.Path) this.drawGoal(me, mind);
    if (mind && this.layers.Beliefs) this.drawBeliefs(mind.beliefs);
    this.drawAction();
    for (const player of frame.players) if (player.at) this.drawPlayer(player, player === chosen, mind);
    if (mind && this.layers.Marks) this.drawMarks(mind.marks);
    this.drawLabels();
    this.drawScale(height);
  }

  aim(frame, plan, chosen, width, height) {
    const places = [...frame.mind.items, ...frame.players].map((thing) => thing.at).filter(Boolean);
    const [xs, ys] = [0, 1].map((axis) => places.map((at) => at[axis]).concat(places.length ? [] : [0]));
    const [west, north] = [Math.min(...xs) - 300, Math.max(...ys) + 300];
    const bounds = plan ?? { west, north, width: Math.max(...xs) + 300 - west, height: north - Math.min(...ys) + 300 };
    const lens = (this.lens = new Lens(bounds, width, height - 24, 26));
    lens.scale *= this.zoom;
    if (this.follows && chosen?.at) this.shift = lens.pixel(chosen.at).map((part, axis) => lens.middle[axis] - part);
    lens.middle = lens.middle.map((part, axis) => part + this.shift[axis]);
    this.pixel = (at) => lens.pixel(at);
  }

  drawGround(plan, chosen) {
    // The cut moves only for a change of floor, not for each jump.
    if (chosen?.at && !(Math.abs(chosen.at[2] + HEAD_ROOM - this.ceiling) < 56)) this.ceiling = Math.round(chosen.at[2] + HEAD_ROOM);
    plan.cutAt({ own: this.ceiling, top: Infinity, bottom: -Infinity }[this.floors]);
    const context = this.pen.context;
    plan.draw(context, this.lens);
    context.globalCompositeOperation = "source-atop";
    if (this.layers.Heat) drawHeat(context, this.lens, this.frame.mind.heat, 0.36);
    context.globalCompositeOperation = "source-over";
    for (const leap of plan.leaps) this.pen.leap(this.pixel(leap.from), this.pixel(leap.to), LEAP_COLORS[leap.kind]);
  }

  drawSight(me, outline) {
    const [at, color] = [this.pixel(me.at), playerColor(me)];
    const glow = this.pen.context.createRadialGradient(...at, 0, ...at, 900 * this.lens.scale);
    glow.addColorStop(0, `${color}70`);
    glow.addColorStop(1, `${color}08`);
    this.pen.path([at, ...outline.map(([x, y]) => this.pixel([me.at[0] + x, me.at[1] + y]))], { fill: glow });
  }

  drawItems(items) {
    const isSmall = (item) => !isMajor(item) && item.kind !== "weapon";
    const ordered = [...(this.lens.scale > 0.12 ? items.filter(isSmall) : []), ...items.filter((item) => !isSmall(item))];
    for (const item of ordered) {
      if (item.kind !== "objective") this.pen.item(this.pixel(item.at), item, this.plan?.covers(item.at) ? 0.45 : 1);
    }
  }

  drawTrails(past) {
    for (const player of this.frame.players) {
      let head = player.at;
      for (let age = 1; head && age <= past.length; age++) {
        const earlier = past.at(-age);
        const tail = earlier.players.find((other) => other.id === player.id)?.at;
        if (!tail || earlier.map !== this.frame.map || distance(head, tail) > LONGEST_STRIDE) break;
        this.pen.path([head, tail].map(this.pixel), { stroke: playerColor(player), width: 2.5, alpha: 0.45 * (1 - age / (past.length + 1)) });
        head = tail;
      }
    }
  }

  drawGoal(me, { goal, path = [] }) {
    if (path.length) this.pen.route([me.at, ...path].map(this.pixel).reverse(), playerColor(me));
    this.pen.goal(this.pixel(goal.at), playerColor(me));
    this.label(this.pixel(goal.at), goal.name ? `goal: ${goal.name}` : "goal", 28, { color: playerColor(me), weight: 500 });
  }

  drawBeliefs(beliefs) {
    for (const belief of beliefs) {
      const player = this.frame.players.find((each) => each.id === belief.id);
      if (!player || (player.at && (!belief.enemy || distance(player.at, belief.at) * this.lens.scale < 24))) continue;
      const [at, color, alpha] = [this.pixel(belief.at), playerColor(player), clamp(1.1 - belief.age_ms / 20000, 0.4, 1)];
      if (player.at) this.pen.path([at, this.pixel(player.at)], { stroke: color, width: 1, dash: [2, 5], alpha: 0.5 * alpha });
      this.pen.ghost(at, color, alpha);
      this.label(at, belief.age_ms < 500 ? player.name : `${player.name}, ${ago(belief.age_ms)}`, -19, { color, alpha, weight: 500 });
      this.targets.push({ id: player.id, at });
    }
  }

  drawMarks(marks) {
    for (const { points, radius, label, color: wanted } of marks) {
      const [at, color] = [this.pixel(points.at(-1)), CSS.supports("color", wanted) ? wanted : MARK_COLOR];
      if (points.length > 1) this.pen.path(points.map(this.pixel), { stroke: color });
      else if (radius) this.pen.circle(at, radius * this.lens.scale, { stroke: color, width: 1.2, alpha: 0.8 });
      else this.pen.mark(at, color);
      if (label) this.label(at, label, Math.max(6, radius * this.lens.scale) + 9, { color, size: 10, weight: 500 });
    }
  }

  drawAction() {
    const { frame, pen } = this;
    for (const line of frame.feed) {
      const age = (frame.clock_ms - line.clock_ms) / DEATH_SHOWN_MS;
      const victim = line.at && age < 1 && frame.players.find((player) => player.id === line.victim[0]);
      if (!victim) continue;
      pen.cross(this.pixel(line.at), playerColor(victim), 1 - age * age);
      if (age < 0.2) pen.circle(this.pixel(line.at), 10 + 110 * Math.max(0, age), { stroke: playerColor(victim), width: 2, alpha: 1 - 5 * age });
    }
    for (const { at, beam, weapon } of frame.players) {
      if (beam) pen.path([at, beam].map(this.pixel), { stroke: weaponColor(weapon), width: weapon === "machinegun" ? 1.2 : 2.2, alpha: 0.9 });
    }
    for (const { at, velocity, weapon } of frame.missiles) {
      pen.missile(this.pixel(at), this.pixel(at.map((part, axis) => part - 0.06 * velocity[axis])), weaponColor(weapon));
    }
    for (const flag of frame.flags) {
      const carrier = frame.players.find((player) => player.id === flag.carrier);
      pen.flag(this.pixel(carrier?.at ?? flag.at), TEAM_COLORS[flag.team]);
    }
  }

  drawPlayer(player, chosen, mind) {
    const [at, angle, color] = [this.pixel(player.at), this.lens.angle(player.yaw), playerColor(player)];
    if (this.layers.Sight && !(chosen && mind)) this.pen.cone(at, angle, color);
    if (player.powerups.some((name) => !name.endsWith("_flag"))) this.pen.circle(at, 15, { stroke: "#e08bff", width: 3, alpha: 0.7 });
    this.pen.player(at, angle, color, { chosen, hollow: mind && !chosen && !mind.sees.includes(player.id) });
    const isBelow = this.plan?.covers(player.at);
    this.labels.unshift({ at, text: isBelow ? `${player.name} (below)` : player.name, offset: -22, style: { color, size: 12, weight: 700 }, always: true });
    this.targets.unshift({ id: player.id, at });
  }

  label(at, text, offset, style) {
    this.labels.push({ at, text, offset, style });
  }

  /** A label that would lie on another goes to the other side; if that is taken too, only a name is drawn. */
  drawLabels() {
    const taken = [];
    for (const { at, text, offset, style, always } of this.labels) {
      const half = 3.3 * text.length;
      const x = clamp(at[0], Math.min(half, at[0] + half), Math.max(this.canvas.clientWidth - half, at[0] - half));
      const isFree = (y) => !taken.some((box) => Math.abs(box.x - x) < box.half + half && Math.abs(box.y - y) < 13);
      const y = [at[1] + offset, at[1] - offset].find(isFree) ?? (always ? at[1] + 1.6 * offset : null);
      if (y === null) continue;
      taken.push({ x, y, half });
      this.pen.text([x, y], text, style);
    }
  }

  drawScale(height) {
    const units = 2 ** Math.floor(Math.log2(130 / this.lens.scale));
    this.pen.path([[16, height - 16], [16 + units * this.lens.scale, height - 16]], { stroke: "#95a2b8" });
    this.pen.text([16, height - 27], `${units} units`, { color: "#95a2b8", weight: 400, align: "left" });
  }
}
