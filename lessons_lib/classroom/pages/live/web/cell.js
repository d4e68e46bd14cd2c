// A code cell: her text, its editor and its outputs. The page may leave out either of the last two.

class Cell {
  // `planned` is from plan.py.
  constructor(planned, index, nth) {
    Object.assign(this, planned, { index, nth, live: !planned.part, stale: true, asked: false, shown: 0 });
    this.text = this.ran = this.original;
    this.el = [...document.querySelectorAll(".cell")].find((el) => el.dataset.cell === this.id);
    this.outputs = this.el?.querySelector(".outputs");
  }

  get edited() { return this.text !== this.original; }

  get onScreen() {
    const { top, bottom, width } = this.el?.getBoundingClientRect() ?? {};
    return width > 0 && bottom > -200 && top < innerHeight + 200;
  }

  // `keep()` stores her text, and says whether it could.
  makeEditable({ run, stop, keep }) {
    const box = this.el?.querySelector(".code");
    if (!box || this.outputs?.contains(box)) return;
    this.keep = () => { this.unkept = !keep(); };
    const type = (text) => {
      if (text === this.text) return;
      Object.assign(this, { text, discarded: null, rewritten: false });
      this.keep();
      this.refresh();
    };
    // Resetting can be undone, since it may have been a slip of the thumb.
    const reset = () => {
      const discarded = this.edited ? this.text : null;
      Object.assign(this, { text: this.discarded ?? this.original, ran: this.original, discarded, rewritten: false });
      this.keep();
      this.refresh();
      run();
    };
    this.editor = new Editor(box, this.text, { type, reset, run, stop });
    if (this.edited) box.closest("details")?.setAttribute("open", "");
    this.refresh();
  }

  refresh() {
    if (!this.editor) return;
    const off = document.documentElement.dataset.python === "off";
    const notes = [
      this.asked && off && statusLine.firstChild.textContent,
      this.running != null ? words.running : this.asked && !off && words.waiting,
      !this.asked && this.text !== (this.tried ?? this.ran) && words.notRun,
      this.done && this.text === this.ran && !this.outputs.children.length && words.done,
      this.el.dataset.exercise && !/check\s*[(（]/.test(this.text) && words.unchecked,
      this.rewritten && words.rewritten,
      this.unkept && words.unkept,
    ];
    this.editor.show({
      text: this.text,
      note: notes.filter(Boolean).join(" "),
      reset: this.edited ? words.reset : this.discarded != null ? words.undoReset : "",
      stoppable: this.slow,
    });
  }

  sayNotLive() {
    if (this.outputs && !this.el.querySelector(".not-live")) add(this.el, "p", { className: "note not-live", textContent: words.notLive });
  }

  showError(text) {
    this.show([{ html: element("pre", { className: "error", textContent: text }).outerHTML }]);
  }

  // Replace the outputs. A widget keeps its element, so the old picture stays until the new one is drawn.
  show(outputs, askDemo) {
    if (!this.outputs) return Promise.resolve();
    const serial = ++this.shown, spare = [...this.outputs.querySelectorAll("[data-packed], [data-live]")];
    const drawn = [];
    const boxes = outputs.map(({ html, demo, setup }) => {
      if (html !== undefined) return element("div", { className: "output", innerHTML: html });
      const el = spare.shift() ?? add(element("div", { className: "output" }), "div");
      const box = el.closest(".output"), wanted = () => serial === this.shown;
      drawn.push(enliven(el, setup, (request) => askDemo(demo, request), wanted).then(
        () => box.querySelector(":scope > .note")?.remove(),
        (error) => wanted() && this.showError(error.message)));
      return box;
    });
    for (const el of spare) views.get(el)?.view.close();
    for (const box of [...this.outputs.children]) if (!boxes.includes(box)) box.remove();
    boxes.forEach((box, k) => {
      if (this.outputs.children[k] !== box) this.outputs.insertBefore(box, this.outputs.children[k] ?? null);
      typeset(box);
    });
    window.fitWide?.(); // a deck has its own way
    this.refresh();
    return Promise.all(drawn);
  }
}
