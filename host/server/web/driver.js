// The Join button, and sending a person's controls.
/** @import { Incoming } from './types.js' */
import { listenForControls } from './input.js';
import { element, field, write } from './page.js';

const pollMs = 1000 / 60;
/** Unchanged controls are sent this often, or the server takes the player for silent. */
const heartbeatMs = 200;

export class Driver {
  seat = -1;
  #send;
  #keyName;
  #sent = '';
  #sentMs = 0;

  /** @param {string} lobby @param {(message: object) => void} send @param {AbortSignal} signal */
  constructor(lobby, send, signal) {
    this.#send = send;
    this.#keyName = `dugout-key-${lobby}`;
    element('player').addEventListener('submit', (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur(); // or Space would press it again
      if (this.seat < 0) this.#join();
      else send({ type: 'leave' });
    }, { signal });
    const report = () => {
      const input = { type: 'input', ...readControls() };
      const written = JSON.stringify(input);
      if (this.seat < 0 || document.hidden || (written === this.#sent && performance.now() - this.#sentMs < heartbeatMs)) return;
      [this.#sent, this.#sentMs] = [written, performance.now()];
      send(input);
    };
    const readControls = listenForControls(() => this.seat >= 0, report, signal);
    const timer = setInterval(report, pollMs);
    signal.addEventListener('abort', () => clearInterval(timer));
    this.#show();
  }

  #join() {
    const ticket = new URLSearchParams(location.hash.slice(1)).get('ticket') ?? '';
    this.#send({ type: 'join', name: field('name').value, rating: Number(field('rating').value), key: localStorage.getItem(this.#keyName) ?? '', ticket });
  }

  /** Takes the seat back after a lost connection. */
  resume() {
    if (this.seat >= 0) this.#join();
  }

  /** @param {Incoming} message */
  hear(message) {
    this.seat = -1;
    if (message.type === 'joined') {
      this.seat = message.seat;
      localStorage.setItem(this.#keyName, message.key);
    }
    this.#show();
  }

  #show() {
    write(element('join'), this.seat < 0 ? 'Join' : 'Leave');
    element('keys').hidden = this.seat < 0;
  }
}
