// The keyboard and the gamepad, as controls.
/** @import { Controls } from './types.js' */

const deadZone = 0.12;
/** Buttons of the standard gamepad layout. */
const button = { a: 0, b: 1, x: 2, leftBumper: 4, rightBumper: 5, leftTrigger: 6, rightTrigger: 7, firstArrow: 12 };

/**
 * @param {() => boolean} driving @param {() => void} changed called for each key, so that no tap is missed
 * @param {AbortSignal} signal @returns {() => Controls}
 */
export function listenForControls(driving, changed, signal) {
  /** @type {Set<string>} */
  const held = new Set();
  addEventListener('keydown', (event) => {
    if (!driving() || event.target instanceof HTMLInputElement) return;
    if (event.code === 'Space' || event.code.startsWith('Arrow')) event.preventDefault();
    held.add(event.code);
    changed();
  }, { signal });
  addEventListener('keyup', (event) => { held.delete(event.code); changed(); }, { signal });
  addEventListener('blur', () => held.clear(), { signal });
  return () => read(held, navigator.getGamepads?.().find(Boolean) ?? null);
}

/** @param {Set<string>} held @param {?Gamepad} pad @returns {Controls} */
function read(held, pad) {
  const key = (/** @type {string[]} */ ...codes) => Number(codes.some((code) => held.has(code)));
  const pressed = (/** @type {number} */ index) => pad?.buttons[index]?.value ?? 0;
  const stick = (/** @type {number} */ index) => (Math.abs(pad?.axes[index] ?? 0) > deadZone ? pad?.axes[index] ?? 0 : 0);
  const forward = key('KeyW', 'ArrowUp') - key('KeyS', 'ArrowDown');
  const right = key('KeyD', 'ArrowRight') - key('KeyA', 'ArrowLeft') + stick(0);
  return {
    throttle: forward + pressed(button.rightTrigger) - pressed(button.leftTrigger),
    steer: right, yaw: right, pitch: stick(1) - forward,
    roll: key('KeyE') - key('KeyQ') + pressed(button.rightBumper) - pressed(button.leftBumper),
    jump: key('Space') + pressed(button.a) > 0,
    boost: key('ShiftLeft', 'ShiftRight') + pressed(button.b) > 0,
    handbrake: key('KeyX') + pressed(button.x) > 0,
    ability: 1 + [0, 1, 2, 3].findIndex((i) => key(`Digit${i + 1}`) + pressed(button.firstArrow + i) > 0),
  };
}
