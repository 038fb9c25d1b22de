// Where frames come from. Each source gives `moment(now)`: the frame to draw, and those just before it.
"use strict";

const TRAIL_MS = 1500;
const KEPT_CHUNKS = 24;
const CONTENTS_POLL_MS = 500;
const SHORTEST_GAP_MS = 20; // between frames, as far as motion is smoothed
const LONGEST_GAP_MS = 250;
const FRAMES_BY_KEY = { ArrowLeft: -50, ArrowRight: 50, ",": -1, ".": 1 };
const KEPT_LIVE_MS = 10000; // to step back through while paused
const RETRY_MS = 3000;

/** Resolve to the JSON at a path, or to null if the server has gone. */
async function load(path) {
  try {
    const response = await fetch(path);
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

function onPlaybackKeys(pause, skip) {
  addEventListener("keydown", (event) => {
    const frames = FRAMES_BY_KEY[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select")) return;
    if (frames) skip(frames);
    else if (event.key === " " && !event.target.matches("button, summary")) pause();
    else return;
    event.preventDefault();
  });
}

class LiveSource {
  constructor() {
    this.isLive = true;
    this.frames = [];
    this.status = "Waiting";
    this.held = null; // while paused: the frames until then, and which is shown
    this.choose(null);
    byId("hold").hidden = false;
    byId("hold").onclick = () => this.hold();
    onPlaybackKeys(() => this.hold(), (frames) => this.skip(frames));
  }

  hold() {
    this.held = this.held || !this.frames.length ? null : { frames: this.frames, index: this.frames.length - 1 };
    byId("hold").setAttribute("aria-pressed", this.held !== null);
  }

  skip(frames) {
    if (this.held) this.held.index = clamp(this.held.index + frames, 0, this.held.frames.length - 1);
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
    this.gapMs = clamp(now - (this.arrivedMs ?? now), SHORTEST_GAP_MS, LONGEST_GAP_MS);
    this.arrivedMs = now;
    this.status = "Live";
    const isRecent = (old) => old.time_ms < frame.time_ms && frame.time_ms - old.time_ms <= KEPT_LIVE_MS;
    this.frames = [...this.frames.filter(isRecent), frame];
  }

  hasPlan() {
    return true; // a live frame names a plan only once it is ready
  }

  moment(now) {
    const frames = this.held ? this.held.frames.slice(0, this.held.index + 1) : this.frames;
    const latest = frames.at(-1);
    if (!latest) return null;
    const shareBack = this.held ? 0 : clamp(1 - (now - this.arrivedMs) / this.gapMs, 0, 1);
    return {
      frame: between(latest, frames.at(-2), shareBack),
      past: frames.slice(0, -1).filter((old) => latest.time_ms - old.time_ms <= TRAIL_MS),
      key: `${latest.time_ms} ${latest.me} ${shareBack}`,
    };
  }
}

class ReplaySource {
  constructor(contents) {
    this.isLive = false;
    this.status = `Replay of ${contents.name}`;
    this.chunks = new Map();
    this.chunkFrames = contents.reel_frames;
    this.position = 0; // in frames
    this.speed = 1;
    this.play(true);
    this.takeContents(contents);
    byId("playback").hidden = false;
    byId("play").onclick = () => this.play(!this.playing);
    byId("seek").oninput = ({ target }) => (this.position = Number(target.value));
    byId("speed").onchange = ({ target }) => (this.speed = Number(target.value));
    onPlaybackKeys(() => this.play(!this.playing), (frames) => this.skip(frames));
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
    const marker = ({ frame, kind }) => {
      const share = Math.min(frame, this.last) / (this.last || 1);
      return el(`i.${kind}`, { style: { left: `${100 * share}%` } });
    };
    byId("markers").replaceChildren(...contents.markers.map(marker));
    if (!contents.ready) setTimeout(() => this.reloadContents(), CONTENTS_POLL_MS);
  }

  async reloadContents() {
    const contents = await load("contents");
    if (contents) this.takeContents(contents);
  }

  play(playing) {
    if (playing && this.contents?.ready && this.position >= this.last) this.position = 0;
    this.playing = playing;
    byId("play").textContent = playing ? "Pause" : "Play";
  }

  skip(frames) {
    this.position = clamp(Math.round(this.position) + frames, 0, this.last);
  }

  /** Return a frame if its chunk is here, and otherwise send for that. */
  frameAt(index) {
    if (index < 0 || index >= this.contents.frames) return undefined;
    const number = Math.floor(index / this.chunkFrames);
    if (!this.chunks.has(number)) this.loadChunk(number);
    return this.chunks.get(number)[index % this.chunkFrames];
  }

  async loadChunk(number) {
    if (this.chunks.size >= KEPT_CHUNKS) {
      const [oldest] = this.chunks.keys();
      this.chunks.delete(oldest);
    }
    this.chunks.set(number, []); // so that it is asked for only once
    const chunk = await load(`reel/${number}`);
    if (chunk) {
      this.status = `Replay of ${this.contents.name}`;
      this.chunks.set(number, chunk);
    } else {
      this.status = "Connection lost";
      setTimeout(() => this.chunks.delete(number), RETRY_MS);
    }
  }

  moment(now) {
    const { frame_ms: frameMs, ready } = this.contents;
    const elapsedMs = Math.min(LONGEST_GAP_MS, now - (this.drawnMs ?? now));
    this.drawnMs = now;
    if (this.playing && this.frameAt(Math.floor(this.position))) {
      this.position = Math.min(this.last, this.position + (this.speed * elapsedMs) / frameMs);
      if (ready && this.position >= this.last) this.play(false);
    }
    const index = Math.floor(this.position);
    byId("seek").value = index;
    update(byId("position"), clock(index * frameMs));
    this.frameAt(index + this.chunkFrames); // sends for the next chunk ahead of need
    const frame = this.frameAt(index);
    if (!frame) return null;
    const count = TRAIL_MS / frameMs;
    const past = Array.from({ length: count }, (_, step) => this.frameAt(index - count + step)).filter(Boolean);
    const moved = between(frame, this.frameAt(index + 1), this.position - index);
    return { frame: moved, past, key: `${this.position} ${past.length}` };
  }
}
