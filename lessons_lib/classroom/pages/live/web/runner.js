// Decides what Python does next: first a widget's request, then a cell that she has run, then the
// cells on the screen, then the rest. A cell is stale until it has run on what lies above it now.

const STOPPED = "stopped";
const SLOW_CELL = 1500; // milliseconds, after which a cell offers its Stop button

class Runner {
  constructor(cells) {
    Object.assign(this, { cells, requests: [], drawing: 0 });
  }

  async load() {
    tell("loading", words.loading);
    this.retry = null;
    const bar = add(statusLine, "progress", { value: 0 });
    try {
      this.files = await loadRuntime((share) => { bar.value = share; });
    } catch {
      // Android opens a file as content:, not file:.
      return /^http/.test(location.protocol) ? this.giveUp(words.offline, () => this.load()) : this.giveUp(words.alone);
    }
    this.start();
  }

  async start() {
    Object.assign(this, { retry: null, slept: document.hidden, excuse: words.starting });
    tell("starting", words.starting);
    add(statusLine, "progress");
    crashMark.risk(true);
    const python = new Python();
    try {
      await python.start(this.files);
    } catch (error) {
      python.end();
      return this.fail(error);
    }
    crashMark.risk(false);
    this.python = python;
    for (const cell of this.cells) cell.stale = !cell.halted;
    tell("busy", words.live);
    this.work();
  }

  // A sleeping tab's time runs out, and its worker may be ended. That is worth one more try on waking.
  fail(error) {
    if (this.slept) crashMark.risk(false);
    else crashMark.leave();
    this.giveUp(words.failed, () => this.start(), error.message);
    this.wake();
  }

  wake() {
    if (document.hidden) this.slept = this.slept || !this.retry;
    else if (this.slept) this.retry?.();
  }

  // Leave the page as it came, with one line that says why.
  giveUp(why, retry, detail = "") {
    tell("off", why);
    statusLine.title = detail;
    Object.assign(this, { excuse: why, retry });
    if (retry) addButton(statusLine, words.retry, retry);
    for (const cell of this.cells) cell.refresh();
  }

  run(cell) {
    if (cell.running === cell.text) return;
    cell.asked = true;
    if (this.python) tell("busy");
    this.retry?.(); // the line that offers this is far above
    cell.refresh();
    this.work();
  }

  stop() { this.python?.end(STOPPED); }

  askDemo(cell, demo, request) {
    if (!this.python) return Promise.reject(new Error(this.excuse));
    return new Promise((resolve, reject) => {
      this.requests.push({ cell, message: { cell: cell.index, demo, request }, resolve, reject });
      this.work();
    });
  }

  nextCell() {
    const { cells } = this;
    const goal = cells.find((cell) => cell.asked)
      ?? cells.find((cell) => cell.stale && cell.onScreen)
      ?? cells.find((cell) => cell.stale);
    return goal && (cells.slice(0, goal.index).find((cell) => cell.stale && !cell.onlyShows) ?? goal);
  }

  async work() {
    if (this.working || !this.python) return;
    this.working = true;
    let cell;
    try {
      while ((cell = this.requests[0]?.cell ?? this.nextCell())) {
        await (this.requests.length ? this.serveDemo() : this.runCell(cell));
      }
      if (!this.drawing) tell("ready");
    } catch (error) {
      this.recover(cell, error);
    }
    this.working = false;
  }

  // The lesson's own code is known to end. Only hers is given a time limit.
  editedUpTo(cell) {
    return this.cells.slice(0, cell.index + 1).some((each) => each.ran !== each.original);
  }

  async serveDemo() {
    const { cell, message, resolve } = this.requests[0];
    resolve(await this.python.ask(message, this.editedUpTo(cell)));
    this.requests.shift();
  }

  async runCell(cell) {
    // Her new text runs after the old has, so that a slip in it leaves the cells below working.
    const hers = cell.asked && (!cell.stale || cell.onlyShows || cell.text === cell.ran);
    const source = cell.part?.source ?? (hers ? cell.text : cell.ran);
    const edited = this.editedUpTo(cell) || (hers && cell.edited);
    const timer = setTimeout(() => { cell.slow = true; cell.refresh(); }, SLOW_CELL);
    if (hers) Object.assign(cell, { asked: false, running: source, tried: source, halted: false, quiet: false });
    cell.runningNew = hers && source !== cell.ran;
    cell.refresh();
    tell("busy");
    crashMark.risk(edited);
    let reply;
    try {
      reply = await this.python.ask({ cell: cell.index, source, edited, lost: cell.part?.lost ?? [] }, edited);
    } finally {
      clearTimeout(timer);
      crashMark.risk(false);
      Object.assign(cell, { running: null, slow: false, stale: false });
      cell.refresh();
    }
    cell.runningNew = false;
    for (const index of reply.stale) this.cells[index].stale = true;
    if (hers && !reply.failed) this.accept(cell, source);
    if (cell.live) this.report(cell, reply, edited);
  }

  accept(cell, source) {
    Object.assign(cell, { ran: source, done: true });
    cell.keep?.();
    cell.refresh();
    for (const below of this.cells.slice(cell.index + 1)) {
      if (below.halted) Object.assign(below, { halted: false, stale: true });
    }
  }

  report(cell, { outputs, failed, passed }, edited) {
    if (cell.quiet) return void (cell.quiet = false);
    // The lesson's own code may yet fail in a browser. Its saved output is then the better one.
    const broken = (failed && !cell.raises) || outputs.some((output) => output.failed);
    if (broken && !edited && !cell.shown) return cell.sayNotLive();
    const exercise = cell.el?.dataset.exercise;
    if (passed && exercise) savePassed(exercise);
    const visible = outputs.filter(({ html }) => edited || !html?.startsWith('<pre class="warning">'));
    this.drawing++;
    cell.show(visible, (demo, request) => this.askDemo(cell, demo, request)).then(() => {
      this.drawing--;
      this.work();
    });
  }

  // Python ended in this cell. If her code did that, it starts afresh, with the cell's last good text.
  recover(cell, error) {
    const requests = this.requests.splice(0);
    this.python.end();
    this.python = null;
    if (error.message === STOPPED || cell.runningNew || this.editedUpTo(cell)) {
      Object.assign(cell, cell.runningNew ? { quiet: true } : { halted: true });
      cell.showError(words.stopped);
      this.start();
    } else {
      this.fail(error);
    }
    for (const { reject } of requests) reject(new Error(this.excuse));
  }
}
