// A table that is too wide is made a little smaller, or else, on a phone, listed row by row.

function fitTable(table) {
  const tooWide = () => table.scrollWidth > table.clientWidth + 1;
  table.classList.remove("tight", "listed");
  if (tooWide()) table.classList.add("tight");
  if (!tooWide() || innerWidth > 600) return;
  table.classList.replace("tight", "listed");
  const headings = table.tHead?.rows[0]?.cells ?? [];
  for (const cell of table.querySelectorAll("tbody th, tbody td")) {
    if (cell.querySelector(".heading")) continue;
    const heading = document.createElement("span"), value = document.createElement("span");
    heading.className = "heading";
    heading.innerHTML = headings[cell.cellIndex]?.innerHTML ?? "";
    value.append(...cell.childNodes);
    cell.append(heading, value);
  }
}

// The text's size changes with the window, when a fold opens, and when a cell has run.
new ResizeObserver(() => requestAnimationFrame(() => all("main table").forEach(fitTable)))
  .observe(document.querySelector("main"));
