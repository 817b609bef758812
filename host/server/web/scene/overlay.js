// What is drawn flat over the scene: drivers' names, and RLBot bots' debug rendering.
/** @import { Drawing } from '../types.js' */
/** @import { Camera, Vector3 } from '../vendor/three.module.js' */
import { place } from './space.js';

export class Overlay {
  #pen;
  #camera;

  /** @param {HTMLCanvasElement} canvas @param {Camera} camera */
  constructor(canvas, camera) {
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.#camera = camera;
  }

  /** @param {number} width @param {number} height both in CSS pixels */
  clear(width, height) {
    Object.assign(this.#pen.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    this.#pen.scale(devicePixelRatio, devicePixelRatio);
  }

  /** @param {Vector3} point @returns {?[number, number]} null behind the camera */
  #project(point) {
    const { x, y, z } = point.clone().project(this.#camera);
    return Math.abs(z) < 1 ? this.#onScreen([(1 + x) / 2, (1 - y) / 2]) : null;
  }

  /** @param {[number, number]} shares of the view @returns {[number, number]} */
  #onScreen([x, y]) {
    return [x * this.#pen.canvas.width / devicePixelRatio, y * this.#pen.canvas.height / devicePixelRatio];
  }

  /** @param {string} name @param {Vector3} above @param {string} colour */
  label(name, above, colour) {
    const at = this.#project(above);
    if (!at) return;
    Object.assign(this.#pen, { font: '600 12px system-ui, sans-serif', textAlign: 'center', textBaseline: 'bottom', fillStyle: colour, strokeStyle: '#06101fcc', lineWidth: 3, lineJoin: 'round' });
    this.#pen.strokeText(name, at[0], at[1] - 8, 160);
    this.#pen.fillText(name, at[0], at[1] - 8, 160);
  }

  /** @param {Drawing} drawing */
  draw({ kind, colour, points, screen, size, text }) {
    const pen = this.#pen;
    const spots = points?.map((point) => this.#project(place(point))) ?? [this.#onScreen(screen)];
    Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: 2, textAlign: 'left', textBaseline: 'top', font: `${13 * (size[0] || 1)}px monospace` });
    if (kind === 'line') {
      pen.beginPath();
      spots.forEach((at, i) => at && pen[spots[i - 1] ? 'lineTo' : 'moveTo'](...at));
      pen.stroke();
    } else if (spots[0] && kind === 'rect') {
      pen.fillRect(...spots[0], ...this.#onScreen(size));
    } else if (spots[0]) {
      const [x, y] = spots[0];
      text?.split('\n').forEach((line, i) => pen.fillText(line, x, y + 15 * (size[0] || 1) * i));
    }
  }
}
