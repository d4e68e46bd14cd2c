// The player. Its `position` is the frame that was asked for, where -1 follows the last one.

class Player {
  // `show(glide)` is called when the frame changes.
  constructor(bar, words, position, show) {
    Object.assign(this, { words, position, show, film: { count: 1 }, untouched: true });
    const row = (this.row = part(bar, "player"));
    this.rewind = button(row, words.rewind, () => this.step(0));
    this.back = button(row, words.back, () => this.step(this.now - 1));
    this.toggle = button(row, words.play, () => (this.playing ? this.pause() : this.play()));
    this.next = button(row, words.next, () => this.step(this.now + 1));
    this.track = element(row, "input", { type: "range", min: 0,
      oninput: () => this.step(this.track.valueAsNumber) });
    this.track.setAttribute("aria-label", words.step);
    keepKeys(this.track);
    this.counter = element(row, "output");
    this.toggle.className = "hp-play";
    row.hidden = true;
  }

  get count() { return this.film.count; }
  get playing() { return !!this.timer; }
  get last() { return this.film.count - 1; }
  get now() { return this.position < 0 ? this.last : Math.min(this.position, this.last); }

  refresh() {
    const { now, last } = this;
    Object.assign(this.track, { max: last, value: now });
    this.counter.value = `${now} / ${last}`;
    for (const each of [this.rewind, this.back]) each.setAttribute("aria-disabled", now === 0);
    this.next.setAttribute("aria-disabled", now === last);
    if (last > 0) this.row.hidden = false;
  }

  go(k) {
    const glide = k === this.now + 1 && k <= this.last;
    this.position = k > 0 && k >= this.last ? -1 : Math.max(k, 0);
    this.untouched = false;
    this.refresh();
    this.show(glide);
  }

  step(k) {
    this.pause();
    this.go(k);
  }

  // The opening frame is chosen to make a good still picture. A first Play starts from frame 0.
  play() {
    const advance = () => {
      if (this.film.frames[this.now]) this.go(this.now + 1);
      if (this.now === this.last) this.pause();
    };
    clearInterval(this.timer);
    this.timer = setInterval(advance, this.film.pace);
    this.toggle.textContent = this.words.pause;
    if (this.now > 0 && (this.untouched || this.now === this.last)) this.go(0);
    else advance();
  }

  pause() {
    this.timer = clearInterval(this.timer);
    this.toggle.textContent = this.words.play;
  }

  // While the demo has the focus, a clicker steps its player, until the player runs out. It never
  // moves a slider. A deck of slides drives the player itself.
  takeKeys(root, arrowsAreFree, signal) {
    window.addEventListener("keydown", (event) => {
      const { key, target } = event;
      if (!root.contains(target) || event.shiftKey) return;
      const input = target.closest("input, select");
      const arrows = !input && arrowsAreFree() ? { ArrowRight: 1, ArrowLeft: -1 } : {};
      const way = { PageDown: 1, PageUp: -1, ...arrows }[key];
      if (way && input) event.preventDefault();
      if (!way || document.body.classList.contains("deck")) return;
      if (this.now + way < 0 || this.now + way > this.last) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      this.step(this.now + way);
    }, { capture: true, signal });
  }
}
