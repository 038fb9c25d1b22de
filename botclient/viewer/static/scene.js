// Draws one frame of the game on the map.
"use strict";

const DEATH_SHOWN_MS = 4000;
const BELIEF_FADES_MS = 20000;
const MISSILE_TAIL_S = 0.06;
const MAX_ZOOM = 12;
const BURST = { share: 0.2, radius: 10, growth: 110 }; // the ring in the first share of the time that a death is shown
const ALPHAS = { heat: 0.36, heatMap: 0.7, trail: 0.45, coveredItem: 0.45, oldestBelief: 0.4, newestBelief: 1.1 };

// In game units.
const LONGEST_STRIDE = 400; // a longer move between frames is a teleport or a new life
const HEAD_ROOM = 40; // above a player's middle
const JUMP_HEIGHT = 56;
const SIGHT_DRAWN = 900;
const ROOM_AROUND_THINGS = 300; // while there is no floor plan

// In pixels.
const CLICK_RADIUS = 18;
const POWERUP_RADIUS = 15;
const MAP_MARGIN = 26;
const ROOM_BELOW_MAP = 24;
const LEAST_BELIEF_GAP = 24; // a belief nearer to the truth is not drawn
const SMALL_ITEMS_SCALE = 0.12; // for each game unit; a smaller map leaves them out
const LABEL = { halfCharWidth: 3.3, height: 13, crowdedOffset: 1.6 };
const LABEL_OFFSETS_DOWN = { player: -22, belief: -19, goal: 28, mark: 9, leastMarkRadius: 6 };
const OBJECTIVE_RADII = { place: 14, carried: 4 };
const SCALE_BAR = { longest: 130, margin: 16, textHeight: 27 };

const playerColor = (player) => TEAM_COLORS[player.team] ?? paletteColor(player.id);
const playerIn = (frame, id) => frame.players.find((player) => player.id === id);
const distance = (from, to) => Math.hypot(...from.map((part, axis) => to[axis] - part));

/** The shortest turn from one direction to another, from -180 to 180. */
function turnDeg(fromDeg, toDeg) {
  const anticlockwise = (((toDeg - fromDeg) % 360) + 360) % 360;
  return anticlockwise < 180 ? anticlockwise : anticlockwise - 360;
}

/** Return a frame with its players and missiles moved `share` of the way to the next. */
function between(frame, next, share) {
  if (!next || next.map !== frame.map || share <= 0) return frame;
  const moved = (thing, later) => {
    const then = later.find((other) => other.id === thing.id);
    if (!thing.at || !then?.at || distance(thing.at, then.at) > LONGEST_STRIDE) return thing;
    const at = thing.at.map((part, axis) => part + (then.at[axis] - part) * share);
    return { ...thing, at, yaw: thing.yaw + turnDeg(thing.yaw, then.yaw) * share };
  };
  return {
    ...frame,
    players: frame.players.map((player) => moved(player, next.players)),
    missiles: frame.missiles.map((missile) => moved(missile, next.missiles)),
  };
}

/** The part of the map that holds a frame's items and players. */
function boundsAround(frame) {
  const places = [...frame.mind.items, ...frame.players].map((thing) => thing.at).filter(Boolean);
  if (!places.length) places.push([0, 0]);
  const xs = places.map(([x]) => x);
  const ys = places.map(([, y]) => y);
  const west = Math.min(...xs) - ROOM_AROUND_THINGS;
  const east = Math.max(...xs) + ROOM_AROUND_THINGS;
  const south = Math.min(...ys) - ROOM_AROUND_THINGS;
  const north = Math.max(...ys) + ROOM_AROUND_THINGS;
  return { west, north, width: east - west, height: north - south };
}

