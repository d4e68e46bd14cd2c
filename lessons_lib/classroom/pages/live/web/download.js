// The lesson as a notebook, with her edits, and a place for the edits whose cells are gone.

function downloadNotebook(cells, leftovers) {
  const textOf = ({ id, source }) => cells.find((cell) => cell.id === id)?.text ?? source;
  const notebook = { ...lesson.notebook, cells: lesson.notebook.cells.map((cell) => ({ ...cell, source: textOf(cell) })) };
  if (leftovers.length) {
    const source = [words.leftovers, ...leftovers.map(({ text }) => text.replace(/^/gm, "    "))].join("\n\n---\n\n");
    notebook.cells.push({ cell_type: "markdown", id: "earlier-edits", metadata: {}, source });
  }
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  const href = URL.createObjectURL(file);
  element("a", { href, download: `${lesson.name}.ipynb` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function showLeftovers(leftovers) {
  if (!leftovers.length) return;
  const fold = element("details", { className: "leftovers" });
  add(fold, "summary", { textContent: words.leftovers });
  for (const { text } of leftovers) add(fold, "pre", { textContent: text });
  statusLine.after(fold);
}
