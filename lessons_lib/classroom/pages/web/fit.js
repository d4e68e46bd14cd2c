// Makes slides fit, by measuring them: text runs on to another slide, and a picture is scaled.

const DIVISIBLE = "div, blockquote, ul, ol, li, table, tbody, p, pre";
const LISTS = ".stepped > ul:only-child, .stepped > ol:only-child";
const playerOf = (slide) => slide.querySelector(".hp")?.player;
const bottomOf = (node) => node.getBoundingClientRect().bottom;
const heightOf = (node) => node.getBoundingClientRect().height;
const isList = (node) => node.matches(LISTS) || !!node.firstElementChild?.matches(LISTS);
const isWords = (node) => node.matches("p") && !node.querySelector(".formula");
const leadsTo = (node, next) => node.matches("h1, h2, h3, h4") || next.matches(".choices")
  || (isWords(node) && !isWords(next)) || (!node.querySelector("pre") && node.matches(".block") && /[:：]\s*$/.test(node.textContent));

// What a slide may end between. A node with words of its own has no such parts.
function partsOf(node) {
  const hasWords = [...node.childNodes].some((child) => child.nodeType === Node.TEXT_NODE && child.data.trim());
  return node.matches(DIVISIBLE) && !hasWords ? [...node.children].filter((part) => !part.matches("thead, style")) : [];
}

function shrink(node, overflows, least = 0.1) {
  node.style.zoom = "";
  for (let zoom = 0.95; zoom > least && overflows(); zoom -= 0.05) node.style.zoom = zoom;
}

// A formula or a table that is too wide is made smaller. If that is not enough, a formula may break.
function narrow(root) {
  for (const node of root.querySelectorAll(".tex.long, .tex.display, table")) {
    const room = node.parentNode.closest("p, li, div"), rightOf = (part) => part.getBoundingClientRect().right;
    const overflows = () => [node, ...node.querySelectorAll(".katex-base")].some((part) => rightOf(part) > rightOf(room) + 1);
    node.classList.remove("breakable");
    shrink(node, overflows, 0.62);
    if (!overflows()) continue;
    node.classList.add("breakable");
    shrink(node, overflows);
  }
}

// Takes from `node` what lies below `limit`, and returns it in a copy of the node, or else null.
// A part that would fit on the next slide moves whole, and so does a question that starts far down.
// `first`: nothing is above it on this one.
function cutBelow(node, limit, room, first) {
  const parts = partsOf(node);
  const asksLate = (part) => part.matches(".block + .question") && part.getBoundingClientRect().top > limit - 0.7 * room;
  const k = parts.findIndex((part) => bottomOf(part) > limit || asksLate(part));
  if (k < 0) return null;
  const atTop = first && k === 0, over = parts[k];
  const divided = atTop || (!asksLate(over) && (heightOf(over) > room || isList(over)));
  const tail = divided ? cutBelow(over, limit, room, atTop) : null;
  if (!tail && k === 0 && !first) return null;
  let start = atTop ? 1 : k;
  while (start > 1 && leadsTo(parts[start - 1], parts[start])) start--;
  const moved = tail ? [tail, ...parts.slice(k + 1)] : parts.slice(start);
  if (!moved.length) return null;
  const rest = node.cloneNode(false);
  if (node.tHead) rest.append(node.tHead.cloneNode(true));
  if (node.matches("ol")) rest.start = node.start + (tail ? k : start);
  rest.append(...moved);
  return rest;
}

function paginate(slide) {
  const sheet = slide.querySelector(".sheet"), limit = () => bottomOf(sheet) - 12;
  const rest = cutBelow(sheet, limit(), heightOf(sheet) - 12, true);
  const last = sheet.lastElementChild;
  shrink(last, () => bottomOf(last) > bottomOf(sheet));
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
  const captions = Object.values(playerOf(slide)?.film.frames ?? {}).map((frame) => frame.caption);
  const bulk = (text) => text.length + 40 * text.split("\n").length;
  cell.querySelector(".hp-caption")?.setAttribute("data-longest", captions.sort((a, b) => bulk(b) - bulk(a))[0] ?? "");
  const zoomWith = (layout) => {
    slide.dataset.layout = layout;
    cell.style.zoom = "";
    narrow(slide.querySelector(".beside"));
    return scalePictures(slide, 1.6);
  };
  const [above, beside, alone] = ["above", "beside", "alone"].map(zoomWith);
  const best = Math.max(above, beside);
  zoomWith(best < Math.min(0.75, alone) || !best ? "alone" : beside > above ? "beside" : "above");
  shrink(cell, () => sticksOut(slide));
}

// A caption may grow as the widget is used.
function keepFitting(slide) {
  if (sticksOut(slide) && scalePictures(slide, Number(slide.style.getPropertyValue("--zoom"))) < 0.6) fitWidget(slide);
}
