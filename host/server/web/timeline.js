// Plays frames back evenly, a little behind their arrival.
/** @import { Frame } from './types.js' */

/** @typedef {{frame: Frame, next: Frame, share: number}} Moment share runs from 0 at frame to 1 at next */

const keptFrames = 32;
const longestGapMs = 250;

export class Timeline {
  /** Each with the time at which it would have come, had they come evenly. @type {{frame: Frame, ms: number}[]} */
  #entries = [];
  #gapMs = 1000 / 30;
  #arrivedMs = 0;

  /** @param {Frame} frame @param {number} nowMs */
  add(frame, nowMs) {
    const last = this.#entries.at(-1);
    if (last?.frame.tick === frame.tick) return;
    const gapMs = nowMs - this.#arrivedMs;
    this.#arrivedMs = nowMs;
    if (!last || frame.tick < last.frame.tick || gapMs > longestGapMs) { // a seek or a pause
      this.#entries = [{ frame, ms: nowMs }];
      return;
    }
    this.#gapMs += (gapMs - this.#gapMs) / 10;
    const first = this.#entries[0];
    const spanTicks = last.frame.tick - first.frame.tick;
    const expectedMs = spanTicks > 0 ? last.ms + (frame.tick - last.frame.tick) * (last.ms - first.ms) / spanTicks : nowMs;
    const ms = Math.abs(nowMs - expectedMs) > longestGapMs / 2 ? nowMs : expectedMs + (nowMs - expectedMs) / 6;
    this.#entries.push({ frame, ms: Math.max(ms, last.ms + 1) });
    if (this.#entries.length > keptFrames) this.#entries.shift();
  }

  /** @param {number} nowMs @returns {?Moment} */
  at(nowMs) {
    if (this.#entries.length === 0) return null;
    const ms = nowMs - 2 * this.#gapMs;
    const index = Math.max(this.#entries.findLastIndex((entry) => entry.ms <= ms), 0);
    const from = this.#entries[index];
    const to = this.#entries[index + 1] ?? from;
    return { frame: from.frame, next: to.frame, share: to === from ? 0 : Math.max((ms - from.ms) / (to.ms - from.ms), 0) };
  }
}
