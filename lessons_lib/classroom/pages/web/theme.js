// Dark or light, before the first paint: her choice, or else the system's.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let chosenTheme = stored("theme");

function setTheme(theme = chosenTheme ?? (systemIsDark.matches ? "dark" : "light")) {
  document.documentElement.dataset.theme = theme;
  if (document.body) document.body.dataset.theme = theme; // widgets watch the body
}

setTheme();
