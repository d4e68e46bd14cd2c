// The front of a page with no Python: requests are answered from the films of frozen.py.

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function thaw(el) {
  const { setup, films, layers } = await unpack(el.dataset.packed);
  const filmAt = (places) => ({ ...films[places.join()], layers });
  const ask = async ({ type, places }) => (type === "choose" ? filmAt(places) : {});
  el.replaceChildren(); // the picture, which stays in a browser too old to get this far
  return mountDemo(el, { setup, film: filmAt(setup.places), ask });
}

document.querySelectorAll("[data-packed]").forEach(thaw);
