// A widget's element first plays the films of frozen.py, and is then handed to Python.

const views = new WeakMap(); // for an element: its view, and the setup that it began with

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (c) => c.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

function mount(el, model, firstSetup = model.setup) {
  views.get(el)?.view.close();
  el.replaceChildren(); // the picture, which stays in a browser too old to get this far
  const view = mountDemo(el, model);
  views.set(el, { view, setup: firstSetup });
  return view;
}

async function thaw(el) {
  const { setup, films, layers } = await unpack(el.dataset.packed);
  const filmAt = (places) => ({ ...films[places.join()], layers });
  const ask = async ({ type, places }) => (type === "choose" ? filmAt(places) : {});
  mount(el, { setup, film: filmAt(setup.places), ask });
}

// Where she has put the controls and the player, if the new widget has the same ones.
function carriedState(el, setup) {
  const { view, setup: old } = views.get(el) ?? {};
  const outline = ({ controls, places }) => JSON.stringify([controls.map(({ label }) => label), places]);
  if (!view || outline(old) !== outline(setup)) return {};
  const { places, position } = view.state;
  if (places.some((place, c) => place >= setup.controls[c].options.length)) return {};
  return view.player.untouched ? { places } : { places, position };
}

const FOCUSABLE = "button, input, select, canvas[tabindex]";
let pressed = null; // what a finger or the mouse is holding
window.addEventListener("pointerdown", ({ target }) => { pressed = target; }, true);
for (const kind of ["pointerup", "pointercancel", "blur"]) {
  window.addEventListener(kind, ({ target }) => { if (kind !== "blur" || target === window) pressed = null; }, true);
}

// Hand the element to a demo in Python, as it stands, and never from under her hand.
async function enliven(el, setup, ask, wanted) {
  for (;;) {
    const state = carriedState(el, setup), opened = await ask({ type: "open", ...state });
    if (!wanted()) return;
    if (opened.error) throw new Error(opened.error);
    if (!el.contains(pressed) && JSON.stringify(state) === JSON.stringify(carriedState(el, setup))) {
      const before = views.get(el)?.view.player, playing = before?.playing;
      const focus = [...el.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
      const { player } = mount(el, { ...opened, ask }, setup);
      if ("position" in state) player.untouched = false;
      if (playing) player.play();
      el.querySelectorAll(FOCUSABLE)[focus]?.focus({ preventScroll: true });
      el.dataset.live = "";
      return;
    }
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
}
