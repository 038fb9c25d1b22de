// Where frames come from. Each source gives `moment(now)`: the frame to draw, and those just before it.
"use strict";

const TRAIL_MS = 1500;
const KEPT_REELS = 24;
const RETRY_MS = 3000;

/** Resolve to the JSON at a path, or to null if the server has gone. */
const load = (path) => fetch(path).then((response) => (response.ok ? response.json() : null)).catch(() => null);

class LiveSource {
  constructor() {
    this.isLive = true;
    this.frames = [];
    this.status = "Waiting";
    this.choose(null);
  }

  choose(playerId) {
    this.stream?.close();
    if (this.status === "Ended") return;
    this.stream = new EventSource(`live?player=${playerId ?? ""}`);
    this.stream.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.stream.onerror = () => (this.status = "Connection lost");
    this.stream.addEventListener("waiting", () => (this.status = "Waiting"));
    this.stream.addEventListener("over", () => {
      this.status = "Ended";
      this.stream.close();
    });
  }

  receive(frame) {
    const now = performance.now();
    this.gapMs = clamp(now - (this.arrivedMs ?? now), 20, 250);
    this.arrivedMs = now;
    this.status = "Live";
    const isRecent = (old) => old.time_ms < frame.time_ms && frame.time_ms - old.time_ms <= TRAIL_MS;
    this.frames = [...this.frames.filter(isRecent), frame];
  }

  hasPlan() {
    return true; // a live frame names a plan only once it is ready
  }

  moment(now) {
    const [latest, before] = [this.frames.at(-1), this.frames.at(-2)];
    if (!latest) return null;
    const back = clamp(1 - (now - this.arrivedMs) / this.gapMs, 0, 1);
    return { frame: between(latest, before, back), past: this.frames.slice(0, -1), key: `${latest.time_ms} ${latest.me} ${back}` };
  }
}

class ReplaySource {
  constructor(contents) {
    this.isLive = false;
    this.status = `Replay of ${contents.name}`;
    this.reels = new Map();
    this.position = 0; // in frames
    this.speed = 1;
    this.play(true);
    this.takeContents(contents);
    byId("transport").hidden = false;
    byId("play").onclick = () => this.play(!this.playing);
    byId("seek").oninput = ({ target }) => (this.position = Number(target.value));
    byId("speed").onchange = ({ target }) => (this.speed = Number(target.value));
    addEventListener("keydown", (event) => this.press(event));
  }

  choose() {}

  hasPlan(name) {
    return this.contents.plans.includes(name);
  }

  takeContents(contents) {
    this.contents = contents;
    this.last = Math.max(0, contents.frames - 1);
    byId("seek").max = this.last;
    byId("length").textContent = clock(this.last * contents.frame_ms) + (contents.ready ? "" : " and reading on");
    const marker = ({ frame, kind }) => el(`i.${kind}`, { style: { left: `${(100 * Math.min(frame, this.last)) / (this.last || 1)}%` } });
    byId("markers").replaceChildren(...contents.markers.map(marker));
    if (!contents.ready) setTimeout(() => load("contents").then((next) => next && this.takeContents(next)), 500);
  }

  play(playing) {
    if (playing && this.contents?.ready && this.position >= this.last) this.position = 0;
    this.playing = playing;
    byId("play").textContent = playing ? "Pause" : "Play";
  }

  press(event) {
    const frames = { ArrowLeft: -50, ArrowRight: 50, ",": -1, ".": 1 }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select")) return;
    if (frames) this.position = clamp(Math.round(this.position) + frames, 0, this.last);
    else if (event.key === " " && !event.target.matches("button, summary")) this.play(!this.playing);
    else return;
    event.preventDefault();
  }

  /** Return a frame if its reel is here, and otherwise send for that. */
  frameAt(index) {
    if (index < 0 || index >= this.contents.frames) return undefined;
    const number = Math.floor(index / this.contents.reel_frames);
    if (!this.reels.has(number)) {
      if (this.reels.size >= KEPT_REELS) this.reels.delete(this.reels.keys().next().value);
      this.reels.set(number, []);
      load(`reel/${number}`).then((reel) => {
        this.status = reel ? `Replay of ${this.contents.name}` : "Connection lost";
        if (reel) this.reels.set(number, reel);
        else setTimeout(() => this.reels.delete(number), RETRY_MS);
      });
    }
    return this.reels.get(number)[index % this.contents.reel_frames];
  }

  moment(now) {
    const { frame_ms: frameMs, reel_frames: reelFrames, ready } = this.contents;
    const elapsedMs = Math.min(250, now - (this.drawnMs ?? now));
    this.drawnMs = now;
    if (this.playing && this.frameAt(Math.floor(this.position))) {
      this.position = Math.min(this.last, this.position + (this.speed * elapsedMs) / frameMs);
      if (ready && this.position >= this.last) this.play(false);
    }
    const index = Math.floor(this.position);
    byId("seek").value = index;
    update(byId("position"), clock(index * frameMs));
    this.frameAt(index + reelFrames);
    const frame = this.frameAt(index);
    if (!frame) return null;
    const count = TRAIL_MS / frameMs;
    const past = Array.from({ length: count }, (_, step) => this.frameAt(index - count + step)).filter(Boolean);
    return { frame: between(frame, this.frameAt(index + 1), this.position - index), past, key: `${this.position} ${past.length}` };
  }
}
