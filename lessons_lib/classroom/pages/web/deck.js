// Presents the slides with reveal.js. It follows fit.js.

const HEIGHT = 720, NARROWEST = 960, WIDEST = 1280, MOST_STEPPED_FRAMES = 12;
const slidesOf = (kind) => [...document.querySelectorAll(`:is(.slides, .pdf-page) > section${kind}`)];
const slideWidth = () => Math.round(Math.min(WIDEST, Math.max(NARROWEST, (HEIGHT * innerWidth) / innerHeight)));

// ---- Presses: one for each block, each item of a list, and each line of a derivation
function rowsOf(formula) {
  const table = formula.querySelector(".katex-base > .mord > .mtable > .col-align-r")?.parentNode;
  const columns = [...(table?.querySelectorAll(":scope > * > .vlist-t > .vlist-r:first-child > .vlist") ?? [])];
  const rows = new Map(); // by their height, since a column may skip a row
  for (const cell of columns.flatMap((column) => [...column.children])) {
    const top = (parseFloat(cell.style.top) + parseFloat(cell.firstChild.style.height)).toFixed(1);
    rows.set(top, [...(rows.get(top) ?? []), cell]);
  }
  return [...rows.values()];
}

function markPresses(slide) {
  const presses = [];
  for (const block of slide.querySelectorAll(".sheet > .block")) {
    if (block.previousElementSibling && !block.matches(".at-once")) presses.push([block]);
    if (!block.matches(".stepped")) continue;
    presses.push(...[...block.querySelectorAll(":scope > :is(ul, ol) > li + li")].map((item) => [item]));
    for (const formula of block.querySelectorAll(":scope > p .tex.display")) presses.push(...rowsOf(formula).slice(1));
  }
  presses.filter((nodes) => nodes.some((node) => node.textContent.trim() || node.querySelector("img, svg"))).forEach((nodes, k) => {
    for (const node of nodes) {
      node.classList.add("fragment");
      node.dataset.fragmentIndex = k;
    }
  });
}

// ---- A widget's player runs before the slide is left
function stepPlayer(way) {
  const player = playerOf(Reveal.getCurrentSlide());
  if (!player || player.now + way < 0 || player.now + way >= player.count) return false;
  if (player.count - 1 <= MOST_STEPPED_FRAMES) player.step(player.now + way);
  else if (way < 0) player.step(0);
  else if (player.playing) player.step(player.count - 1);
  else player.play();
  return true;
}

function onKey(event) {
  const inControl = event.target.closest?.("input, select, textarea, button, summary, canvas");
  const arrows = inControl ? {} : { ArrowRight: 1, ArrowDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1 };
  const way = { PageDown: 1, PageUp: -1, ...arrows }[event.key];
  if (!way || event.ctrlKey || event.metaKey || event.altKey || Reveal.isOverview()) return;
  event.preventDefault(); // else a slider that has been touched would take the key
  event.stopImmediatePropagation();
  if (Reveal.isPaused()) Reveal.togglePause();
  else if (event.shiftKey && event.key === " ") Reveal.prev();
  else if (!stepPlayer(way)) way > 0 ? Reveal.next() : Reveal.prev();
}

// ---- The speaker's notes, in a window of their own
let speaker;

function showNotes() {
  if (!speaker || speaker.closed) return;
  const slide = Reveal.getCurrentSlide(), title = (of) => of?.querySelector("h1, h2").innerHTML ?? "";
  speaker.document.body.innerHTML = `<h2>${Reveal.getIndices().h + 1} / ${Reveal.getTotalSlides()} · ${title(slide)}</h2>
    ${slide.querySelector(".notes").innerHTML}<p class="next">→ ${title(slide.nextElementSibling)}</p>`;
  speaker.scrollTo(0, 0);
}

function openNotes() {
  if (speaker && !speaker.closed) return speaker.focus();
  speaker = open("", "", "popup,width=900,height=700");
  if (!speaker) return;
  speaker.document.write("<!doctype html><body class=speaker>");
  speaker.document.close();
  speaker.document.title = document.title;
  speaker.document.head.append(...[...document.querySelectorAll("style")].map((style) => style.cloneNode(true)));
  speaker.addEventListener("keydown", onKey);
  addEventListener("pagehide", () => speaker.close());
  showNotes();
}

