// Finds a student's questions, keeps her draft and writes her answer text (see answer_text.py).
// The syntax is old, as some phones are.
const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);
const boxes = Array.from(document.querySelectorAll("#work input"));
const LAST_NUMBER = "hyperplane-homework/" + DATA.salt;
let student = null; // her number, and the fingerprint of her questions
let changed = 0; // when she last typed, in seconds

// A browser may forbid storage. The page then works, and says that it keeps no draft.
function remember(storage, name, value) {
  try {
    if (value === null) window[storage].removeItem(name);
    else window[storage].setItem(name, value);
  } catch (error) {
    byId("no-draft").hidden = false;
  }
}

function recall(storage, name) {
  try {
    return window[storage].getItem(name) || "";
  } catch (error) {
    byId("no-draft").hidden = false;
    return "";
  }
}

// Each box is kept by itself, so that a forgotten tab cannot undo the work done in another.
const draftName = (box) => ["hyperplane-homework", student.fingerprint, student.number, box].join("/");

const encode = (text) => text.replace(/[^0-9]/g, (c) => DATA.letters[c] || "U" + hex(c.charCodeAt(0), 4));

function showCount(id, test) {
  byId(id).lastChild.textContent = boxes.filter(test).length;
  byId(id).hidden = !boxes.some(test);
}

function showText() {
  showCount("empty", (box) => !box.value.trim());
  showCount("miscounted", (box) => !box.validity.valid);
  const answers = boxes.map((box) => "X" + encode(box.value.trim())).join("");
  const fields = [DATA.head, student.fingerprint, encode(student.number), answers, "Z" + hex(changed, 8)];
  const check = hexOf(sha256(fields.join(""))).slice(0, 6);
  byId("text").value = fields.concat(check, "END").join("-");
}

function say(id) {
  for (const message of document.querySelectorAll(".outcome")) message.hidden = message.id !== id;
}

function loadDraft() {
  boxes.forEach((box) => (box.value = recall("localStorage", draftName(box.name))));
  changed = Number(recall("localStorage", draftName("changed")));
  showText();
}

function enter(typed) {
  const number = typed.normalize("NFKC").replace(/[^!-~]/g, "").toUpperCase();
  const record = DATA.students[slowHash(number, DATA.salt, DATA.rounds).slice(0, 12)];
  // A spreadsheet may have taken the leading zeros from the teacher's roster.
  if (!record && number[0] === "0") return enter(number.replace(/^0+/, ""));
  if (!record) return say("unknown");
  const [fingerprint, ...questions] = record.split("|");
  student = { number, fingerprint };
  document.querySelectorAll(".prompt").forEach((prompt, k) => {
    const [wording, ...values] = questions[k].split(" ");
    prompt.textContent = DATA.wordings[wording].replace(/\{\}/g, () => values.shift());
  });
  for (const place of document.querySelectorAll(".number")) place.textContent = number;
  remember("sessionStorage", LAST_NUMBER, number); // for a reload, but not for the next visitor
  loadDraft();
  say(null);
  byId("door").hidden = true;
  byId("work").hidden = false;
  scrollTo(0, 0);
}

function leave() {
  remember("sessionStorage", LAST_NUMBER, null);
  student = null;
  byId("number").value = "";
  say(null);
  byId("work").hidden = true;
  byId("door").hidden = false;
}

byId("door").addEventListener("submit", (event) => {
  event.preventDefault();
  say("looking");
  setTimeout(() => enter(byId("number").value), 30); // lets that message be painted first
});

byId("work").addEventListener("input", (event) => {
  changed = Math.max(changed + 1, Math.floor(Date.now() / 1000));
  remember("localStorage", draftName(event.target.name), event.target.value);
  remember("localStorage", draftName("changed"), changed);
  const copiedBefore = !byId("copied").hidden || !byId("saved").hidden || !byId("stale").hidden;
  say(copiedBefore ? "stale" : null);
  showText();
});

addEventListener("storage", () => student && loadDraft());

byId("copy").addEventListener("click", () => {
  byId("text").select();
  byId("text").setSelectionRange(0, byId("text").value.length);
  // navigator.clipboard is absent over plain http, and in many apps' browsers.
  say(document.execCommand("copy") ? "copied" : "not-copied");
});

byId("save").addEventListener("click", () => {
  const link = document.createElement("a");
  link.href = "data:text/plain," + byId("text").value;
  link.download = "homework-" + student.number + ".txt";
  document.body.appendChild(link).click();
  link.remove();
  say("saved");
});

byId("leave").addEventListener("click", leave);

byId("erase").addEventListener("click", () => {
  if (!confirm(byId("erase").dataset.question)) return;
  for (const name of boxes.map((box) => box.name).concat("changed")) {
    remember("localStorage", draftName(name), null);
  }
  leave();
});

byId("no-script").hidden = true;
byId("door").hidden = false;
if (recall("sessionStorage", LAST_NUMBER)) enter(recall("sessionStorage", LAST_NUMBER));
