// A replay's pause button, seek bar and speed.
import { element, field, write } from './page.js';

export class Transport {
  #dragging = false;

  /** @param {{first: number, last: number}} span ticks @param {(message: object) => void} send @param {AbortSignal} signal */
  constructor(span, send, signal) {
    const seek = field('seek');
    let paused = false;
    const setSpeed = () => {
      write(element('pause'), paused ? 'Play' : 'Pause');
      send({ type: 'speed', speed: paused ? 0 : Number(field('speed').value) });
    };
    element('transport').hidden = false;
    [seek.min, seek.max] = [String(span.first), String(span.last)];
    seek.addEventListener('input', () => send({ type: 'seek', tick: Number(seek.value) }), { signal });
    seek.addEventListener('pointerdown', () => { this.#dragging = true; }, { signal });
    addEventListener('pointerup', () => { this.#dragging = false; }, { signal });
    element('pause').addEventListener('click', () => { paused = !paused; setSpeed(); }, { signal });
    element('speed').addEventListener('change', setSpeed, { signal });
  }

  /** @param {number} tick */
  show(tick) {
    write(element('tick'), `tick ${tick}`);
    if (!this.#dragging) field('seek').value = String(tick);
  }
}
