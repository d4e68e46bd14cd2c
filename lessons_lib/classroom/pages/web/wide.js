// What is too wide for the screen is made smaller. If that is not enough, a formula scrolls, and a
// table on a phone is listed row by row.

const SMALLEST_FORMULA = 0.7;
const tooWide = (node) => node.scrollWidth > node.clientWidth + 1;
let fitted = new WeakSet();

function fitTable(table) {
  if (tooWide(table)) table.classList.add("tight");
  if (!tooWide(table) || innerWidth > 600) return;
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

// Each is measured once, when it is first laid out. All are read before any changes, which is quicker.
function fitWide() {
  const fresh = (selector) => all(selector).filter((node) => !fitted.has(node) && node.clientWidth && fitted.add(node));
  fresh("main table").filter(tooWide).forEach(fitTable);
  const formulas = fresh("main .tex.display, main .tex.long").filter(tooWide);
  const scales = formulas.map((formula) => Math.max(SMALLEST_FORMULA, (formula.clientWidth - 6) / formula.scrollWidth));
  formulas.forEach((formula, k) => formula.style.setProperty("--scale", scales[k]));
}

function fitAfresh() {
  fitted = new WeakSet();
  for (const table of all("main table")) table.classList.remove("tight", "listed");
  for (const formula of all("main .tex[style]")) formula.style.removeProperty("--scale");
  fitWide();
}

// A phone's keyboard and address bar change only the window's height.
let fittedWidth = innerWidth;
addEventListener("resize", () => {
  if (fittedWidth !== innerWidth) fitAfresh();
  fittedWidth = innerWidth;
});
addEventListener("toggle", fitWide, true);
document.fonts.addEventListener("loadingdone", fitAfresh);
fitWide();
