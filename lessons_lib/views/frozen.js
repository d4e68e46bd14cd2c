// Follows canvas.js in an exported page. Native inputs choose among the films of frozen.py,
// and a few lines stand in for the kernel's model.

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function nativeInput(row, { label, slider, start, options }, choose) {
  const field = element(row, "label", { textContent: label });
  const input = slider
    ? element(field, "input", { type: "range", min: 0, max: options.length - 1 })
    : element(field, "select");
  const readout = slider && element(field, "output");
  if (!slider) options.forEach(([, text], k) => input.add(new Option(text, k)));
  input.value = options.findIndex(([place]) => place === start);
  input.disabled = options.length === 1;
  const tell = () => { if (slider) input.ariaValueText = readout.value = options[input.value][1]; };
  input.oninput = () => { tell(); choose(); };
  tell();
  return () => options[input.value][0];
}

async function thaw(el) {
  const { setup, position, controls, films, layers } = await unpack(el.dataset.packed);
  el.replaceChildren(); // the picture, which stays in a browser too old to get this far
  const row = element(el, "div", { className: "hp-controls" }), listeners = {};
  const places = controls.map((control) => nativeInput(row, control, () => listeners["change:film"]()));
  const state = {
    setup,
    position,
    get film() { return { ...films[places.map((place) => place()).join()], layers }; },
  };
  const model = {
    get: (name) => state[name],
    set: (name, value) => { state[name] = value; },
    on: (event, listener) => { listeners[event] = listener; },
    save_changes() {},
  };
  render({ model, el });
}

document.querySelectorAll("[data-packed]").forEach(thaw);
