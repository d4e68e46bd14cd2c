// One frame on view: its panels, legend and caption, in the page's theme and at the page's size.

class Picture {
  // `onPanel(canvas, number)` is told of each new canvas.
  constructor(root, colours, onPanel, signal) {
    const body = part(root, "body");
    this.panelRow = part(body, "panels");
    this.aside = part(body, "aside");
    this.legend = part(this.aside, "legend");
    this.caption = part(this.aside, "caption");
    Object.assign(this, { root, colours, onPanel, panels: [], entries: [], widths: new Map() });
    this.watchSizes(signal);
    this.watchTheme(signal);
  }

  // Keyed layers take `time` milliseconds to glide from their places in the frame before.
  show(film, frame, time = 0) {
    const before = this.panels, begun = performance.now(), row = this.panelRow;
    const unpacked = (plate, old) => ({ plate, layers: plate.layers.map((n) => layerOf(film.layers[n], old)) });
    while (row.children.length > frame.panels.length) row.lastChild.remove();
    this.panels = frame.panels.map((plate, p) =>
      ({ ...unpacked(plate, before[p]?.layers), canvas: row.children[p] ?? this.addCanvas(p) }));
    cancelAnimationFrame(this.gliding);
    const tick = () => {
      const t = time ? Math.min(1, (performance.now() - begun) / time) : 1;
      this.paint(before, t * t * (3 - 2 * t));
      if (t < 1) this.gliding = requestAnimationFrame(tick);
    };
    tick(); // first, since a canvas lays out the whole page to choose a font if any text has changed
    const legend = frame.legend.flatMap(({ label, layers }) => [label, ...layers.map((n) => film.layers[n])]).join();
    if (legend !== this.legendText) this.writeLegend(frame.legend.map((plate) => unpacked(plate)));
    this.legendText = legend;
    for (const { canvas } of this.panels) canvas.setAttribute("aria-label", frame.caption);
    if (this.caption.textContent !== frame.caption) this.writeCaption(frame.phrases);
    this.root.classList.toggle("hp-alone", frame.panels.length === 1);
    this.root.classList.toggle("hp-failed", !!film.failed);
  }

  writeLegend(entries) {
    this.entries = entries;
    this.legend.replaceChildren();
    for (const { plate, layers } of entries) {
      const entry = element(this.legend, "span");
      paintPlate(element(entry, "canvas"), plate, layers, this.theme, this.theme.scale);
      entry.append(plate.label);
    }
  }

  // Every second phrase is an equation, which moves to the next line whole.
  writeCaption(phrases) {
    this.caption.replaceChildren();
    phrases.forEach((text, k) =>
      (k % 2 ? element(this.caption, "span", { textContent: text, style: `--length: ${text.length}` }) : this.caption.append(text)));
  }

  addCanvas(p) {
    const canvas = element(this.panelRow, "canvas", { tabIndex: 0 });
    canvas.setAttribute("role", "img");
    this.sizes.observe(canvas);
    this.onPanel(canvas, p);
    return canvas;
  }

  paint(before = [], t = 1) {
    const theme = (this.theme ??= this.readTheme());
    this.panels.forEach(({ canvas, plate, layers }, p) => {
      const moved = layers.map((layer) => glided(layer, before[p]?.layers, t));
      paintPlate(canvas, plate, moved, theme, this.scaleOf(p));
    });
  }

  scaleOf(p) {
    const { canvas, plate } = this.panels[p];
    return this.widths.get(canvas) / plate.width || 1;
  }

  repaint() {
    this.theme = null;
    // Widths on the screen, which count a slide's zoom.
    for (const { canvas } of this.panels) this.widths.set(canvas, canvas.getBoundingClientRect().width);
    this.paint();
    this.writeLegend(this.entries);
  }

  // A theme is dark if its text is light, so no host needs to say which it has.
  readTheme() {
    const style = getComputedStyle(this.root), dark = Number(style.color.match(/[\d.]+/)?.[0]) > 128;
    const paper = style.getPropertyValue("--hp-paper");
    this.root.classList.toggle("hp-dark", dark);
    return {
      colours: (name) => (name === "paper" && paper) || this.colours[name][+dark],
      font: style.fontFamily || "sans-serif",
      scale: (parseFloat(style.fontSize) || 16) / 16,
    };
  }

  watchTheme(signal) {
    const changed = ({ target, attributeName, oldValue }) => target.getAttribute(attributeName) !== oldValue;
    const observer = new MutationObserver((writes) => { if (writes.some(changed)) this.repaint(); });
    for (const node of [document.documentElement, document.body]) observer.observe(node, { attributeOldValue: true });
    for (const query of ["(prefers-color-scheme: dark)", "print"]) {
      matchMedia(query).addEventListener("change", () => this.repaint(), { signal });
    }
    signal.addEventListener("abort", () => observer.disconnect());
  }

  // The caption keeps the greatest height that it has had, so the page below holds still.
  watchSizes(signal) {
    let width;
    this.sizes = new ResizeObserver((changes) => {
      const { root, aside } = this, same = width === root.offsetWidth;
      aside.style.minHeight = same ? getComputedStyle(aside).height : "";
      if (!same || changes.some(({ target }) => target.tagName === "CANVAS")) this.repaint();
      width = root.offsetWidth;
    });
    for (const node of [this.root, this.caption, this.legend]) this.sizes.observe(node);
    window.addEventListener("resize", () => requestAnimationFrame(() => this.repaint()), { signal });
    signal.addEventListener("abort", () => this.sizes.disconnect());
  }
}
