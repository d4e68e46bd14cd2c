// The browser's storage, which it may deny, and which may be full.

function stored(key) {
  try {
    return localStorage.getItem(`hyperplane-lessons:${key}`);
  } catch {
    return null;
  }
}

// Says whether it could. Null removes the key.
function store(key, text) {
  try {
    localStorage[text === null ? "removeItem" : "setItem"](`hyperplane-lessons:${key}`, text);
    return true;
  } catch {
    return false;
  }
}

// A list is stored as {version: 1, NAME: [...]}. This gives null for what a page must not overwrite.
function storedList(key, name) {
  try {
    const { version, [name]: list } = JSON.parse(stored(key)) ?? { version: 1, [name]: [] };
    return version === 1 && Array.isArray(list) ? list : null;
  } catch {
    return null;
  }
}

// Every tab shares the storage, so each change starts from a fresh read. Says whether it was kept.
function changeList(key, name, change) {
  const list = storedList(key, name);
  return !!list && store(key, JSON.stringify({ version: 1, [name]: change(list) }));
}

// Calls `follow(text)` when another tab changes the key.
function watchStored(key, follow) {
  addEventListener("storage", (event) => event.key === `hyperplane-lessons:${key}` && follow(event.newValue));
}
