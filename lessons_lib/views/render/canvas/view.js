// A demo on a page: `mountDemo(el, model)` gives a View.
//
// The model is all that a front supplies:
//   setup, film    the reply of `Demo.answer` to {type: "open"}
//   ask(request)   a promise of its reply to any other request, parsed. If Python cannot answer, it
//                  rejects with an Error whose message is a sentence for the reader.
// A front may use the view's `state`, `player`, `send({type: "choose"})` to redraw, and `close()`.
// The view and its player are also on the element of class "hp".

const REST = 400; // milliseconds without a move, after which an animation's other frames are fetched

class View {
  constructor(el, model) {
    const { colours, words, controls, places, position, pointers, saves } = model.setup;
    const root = element(part(el, "demo"), "div", { className: "hp" });
    const row = part(root, "controls"), bar = part(root, "bar");
    root.view = this;
    this.stopped = new AbortController();
    const { signal } = this.stopped, notice = part(root, "notice");
    notice.setAttribute("role", "status");
    Object.assign(this, { root, places: [...places], sent: 0, shown: 0 });
    this.requests = new Requests(model, notice, words);
    this.ahead = new Ahead((request) =>
      this.requests.pressing ? null : model.ask({ ...request, ...this.state }));
    this.picture = new Picture(root, colours, (canvas, p) => this.pointer.attach(canvas, p), signal);
    this.pointer = new Pointer(this.picture, pointers, (...move) => this.gesture(...move), this.ahead);
    this.player = root.player = new Player(bar, words, position, (glide) => this.stepped(glide));
    this.player.takeKeys(root, () => !this.pointer.selected, signal);
    controls.forEach((control, c) =>
      addControl(row, control, places[c], (place) => this.choose(c, place), () => this.ahead.approach({ control: c })));
    this.addTools(bar, words, Object.values(pointers), saves);
    this.load(model.film);
  }

  // Every request carries this, so Python follows the view even if it has only just started.
  get state() { return { places: [...this.places], position: this.player.position }; }

  addTools(bar, words, grids, saves) {
    if (grids.length) {
      button(bar, words.reset, () => {
        this.ahead.forget();
        this.send({ type: "reset" });
      });
    }
    const hint = part(bar, "hint", "span"), way = grids.some(Boolean) ? "drag" : "click";
    if (grids.length) hint.append(words[way], element(hint, "span", { textContent: words[`${way}Keys`] }));
    const tools = part(bar, "saves", "span");
    for (const kind of saves) {
      const save = () => this.requests.send(
        { type: "save", kind, ...this.state }, ({ name, data }) => download(name, data));
      button(tools, kind.toUpperCase(), save).dataset.kind = kind;
    }
  }

  // Ask for a film, and show it unless a later one is on view by then.
  send(request, options) {
    const serial = ++this.sent;
    const arrived = (film) => { if (serial >= this.shown) this.load(film); };
    clearTimeout(this.resting);
    this.requests.send({ ...request, ...this.state }, arrived, options);
  }

  // A move whose picture is `ready` is shown at once. Python follows, and has the last word.
  move(request, key, ready) {
    this.send(request, { key, quiet: !!ready });
    if (!ready) return;
    this.shown = this.sent;
    this.load(ready);
  }

  choose(control, place) {
    this.places[control] = place;
    this.ahead.approach({ control });
    this.move({ type: "choose", control }, `choose ${control}`, this.ahead.films[place]);
  }

  gesture(subject, cell) {
    const grid = this.pointer.grids[subject.name];
    this.ahead.approach(subject, cell);
    const ready = this.ahead.films[cell], xy = cell.map((k) => k * grid);
    if (!grid) this.ahead.forget(); // a click builds on the clicks before it
    this.move({ type: "gesture", ...subject, xy }, grid && JSON.stringify(subject), ready);
  }

  stepped(glide) {
    this.ahead.forget();
    this.requests.send({ type: "step", ...this.state }, () => {}, { key: "step", quiet: true });
    this.showFrame(glide && !matchMedia("(prefers-reduced-motion)").matches);
  }

  load(film) {
    if (this.stopped.signal.aborted) return;
    this.player.film = film;
    this.showFrame(false);
    this.player.refresh();
    this.root.classList.toggle("hp-animated", !this.player.row.hidden);
    if (!this.requests.busy || this.shown === this.sent) this.pointer.follow();
    if (Object.keys(film.frames).length < film.count) this.fetchFramesAtRest();
  }

  showFrame(glide) {
    const { film, now } = this.player;
    if (film.frames[now]) return this.picture.show(film, film.frames[now], glide ? 0.5 * film.pace : 0);
    this.fetchFrames();
    this.requests.expect();
  }

  fetchFrames() {
    const { film } = this.player;
    if (this.awaited !== film || !this.requests.busy) this.send({ type: "wanted" }, { key: "wanted", quiet: true });
    this.awaited = film;
  }

  fetchFramesAtRest() {
    clearTimeout(this.resting);
    this.resting = setTimeout(() => (this.pointer.held ? this.fetchFramesAtRest() : this.fetchFrames()), REST);
  }

  close() {
    this.stopped.abort();
    this.player.pause();
    this.ahead.forget();
    this.requests.settle();
    clearTimeout(this.resting);
    this.root.parentNode.remove();
  }
}
