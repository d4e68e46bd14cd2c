// Shows HTML that Python wrote, and reports what is done to its named inputs.
// A file goes up in pieces, because the server drops a message of more than 10 MB.
const PIECE = 2_000_000;

async function upload(model, file) {
  const about = { file: file.name, size: file.size };
  const end = file.size > model.get("most_bytes") ? 0 : file.size; // Python refuses it by its size
  let start = 0;
  do {
    const piece = await file.slice(start, Math.min(start + PIECE, end)).arrayBuffer();
    model.send({ name: "upload", value: { ...about, start } }, undefined, [piece]);
    start += PIECE;
  } while (start < end);
}

function render({ model, el }) {
  el.classList.add("hp-form");
  const paint = () => {
    const focused = el.contains(document.activeElement) && document.activeElement.name;
    const left = el.querySelector(".hp-scroll")?.scrollLeft ?? 0;
    el.innerHTML = model.get("html");
    el.classList.remove("hp-busy");
    el.querySelector(".hp-scroll")?.scrollTo(left, 0);
    if (focused) el.querySelector(`[name="${focused}"]`)?.focus({ preventScroll: true });
  };
  const report = ({ name, type, value, checked, files }) => {
    if (type === "file" && !files.length) return;
    el.classList.add("hp-busy");
    if (type === "file") upload(model, files[0]);
    else model.send({ name, value: type === "checkbox" ? checked : value });
  };
  let asked = false; // of several views of one model, only the one that was clicked downloads
  el.addEventListener("change", ({ target }) => target.name && report(target));
  el.addEventListener("click", ({ target }) => {
    if (target.tagName !== "BUTTON") return;
    asked = true;
    report(target);
  });
  model.on("change:html", paint);
  model.on("msg:custom", ({ download }, [content]) => {
    if (!download) return el.classList.remove("hp-busy");
    if (!asked) return;
    asked = false;
    const href = URL.createObjectURL(new Blob([content], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  paint();
}

export default { render };
