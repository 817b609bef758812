// The score, the clock, the banner and the followed car's gauge.
/** @import { Frame } from './types.js' */
import { clockText, element, write } from './page.js';

/** @param {Frame} frame @param {number} seat the one followed, or −1 */
export function drawHud(frame, seat) {
  write(element('score-blue'), frame.score[0]);
  write(element('score-orange'), frame.score[1]);
  write(element('clock'), (frame.overtime ? '+' : '') + clockText(frame.clock));
  write(element('banner'), element('match').dataset.paused === 'true' && !element('player').hidden ? 'Paused' : banner(frame));
  const car = frame.cars[seat];
  element('gauge').hidden = !car;
  if (!car) return;
  write(element('boost'), car.boost);
  element('boost').style.setProperty('--share', `${car.boost}%`);
  write(element('cooldowns'), frame.abilities.map((name, i) => `${name} ${car.cooldowns?.[i] ? car.cooldowns[i].toFixed(1) : `[${i + 1}]`}`).join('\n'));
}

/** @param {Frame} frame @returns {string} */
function banner({ phase, phase_left: secondsLeft, score: [blue, orange] }) {
  if (phase === 'countdown') return String(Math.max(Math.ceil(secondsLeft), 1));
  if (phase === 'goal') return 'Goal!';
  if (phase === 'ended') return blue === orange ? 'Draw' : `${blue > orange ? 'Blue' : 'Orange'} wins`;
  return '';
}
