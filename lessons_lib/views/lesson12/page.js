// Shows HTML that Python wrote, and reports what is done to its named inputs.
// A file goes up in pieces, because the server drops a message of more than 10 MB.
const PIECE = 2_000_000;

async function upload(ask, file, mostBytes) {
  const about = { file: file.name, size: file.size };
  const end = file.size > mostBytes ? 0 : file.size; // Python refuses it by its size
  let start = 0;
  do {
    const piece = await file.slice(start, Math.min(start + PIECE, end)).arrayBuffer();
    await ask({ name: "upload", value: JSON.stringify({ ...about, start }) }, [piece]);
    start += PIECE;
  } while (start < end);
}

function download([{ download }, buffers]) {
  if (!download) return;
  const href = URL.createObjectURL(new Blob(buffers));
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function request({ type, name, value, checked }) {
  if (type === "checkbox") return { name: checked ? "keep" : "drop", value };
  return { name, value: type === "text" ? JSON.stringify(value) : value };
}

function render({ model, el }) {
  el.classList.add("hp-form");
  const ask = kernelAsker(model, model.get("gone"));
  const paint = () => {
    const focused = el.contains(document.activeElement) ? document.activeElement : {};
    const left = el.querySelector(".hp-scroll")?.scrollLeft ?? 0;
    el.innerHTML = model.get("html");
    el.querySelector(".hp-scroll")?.scrollTo(left, 0);
    // Each listens for itself: a repaint may remove the file input while its dialog is open.
    for (const input of el.querySelectorAll("input, select")) input.onchange = () => report(input);
    const same = ({ name, value }) => name === focused.name && value === focused.value;
    [...el.querySelectorAll("[name]")].find(same)?.focus({ preventScroll: true });
  };
  const report = async (input) => {
    if (input.files?.length === 0) return;
    el.classList.add("hp-busy");
    try {
      if (input.files) await upload(ask, input.files[0], model.get("most_bytes"));
      else download(await ask(request(input)));
    } catch ({ message }) {
      paint(); // the inputs go back to what Python last knew
      const alert = Object.assign(document.createElement("p"), { textContent: message });
      alert.setAttribute("role", "alert");
      el.prepend(alert);
    }
    el.classList.remove("hp-busy");
  };
  el.addEventListener("keydown", ({ target, key, isComposing }) => {
    // JupyterLab cancels the change that Enter would make. Leaving the box makes it too.
    if (target.type !== "text" || key !== "Enter" || isComposing) return;
    target.blur();
    target.focus();
  });
  el.addEventListener("click", ({ target, detail }) => {
    // The second click of a double click would answer a question that she has not seen.
    const button = target.closest("button");
    if (button && detail < 2 && !el.classList.contains("hp-busy")) report(button);
  });
  model.on("change:html", paint);
  paint();
}

export default { render };
