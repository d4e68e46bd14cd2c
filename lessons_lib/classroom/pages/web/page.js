// The frame of a page: its theme, its contents and her progress. It follows theme.js.

const all = (selector) => [...document.querySelectorAll(selector)];

setTheme();
document.getElementById("theme").onclick = () => {
  store("theme", (chosenTheme = document.body.dataset.theme === "dark" ? "light" : "dark"));
  setTheme();
};
systemIsDark.onchange = () => setTheme();
addEventListener("beforeprint", () => setTheme("light"));
addEventListener("afterprint", () => setTheme());

function showProgress() {
  const passed = new Set(storedList("passed", "passed"));
  let furthest;
  for (const mark of all(".progress")) {
    const exercises = mark.dataset.exercises.split(" ").filter(Boolean);
    const done = exercises.filter((id) => passed.has(id)).length, finished = done === exercises.length;
    mark.textContent = exercises.length ? `${done} / ${exercises.length}` : "";
    mark.style.setProperty("--done", done / (exercises.length || 1));
    mark.dataset.state = !done ? "new" : finished ? "finished" : "begun";
    if (done) furthest = { mark, finished };
  }
  const start = document.getElementById("start");
  if (start && furthest) {
    const links = all(".cards .entry"), here = furthest.mark.parentNode.querySelector(".entry");
    start.href = ((furthest.finished && links[links.indexOf(here) + 1]) || here).href;
    start.textContent = start.dataset.again;
  }
}
for (const event of ["passed", "storage", "pageshow"]) addEventListener(event, showProgress);
showProgress();

const menu = document.getElementById("menu"), contents = document.getElementById("contents");
if (menu) {
  const open = (wanted) => menu.setAttribute("aria-expanded", document.body.classList.toggle("menu", wanted));
  addEventListener("click", ({ target }) => open(menu.contains(target) && !document.body.classList.contains("menu")));
  addEventListener("keydown", ({ key }) => key === "Escape" && open(false));
  contents.scrollTop = contents.querySelector("[aria-current]").offsetTop - 120;

  const links = all(".sections a");
  const headings = links.map((link) => document.getElementById(decodeURIComponent(link.hash.slice(1))));
  addEventListener("scroll", () => {
    const begun = headings.filter((heading) => heading.getBoundingClientRect().top < innerHeight / 3);
    links.forEach((link, k) => link.classList.toggle("here", k === begun.length - 1));
  }, { passive: true });
}
