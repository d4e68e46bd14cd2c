// Makes slides fit, by measuring them: text runs on to another slide, and a picture is scaled.

const DIVISIBLE = "div:not(.formula), blockquote, ul, ol, li:has(> p), table, tbody, p:has(> .sentence), pre";
const LISTS = ".stepped:has(> :is(ul, ol):only-child), .stepped > :is(ul, ol):only-child";
const bottomOf = (node) => node.getBoundingClientRect().bottom;
const heightOf = (node) => node.getBoundingClientRect().height;
const partsOf = (node) => (node.matches(DIVISIBLE) ? [...node.children].filter((part) => !part.matches("thead, style")) : []);

// A formula or a table that is too wide is made smaller.
function narrow(root) {
  for (const node of root.querySelectorAll(".tex.long, .tex.display, table")) {
    node.style.zoom = "";
    const room = node.parentNode.closest("p, li, div");
    for (let zoom = 0.95; zoom > 0.2 && room.scrollWidth > room.clientWidth + 1; zoom -= 0.05) {
      const right = Math.max(...[node, ...node.querySelectorAll(".katex-base")].map((part) => part.getBoundingClientRect().right));
      if (right <= room.getBoundingClientRect().right + 1) break;
      node.style.zoom = zoom;
    }
  }
}

// Takes from `node` what lies below `limit`, and returns it in a copy of the node, or else null.
// A part that would fit on the next slide moves whole. `first`: nothing is above it on this one.
function cutBelow(node, limit, room, first) {
  const parts = node.matches(".sheet") ? [...node.children] : partsOf(node);
  const k = parts.findIndex((part) => bottomOf(part) > limit);
  if (k < 0) return null;
  const atTop = first && k === 0, over = parts[k];
  const tail = atTop || heightOf(over) > room || over.matches(LISTS) ? cutBelow(over, limit, room, atTop) : null;
  if (!tail && k === 0 && !first) return null;
  const moved = tail ? [tail, ...parts.slice(k + 1)] : parts.slice(atTop ? 1 : k);
  if (!moved.length) return null;
  const rest = node.cloneNode(false);
  if (node.tHead) rest.append(node.tHead.cloneNode(true));
  if (node.matches("ol")) rest.start = node.start + (atTop && !tail ? 1 : k);
  rest.append(...moved);
  return rest;
}

function shrink(node, overflows) {
  for (let zoom = 0.95; zoom > 0.1 && overflows(); zoom -= 0.05) node.style.zoom = zoom;
}

function paginate(slide) {
  const sheet = slide.querySelector(".sheet"), limit = () => bottomOf(sheet) - 12;
  const rest = cutBelow(sheet, limit(), heightOf(sheet) - 12, true);
  shrink(sheet.lastElementChild, () => bottomOf(sheet.lastElementChild) > bottomOf(sheet));
  if (!rest) return;
  const next = slide.cloneNode(false);
  next.append(slide.querySelector("h2").cloneNode(true), rest, slide.querySelector(".notes").cloneNode(true));
  slide.after(next);
  paginate(next);
}

// A slide with little on it gets larger type.
function enlarge(slide) {
  const sheet = slide.querySelector(".sheet");
  sheet.classList.add("roomy");
  sheet.classList.toggle("roomy", !sticksOut(slide));
}

function fitHeading(heading) {
  const words = document.createElement("span");
  words.append(...heading.childNodes);
  heading.append(words);
  shrink(words, () => heightOf(words) > (heading.matches("h1") ? 240 : heightOf(heading) - 10));
}

function sticksOut(slide) {
  const sheet = slide.querySelector(".sheet");
  return [sheet, ...sheet.children].some((node) => node.scrollWidth > node.clientWidth + 1) || sheet.scrollHeight > sheet.clientHeight + 1;
}

// The largest scale of a slide's pictures, up to `zoom`, at which all of the slide fits.
function scalePictures(slide, zoom) {
  const overflowsAt = (tried) => {
    slide.style.setProperty("--zoom", tried);
    for (const aside of slide.querySelectorAll(".hp-aside")) aside.style.minHeight = "";
    return sticksOut(slide);
  };
  if (!overflowsAt(zoom)) return zoom;
  let low = 0.3, high = zoom;
  while (high - low > 0.02) {
    const middle = (low + high) / 2;
    overflowsAt(middle) ? (high = middle) : (low = middle);
  }
  return overflowsAt(low) ? 0 : low;
}

// The question stays with its widget unless that would make the pictures too small.
function fitWidget(slide) {
  const cell = slide.querySelector(".cell");
  const zoomWith = (layout) => {
    slide.dataset.layout = layout;
    cell.style.zoom = "";
    narrow(slide.querySelector(".beside"));
    return scalePictures(slide, 1.6);
  };
  const [above, beside, alone] = ["above", "beside", "alone"].map(zoomWith);
  const best = Math.max(above, beside);
  zoomWith(best < Math.min(0.8, alone) || !best ? "alone" : beside > above ? "beside" : "above");
  shrink(cell, () => sticksOut(slide));
}

// A caption may grow as the widget is used.
function keepFitting(slide) {
  if (sticksOut(slide) && scalePictures(slide, Number(slide.style.getPropertyValue("--zoom"))) < 0.6) fitWidget(slide);
}