/** The map's canvas, with the user's zoom, shift and choice of layers. */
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
    this.zoom = clamp(before * factor, 1, MAX_ZOOM);
    const middle = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    this.shift = this.shift.map((part, axis) => part + (pixel[axis] - middle[axis] - part) * (1 - this.zoom / before));
  }

  playerAt(pixel) {
    return this.targets?.find(({ at }) => distance(at, pixel) < CLICK_RADIUS)?.id;
  }

  /** `past` holds the frames just before, for the trails. */
  draw(frame, past, plan, chosenId) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const chosen = playerIn(frame, chosenId);
    const me = playerIn(frame, frame.me);
    const mind = chosenId === frame.me && me ? frame.mind : null;
    this.pen = new Pen(this.canvas, width, height);
    this.project(plan ?? boundsAround(frame), chosen);
    Object.assign(this, { frame, plan, labels: [], targets: [] });
    if (plan) this.drawGround(plan, chosen, mind);
    if (mind && me.at && this.layers.Sight) this.drawSight(me, mind.sight);
    if (this.layers.Items) this.drawItems(frame.mind.items);
    this.drawTrails(past);
    if (mind?.goal && me.at && this.layers.Path) this.drawGoal(me, mind);
    if (mind && this.layers.Beliefs) this.drawBeliefs(mind.beliefs);
    this.drawDeaths();
    this.drawShots();
    this.drawObjectives();
    this.drawFlags();
    for (const player of frame.players) {
      if (player.at) this.drawPlayer(player, player === chosen, mind);
    }
    if (mind && this.layers.Marks) this.drawMarks(mind.marks);
    this.drawLabels();
    this.drawScale(height);
  }

  /** Settle where each place of the map is drawn. */
  project(bounds, chosen) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const projection = new Projection(bounds, width, height - ROOM_BELOW_MAP, MAP_MARGIN);
    this.projection = projection;
    projection.scale *= this.zoom;
    if (this.follows && chosen?.at) {
      this.shift = projection.pixel(chosen.at).map((part, axis) => projection.middle[axis] - part);
    }
    projection.middle = projection.middle.map((part, axis) => part + this.shift[axis]);
    this.pixel = (at) => projection.pixel(at);
  }

  drawGround(plan, chosen, mind) {
    if (chosen?.at) {
      const [, , z] = chosen.at;
      const hasChangedFloor = Math.abs(z + HEAD_ROOM - this.ceiling) >= JUMP_HEIGHT;
      if (hasChangedFloor) this.ceiling = Math.round(z + HEAD_ROOM);
    }
    const ceilings = { own: this.ceiling, top: Infinity, bottom: -Infinity };
    plan.cutAt(ceilings[this.floors]);
    const context = this.pen.context;
    plan.draw(context, this.projection);
    context.globalCompositeOperation = "source-atop";
    if (this.layers.Heat) drawHeat(context, this.projection, this.frame.mind.heat, ALPHAS.heat);
    if (this.layers.Beliefs) {
      for (const [, spots] of mind?.heat_maps ?? []) drawHeatMap(context, this.projection, spots, ALPHAS.heatMap);
    }
    context.globalCompositeOperation = "source-over";
    for (const leap of plan.leaps) this.pen.leap(this.pixel(leap.from), this.pixel(leap.to), LEAP_COLORS[leap.kind]);
  }

  drawSight(me, outline) {
    const at = this.pixel(me.at);
    const color = playerColor(me);
    const glow = this.pen.context.createRadialGradient(...at, 0, ...at, SIGHT_DRAWN * this.projection.scale);
    glow.addColorStop(0, `${color}70`);
    glow.addColorStop(1, `${color}08`);
    this.pen.path([at, ...outline.map(([x, y]) => this.pixel([me.at[0] + x, me.at[1] + y]))], { fill: glow });
  }

  drawItems(items) {
    const isSmall = (item) => !isMajor(item) && item.kind !== "weapon";
    const small = this.projection.scale > SMALL_ITEMS_SCALE ? items.filter(isSmall) : [];
    const large = items.filter((item) => !isSmall(item));
    for (const item of [...small, ...large]) {
      if (item.kind === "objective") continue;
      const alpha = this.plan?.covers(item.at) ? ALPHAS.coveredItem : 1;
      this.pen.item(this.pixel(item.at), item, alpha);
    }
  }

  drawTrails(past) {
    for (const player of this.frame.players) {
      let head = player.at;
      for (let age = 1; head && age <= past.length; age++) {
        const earlier = past.at(-age);
        const tail = playerIn(earlier, player.id)?.at;
        if (!tail || earlier.map !== this.frame.map || distance(head, tail) > LONGEST_STRIDE) break;
        const alpha = ALPHAS.trail * (1 - age / (past.length + 1));
        this.pen.path([head, tail].map(this.pixel), { stroke: playerColor(player), width: 2.5, alpha });
        head = tail;
      }
    }
  }

  drawGoal(me, { goal, path = [] }) {
    const at = this.pixel(goal.at);
    const color = playerColor(me);
    if (path.length) this.pen.route([me.at, ...path].map(this.pixel).reverse(), color);
    this.pen.goal(at, color);
    this.label(at, goal.name ? `goal: ${goal.name}` : "goal", LABEL_OFFSETS_DOWN.goal, { color, weight: 500 });
  }

  drawBeliefs(beliefs) {
    for (const belief of beliefs) {
      const player = playerIn(this.frame, belief.id);
      if (player && this.isWorthDrawing(belief, player)) this.drawBelief(belief, player);
    }
  }

  /** Where the truth is drawn too, only a mistake about an enemy is of interest. */
  isWorthDrawing(belief, player) {
    if (!player.at) return true;
    return belief.enemy && distance(player.at, belief.at) * this.projection.scale >= LEAST_BELIEF_GAP;
  }

  drawBelief(belief, player) {
    const at = this.pixel(belief.at);
    const color = playerColor(player);
    const alpha = clamp(ALPHAS.newestBelief - belief.age_ms / BELIEF_FADES_MS, ALPHAS.oldestBelief, 1);
    if (player.at) {
      this.pen.path([at, this.pixel(player.at)], { stroke: color, width: 1, dash: [2, 5], alpha: alpha / 2 });
    }
    this.pen.belief(at, color, alpha);
    const text = belief.age_ms < JUST_NOW_MS ? player.name : `${player.name}, ${ago(belief.age_ms)}`;
    this.label(at, text, LABEL_OFFSETS_DOWN.belief, { color, alpha, weight: 500 });
    this.targets.push({ id: player.id, at });
  }

  drawMarks(marks) {
    for (const mark of marks) {
      const at = this.pixel(mark.points.at(-1));
      const color = CSS.supports("color", mark.color) ? mark.color : MARK_COLOR;
      const radius = mark.radius * this.projection.scale;
      if (mark.points.length > 1) this.pen.path(mark.points.map(this.pixel), { stroke: color });
      else if (radius) this.pen.circle(at, radius, { stroke: color, width: 1.2, alpha: 0.8 });
      else this.pen.mark(at, color);
      const offset = Math.max(LABEL_OFFSETS_DOWN.leastMarkRadius, radius) + LABEL_OFFSETS_DOWN.mark;
      if (mark.label) this.label(at, mark.label, offset, { color, size: 10, weight: 500 });
    }
  }

  drawDeaths() {
    const { frame, pen } = this;
    for (const line of frame.feed) {
      const age = (frame.clock_ms - line.clock_ms) / DEATH_SHOWN_MS;
      if (!line.at || age >= 1) continue;
      const [victimId] = line.victim;
      const victim = playerIn(frame, victimId);
      if (!victim) continue;
      const at = this.pixel(line.at);
      const color = playerColor(victim);
      pen.cross(at, color, 1 - age * age);
      if (age < BURST.share) {
        const radius = BURST.radius + BURST.growth * Math.max(0, age);
        pen.circle(at, radius, { stroke: color, width: 2, alpha: 1 - age / BURST.share });
      }
    }
  }

  drawShots() {
    for (const { at, beam, weapon } of this.frame.players) {
      if (!beam) continue;
      const style = { stroke: weaponColor(weapon), width: weapon === "machinegun" ? 1.2 : 2.2, alpha: 0.9 };
      this.pen.path([at, beam].map(this.pixel), style);
    }
    for (const { at, velocity, weapon } of this.frame.missiles) {
      const tail = at.map((part, axis) => part - MISSILE_TAIL_S * velocity[axis]);
      this.pen.missile(this.pixel(at), this.pixel(tail), weaponColor(weapon));
    }
  }

  drawFlags() {
    for (const flag of this.frame.flags) {
      const carrier = playerIn(this.frame, flag.carrier);
      this.pen.flag(this.pixel(carrier?.at ?? flag.at), TEAM_COLORS[flag.team] ?? COLORS.white);
    }
  }

  drawObjectives() {
    for (const { name, kind, team, at, active, health } of this.frame.objectives ?? []) {
      const [place, color] = [this.pixel(at), TEAM_COLORS[team] ?? COLORS.white];
      if (kind === "carry") {
        this.pen.circle(place, OBJECTIVE_RADII.carried, { fill: color, stroke: COLORS.ink });
        continue;
      }
      const alpha = active ? 1 : 0.35;
      this.pen.circle(place, OBJECTIVE_RADII.place, { fill: color, alpha: 0.25 * alpha });
      this.pen.circle(place, OBJECTIVE_RADII.place, { stroke: color, width: 3, alpha }, health);
      const state = kind === "destroy" ? ` ${Math.round(100 * health)}%` : "";
      this.label(place, name.replaceAll("_", " ") + state, LABEL_OFFSETS_DOWN.goal, { color });
    }
  }

  drawPlayer(player, chosen, mind) {
    const at = this.pixel(player.at);
    const angle = this.projection.angle(player.yaw);
    const color = playerColor(player);
    const hasSightDrawn = chosen && mind;
    if (this.layers.Sight && !hasSightDrawn) this.pen.cone(at, angle, color);
    const hasPowerup = player.powerups.some((name) => !name.endsWith("_flag"));
    if (hasPowerup) this.pen.circle(at, POWERUP_RADIUS, { stroke: COLORS.powerup, width: 3, alpha: 0.7 });
    const isUnseen = mind && !chosen && !mind.sees.includes(player.id);
    this.pen.player(at, angle, color, { chosen, hollow: isUnseen });
    const isFlagless = !this.frame.flags.length;
    const name = player.carrying && isFlagless ? `${player.name} \u00d7${player.carrying}` : player.name;
    const text = this.plan?.covers(player.at) ? `${name} (below)` : name;
    const style = { color, size: 12, weight: 700 };
    this.labels.unshift({ at, text, offset: LABEL_OFFSETS_DOWN.player, style, always: true });
    this.targets.unshift({ id: player.id, at });
  }

  label(at, text, offset, style) {
    this.labels.push({ at, text, offset, style });
  }

  /** A label that would lie on another goes to the other side; if that is taken too, only a name is drawn. */
  drawLabels() {
    const taken = [];
    for (const { at, text, offset, style, always } of this.labels) {
      const [anchorX, anchorY] = at;
      const half = LABEL.halfCharWidth * text.length;
      // It slides to stay on the canvas, but never further than keeps one end at its anchor.
      const leftmost = Math.min(half, anchorX + half);
      const rightmost = Math.max(this.canvas.clientWidth - half, anchorX - half);
      const x = clamp(anchorX, leftmost, rightmost);
      const overlaps = (box, y) => Math.abs(box.x - x) < box.half + half && Math.abs(box.y - y) < LABEL.height;
      const isFree = (y) => !taken.some((box) => overlaps(box, y));
      const freeY = [anchorY + offset, anchorY - offset].find(isFree);
      if (freeY === undefined && !always) continue;
      const y = freeY ?? anchorY + LABEL.crowdedOffset * offset;
      taken.push({ x, y, half });
      this.pen.text([x, y], text, style);
    }
  }

  drawScale(height) {
    const { longest, margin, textHeight } = SCALE_BAR;
    const units = 2 ** Math.floor(Math.log2(longest / this.projection.scale));
    const start = [margin, height - margin];
    const end = [margin + units * this.projection.scale, height - margin];
    this.pen.path([start, end], { stroke: COLORS.soft });
    this.pen.text([margin, height - textHeight], `${units} units`, { color: COLORS.soft, weight: 400, align: "left" });
  }
}
