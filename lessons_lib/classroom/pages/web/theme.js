// Dark or light, before the first paint: her choice, or else the system's.

const THEME = "hyperplane-lessons:theme", systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function stored(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null; // a browser may deny storage
  }
}

function setTheme(theme = stored(THEME) ?? (systemIsDark.matches ? "dark" : "light")) {
  document.documentElement.dataset.theme = theme;
  if (document.body) document.body.dataset.theme = theme; // widgets watch the body
}

setTheme();
