// The control or handle under the hand has its next pictures drawn ahead, until anything else changes.

const LINGER = 40; // milliseconds; a hand that moves on sooner has Python to itself
const LEAP = 4; // cells; so has one that moves this far at once

class Ahead {
  // `ask(request)` gives a promise of the reply, or nothing while other requests wait.
  constructor(ask) {
    this.ask = ask;
    this.forget();
  }

  forget() {
    Object.assign(this, { timer: clearTimeout(this.timer), subject: "", cell: null, request: null, films: {} });
  }

  // `subject` is {control}, or {name, handle} with the `cell` of its grid that the handle is in.
  approach(subject, cell) {
    if (JSON.stringify(subject) !== this.subject) this.forget();
    else if (`${cell}` === `${this.cell}`) return;
    const before = this.cell ?? cell, leapt = cell && Math.hypot(...cell.map((k, i) => k - before[i])) >= LEAP;
    Object.assign(this, { subject: JSON.stringify(subject), cell });
    this.request = leapt ? null : { type: "ahead", ...subject, cell, before };
    this.later(cell in this.films ? 0 : LINGER);
  }

  later(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.fetch(), delay);
  }

  async fetch() {
    const { request, films } = this;
    this.timer = null;
    if (this.asked || !request) return;
    this.asked = this.ask({ ...request, known: Object.keys(films) });
    if (!this.asked) return this.later(LINGER);
    const reply = await this.asked.catch(() => ({})); // the move itself will report what is wrong
    this.asked = null;
    for (const place in reply.films) films[place] = { ...reply.films[place], layers: reply.layers };
    if (!this.timer && (reply.more || request !== this.request)) this.fetch();
  }
}