// ---- Starting
async function layOut() {
  const stage = document.querySelector(".slides");
  stage.style.width = `${NARROWEST}px`; // so that every screen has the same slides
  for (const slide of slidesOf("")) slide.style.display = "block";
  stage.offsetHeight; // a font is asked for only when text is laid out
  await document.fonts.ready;
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  document.querySelectorAll(".cover h1, section > h2").forEach(fitHeading);
  for (const slide of slidesOf(".text")) {
    narrow(slide.querySelector(".sheet"));
    paginate(slide);
  }
  slidesOf(".text").forEach(enlarge);
  slidesOf(".text").forEach(markPresses);
  for (const image of document.querySelectorAll(".text .sheet img")) {
    image.style.maxWidth = `${image.offsetWidth}px`; // else a wider screen would make it taller
  }
  for (const slide of slidesOf("")) slide.style.display = "";
}

function watchWidget(slide) {
  const cell = slide.querySelector(".cell");
  let widget;
  cell.dataset.preventSwipe = "";
  const sizes = new ResizeObserver(() => requestAnimationFrame(() => keepFitting(slide)));
  const refit = () => {
    const now = cell.querySelector(".hp-panels canvas");
    if (now === widget) return keepFitting(slide);
    if (!widget || !slide.matches(".present, .past")) playerOf(slide)?.step(0);
    widget = now; // its still picture has come to life, or Python has taken over
    fitWidget(slide);
  };
  new MutationObserver(refit).observe(cell, { childList: true, subtree: true });
  sizes.observe(cell);
  refit();
}

// On paper, each run is at its end.
function printEnds() {
  const players = slidesOf(".with-widget").map(playerOf).filter(Boolean), places = players.map((player) => player.now);
  for (const player of players) player.step(player.count - 1);
  addEventListener("afterprint", () => players.forEach((player, k) => player.step(places[k])), { once: true });
}

async function present() {
  await layOut();
  const onPaper = new Promise((done) => document.querySelector(".reveal").addEventListener("pdf-ready", done));
  await Reveal.initialize({
    width: slideWidth(), height: HEIGHT, margin: 0.01, minScale: 0.05, maxScale: 10, center: false,
    transition: "none", controls: matchMedia("(any-pointer: coarse)").matches, slideNumber: "c/t", hash: true,
    navigationMode: "linear", scrollActivationWidth: null, pdfSeparateFragments: false, pdfMaxPagesPerSlide: 1, postMessage: false,
  });
  if (Reveal.isPrintView()) await onPaper; // with ?print-pdf, reveal.js lays the pages out itself
  slidesOf(".with-widget").forEach(watchWidget);
  addEventListener("beforeprint", printEnds);
  if (!Reveal.isPrintView()) listen();
  document.body.dataset.ready = "";
}

function listen() {
  const paper = document.head.appendChild(document.createElement("style"));
  const resize = () => {
    Reveal.configure({ width: slideWidth() });
    paper.textContent = `@page { size: ${slideWidth()}px ${HEIGHT}px; margin: 0; }`;
    slidesOf(".with-widget").forEach(fitWidget);
  };
  resize();
  addEventListener("resize", resize);
  addEventListener("keydown", onKey, true);
  Reveal.addKeyBinding({ keyCode: 83, key: "S", description: "Speaker's notes" }, openNotes);
  Reveal.on("slidechanged", ({ previousSlide, currentSlide }) => {
    if (previousSlide) playerOf(previousSlide)?.pause();
    if (previousSlide?.matches(".past")) playerOf(currentSlide)?.step(0);
    document.activeElement.blur();
    showNotes();
  });
  document.getElementById("show-licences").onclick = (event) => {
    event.preventDefault();
    document.querySelector(".licences").open = true;
    document.getElementById("licences").showModal();
  };
}

present();
