// Shows HTML that Python wrote, and reports what is done to its named inputs.
// A file goes up in pieces, because the server drops a message of more than 10 MB.
const PIECE = 2_000_000;

async function upload(ask, file, mostBytes) {
  const about = { file: file.name, size: file.size };
  const end = file.size > mostBytes ? 0 : file.size; // Python refuses it by its size
  let start = 0;
  do {
    const piece = await file.slice(start, Math.min(start + PIECE, end)).arrayBuffer();
    await ask({ name: "upload", value: { ...about, start } }, [piece]);
    start += PIECE;
  } while (start < end);
}

function download([{ download }, buffers]) {
  if (!download) return;
  const href = URL.createObjectURL(new Blob(buffers));
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function render({ model, el }) {
  el.classList.add("hp-form");
  const ask = kernelAsker(model, model.get("gone"));
  const paint = () => {
    const focused = el.contains(document.activeElement) && document.activeElement.name;
    const left = el.querySelector(".hp-scroll")?.scrollLeft ?? 0;
    el.innerHTML = model.get("html");
    el.querySelector(".hp-scroll")?.scrollTo(left, 0);
    if (focused) el.querySelector(`[name="${focused}"]`)?.focus({ preventScroll: true });
  };
  const report = async ({ name, type, value, checked, files }) => {
    if (type === "file" && !files.length) return;
    el.classList.add("hp-busy");
    try {
      if (type === "file") await upload(ask, files[0], model.get("most_bytes"));
      else download(await ask({ name, value: type === "checkbox" ? checked : value }));
    } catch ({ message }) {
      paint(); // the inputs go back to what Python last knew
      const alert = Object.assign(document.createElement("p"), { textContent: message });
      alert.setAttribute("role", "alert");
      el.prepend(alert);
    }
    el.classList.remove("hp-busy");
  };
  el.addEventListener("change", ({ target }) => target.name && report(target));
  el.addEventListener("click", ({ target, detail }) => {
    // The second click of a double click would answer a question that she has not seen.
    const button = target.closest("button");
    if (button && detail < 2 && !el.classList.contains("hp-busy")) report(button);
  });
  model.on("change:html", paint);
  paint();
}

export default { render };
