// The card of each seat, with its swap control.
/** @import { Seat } from './types.js' */
import { call, complain, element, stamp, write } from './page.js';

export class SeatPanel {
  #lobby;
  #live;
  #follow;

  /** @param {string} lobby @param {boolean} live @param {(seat: number) => void} follow */
  constructor(lobby, live, follow) {
    [this.#lobby, this.#live, this.#follow] = [lobby, live, follow];
    element('seats').replaceChildren();
  }

  /** @param {Seat[]} seats @param {number} own the viewer's seat, or −1 */
  show(seats, own) {
    seats.forEach((seat, index) => {
      const card = element('seats').children[index] ?? this.#addCard(index, seat.team);
      const role = {
        pilot: index === own ? 'you' : 'player', fallback: 'fallback drives', brain: seat.tier && `tier ${seat.tier}`, 'stand-in': `stand-in for ${seat.assigned}`,
      }[seat.role || seat.owner];
      const details = [seat.version, seat.loader];
      if (seat.median_us > 0 && seat.version) details.push(`${seat.median_us.toFixed(seat.median_us < 10 ? 1 : 0)} µs`);
      if (seat.late > 0) details.push(`${seat.late} late`);
      if (seat.faults > 0) details.push(`${seat.faults} faults`);
      write(card.querySelector('.brain'), seat.brain);
      write(card.querySelector('.tag'), [role, `seat ${index}`].filter(Boolean).join(' · '));
      write(card.querySelector('.detail'), details.filter(Boolean).join(' · '));
    });
  }

  /** @param {number} followed a seat, or −1 */
  mark(followed) {
    [...element('seats').children].forEach((card, index) => card.classList.toggle('followed', index === followed));
  }

  /** @param {number} index @param {string} team @returns {HTMLElement} */
  #addCard(index, team) {
    const card = element('seats').appendChild(stamp('seat-card'));
    const form = /** @type {HTMLFormElement} */ (card.querySelector('form'));
    card.classList.add(team === 'orange' ? 'orange' : 'blue');
    card.querySelector('.brain')?.addEventListener('click', () => this.#follow(index));
    form.hidden = !this.#live;
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      call('PUT', `lobbies/${encodeURIComponent(this.#lobby)}/seats/${index}`, { brain: form.querySelector('input')?.value })
        .then(() => form.reset(), complain);
    });
    return card;
  }
}
