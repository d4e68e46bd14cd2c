// Dragging and clicking a picture's handles, by mouse, touch and keys.

const REACH = { mouse: 20, touch: 28 }; // CSS pixels
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

class Pointer {
  // `grids` has each pointer control's grid step, or 0 if it takes clicks.
  // `gesture({name, handle}, cell)` is told of each click, and of each move to another cell.
  constructor(picture, grids, gesture, ahead) {
    Object.assign(this, { picture, grids, gesture, ahead, held: null, selected: null });
    // A ring follows the hand at once, while Python draws the picture. It has a canvas of its own,
    // over the panel, since to move an element would have the browser compose the whole page anew.
    this.grip = Object.assign(part(picture.root, "grip", "canvas"), { hidden: true });
  }

  handles(p) {
    const layers = this.picture.panels[p].layers.filter((l) => l.kind === "handles" && l.name in this.grids);
    return layers.flatMap(({ name, ids, xy }) =>
      Array.from(ids, (id, i) => ({ p, name, id, at: [xy[2 * i], xy[2 * i + 1]] })));
  }

  // An event's place in the plate's pixels, and how many of those make one on the screen.
  locate(p, { clientX, clientY }) {
    const { canvas, plate } = this.picture.panels[p], { left, top, width } = canvas.getBoundingClientRect();
    const zoom = plate.width / width;
    return { at: [(clientX - left) * zoom, (clientY - top) * zoom], zoom };
  }

  nearest(p, event, device = event.pointerType) {
    const { at: [x, y], zoom } = this.locate(p, event), reach = REACH[device] ?? REACH.mouse;
    return this.handles(p).reduce((best, handle) => {
      const distance = Math.hypot(handle.at[0] - x, handle.at[1] - y);
      return distance < best.distance ? { distance, handle } : best;
    }, { distance: reach * Math.max(zoom, 1) }).handle;
  }

  cellAt({ p, name }, at) {
    const [scale, shift] = this.picture.panels[p].plate.affine, grid = this.grids[name];
    return at.map((x, i) => grid && Math.round((x - shift[i]) / scale[i] / grid) + 0); // never −0
  }

  approach(handle) {
    this.ahead.approach({ name: handle.name, handle: handle.id }, this.cellAt(handle, handle.at));
  }

  act(handle, wanted) {
    const { p, name, id } = handle, { inside } = this.picture.panels[p].plate;
    const at = wanted.map((x, i) => clamp(x, inside[i] + 6, inside[i + 2] - 6)), cell = this.cellAt(handle, at);
    if (handle !== this.held || handle.cell !== `${cell}`) this.gesture({ name, handle: id }, cell);
    handle.cell = `${cell}`;
    if (this.held || this.selected) this.showGrip(p, at);
  }

  drag(p, event) {
    const { held } = this, place = `${event.clientX}, ${event.clientY}`;
    if (held?.pointerId !== event.pointerId || held.place === place) return;
    held.place = place;
    this.act(held, this.locate(p, event).at);
  }

  showGrip(p, xy) {
    const { grip, picture } = this, { canvas, plate } = picture.panels[p], scale = picture.scaleOf(p);
    const ring = { kind: "dots", xy, radius: [13 / Math.min(scale, 1)], width: 3, colour: "good", alpha: 1 };
    const [left, top, width] = [canvas.offsetLeft, canvas.offsetTop, canvas.offsetWidth].map((x) => `${x}px`);
    Object.assign(grip.style, { left, top, minWidth: width, maxWidth: width });
    paintPlate(grip, plate, [ring], picture.theme, scale);
    grip.hidden = false;
  }

  release() {
    this.held = this.selected = null;
    this.grip.hidden = true;
  }

  // After a new picture, the keys' ring goes to where its handle now is.
  follow() {
    const { p, name, id } = this.selected ?? {};
    const handle = this.picture.panels[p] && this.handles(p).find((h) => h.id === id && h.name === name);
    if (!this.held) this.grip.hidden = !handle;
    if (!handle) return;
    this.showGrip(p, (this.selected = handle).at);
    this.approach(handle);
  }

  attach(canvas, p) {
    const draggable = (handle) => handle && this.grids[handle.name] > 0;
    keepKeys(canvas);
    // A finger scrolls the page, unless it lands on something to drag.
    canvas.addEventListener("touchstart", (event) => {
      if (draggable(this.nearest(p, event.changedTouches[0], "touch"))) event.preventDefault();
    }, { passive: false });
    canvas.onpointerdown = (event) => {
      const handle = this.nearest(p, event);
      if (!handle || event.button || this.held) return;
      if (draggable(handle)) {
        this.release();
        this.held = { ...handle, pointerId: event.pointerId };
        canvas.setPointerCapture(event.pointerId);
        this.showGrip(p, handle.at);
        this.approach(handle);
      } else if (event.pointerType !== "touch") this.act(handle, handle.at);
    };
    canvas.onpointerup = (event) => { // a finger that scrolled gets no such event
      const handle = event.pointerType === "touch" && !this.held && this.nearest(p, event);
      if (handle && !draggable(handle)) this.act(handle, handle.at);
    };
    // "pointermove" waits for the next screen frame. Where the raw event exists, it is half a frame sooner.
    for (const kind of ["pointerrawupdate", "pointermove"]) canvas.addEventListener(kind, (event) => this.drag(p, event));
    canvas.onpointermove = (event) => {
      if (this.held) return;
      const handle = this.nearest(p, event);
      canvas.style.cursor = !handle ? "" : draggable(handle) ? "grab" : "pointer";
      if (handle) this.approach(handle);
    };
    canvas.onlostpointercapture = ({ pointerId }) => { if (this.held?.pointerId === pointerId) this.release(); };
    canvas.onblur = () => { if (!this.held) this.release(); };
    canvas.onkeydown = (event) => { if (this.press(p, event)) event.preventDefault(); };
  }

  // Whether the key meant something here.
  press(p, { key, shiftKey }) {
    const handles = this.handles(p), { selected } = this, grid = this.grids[selected?.name];
    const k = handles.findIndex((h) => h.id === selected?.id && h.name === selected.name);
    if (key.toLowerCase() === "n" && handles.length) {
      this.selected = handles.at((shiftKey ? Math.max(k, 0) - 1 : k + 1) % handles.length);
      this.follow();
    } else if (k >= 0 && grid && key in ARROWS) {
      // Count from the last key, not the last picture, which may lag behind.
      const { inside, affine: [scale] } = this.picture.panels[p].plate;
      selected.at = selected.at.map((x, i) => clamp(x + ARROWS[key][i] * grid * scale[i], inside[i], inside[i + 2]));
      this.act(selected, selected.at);
    } else if (k >= 0 && !grid && key === "Enter") this.act(selected, selected.at);
    else if (key === "Escape") this.picture.panels[p].canvas.blur();
    else return false;
    return true;
  }
}
