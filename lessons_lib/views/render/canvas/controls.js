// Sliders, buttons and menus. A control's options are [place, text] pairs: a page with no Python
// has only some of the places.

const MOST_BUTTONS = 4;

function addSlider(field, { label, options }, start, choose) {
  const input = element(field, "input", { type: "range", min: 0, max: options.length - 1 });
  const readout = element(field, "output");
  const read = () => {
    readout.value = options[input.value][1];
    input.setAttribute("aria-valuetext", readout.value);
  };
  input.setAttribute("aria-label", label);
  Object.assign(input, { value: start, disabled: options.length === 1 });
  input.oninput = () => { read(); choose(options[input.value][0]); };
  readout.style.minWidth = `${Math.max(...options.map(([, text]) => text.length))}ch`;
  read();
}

function addButtons(field, { options }, start, choose) {
  const press = (k) => buttons.forEach((each, i) => each.setAttribute("aria-pressed", i === k));
  const buttons = options.map(([place, text], k) => button(field, text, () => { press(k); choose(place); }));
  press(start);
}

function addMenu(field, { label, options }, start, choose) {
  const menu = element(field, "select");
  menu.setAttribute("aria-label", label);
  for (const [place, text] of options) menu.add(new Option(text, place));
  menu.selectedIndex = start;
  menu.oninput = () => choose(Number(menu.value));
}

// `choose(place)` is called on each move, and `approach()` when the hand or the focus comes near.
function addControl(row, control, place, choose, approach) {
  const field = part(row, "control");
  const add = control.slider ? addSlider : control.options.length > MOST_BUTTONS ? addMenu : addButtons;
  element(field, "span", { textContent: control.label });
  add(field, control, control.options.findIndex(([each]) => each === place), choose);
  field.querySelectorAll("input, select, button").forEach(keepKeys);
  for (const kind of ["pointerover", "focusin"]) field.addEventListener(kind, approach);
}
