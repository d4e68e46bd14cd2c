// The control under the hand has its pictures drawn ahead, until anything else changes.

class Ahead {
  // `ask(request)` gives a promise of the reply, or nothing while other requests wait.
  constructor(ask) {
    Object.assign(this, { ask, control: -1, films: {} });
  }

  forget() {
    clearTimeout(this.timer);
    Object.assign(this, { control: -1, films: {} });
  }

  approach(control) {
    if (control === this.control) return;
    this.forget();
    this.control = control;
    this.later();
  }

  later() { this.timer = setTimeout(() => this.fetch(), 40); }

  async fetch() {
    const { control, films } = this;
    const asked = this.ask({ type: "ahead", control, known: Object.keys(films).map(Number) });
    if (!asked) return this.later();
    const reply = await asked.catch(() => ({})); // the move itself will report what is wrong
    if (films !== this.films) return;
    for (const place in reply.films) films[place] = { ...reply.films[place], layers: reply.layers };
    if (reply.more) this.fetch();
  }
}
