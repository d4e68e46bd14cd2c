// Loading the runtime, and talking to the worker that runs it.

// In milliseconds. The library's own guard, which stops most endless loops, comes before PATIENCE.
const START_LIMIT = 180000, PATIENCE = 12000, GRACE = 3000;

// A module worker and WebAssembly's exceptions are the newest things that Pyodide needs.
const browserIsRecent = () => !!(window.Worker && window.DecompressionStream && window.WebAssembly?.Tag);

function loadPiece(name) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = lesson.runtime + name;
    script.onload = script.onerror = () => {
      script.remove();
      if (script.piece) resolve(script.piece);
      else reject(new Error(name));
    };
    document.head.append(script);
  });
}

// `progress(share)` hears of each piece that arrives.
async function loadRuntime(progress) {
  const count = Object.values(lesson.pieces).flat().length, files = {};
  let done = 0;
  const load = (name) => loadPiece(name).then((piece) => { progress(++done / count); return piece; });
  await Promise.all(Object.entries(lesson.pieces).map(async ([role, names]) => {
    files[role] = await Promise.all(names.map(load));
  }));
  return files;
}

// One worker. It takes one message at a time, and any failure ends it.
class Python {
  async start(files) {
    const begun = performance.now();
    this.worker = new Worker(`data:text/javascript,${encodeURIComponent(lesson.worker)}`, { type: "module" });
    this.worker.onmessage = ({ data }) => (data.failure ? this.end(data.failure) : this.waiting?.resolve(data.reply));
    this.worker.onerror = (event) => this.end(event.message);
    await this.send({ files, language: lesson.language }, START_LIMIT);
    this.patience = Math.max(PATIENCE, 5 * (performance.now() - begun)); // a slow device gets longer
  }

  // With `limited`, Python is interrupted when its time is up, and ended if it takes no notice.
  async ask(message, limited) {
    const limit = limited ? this.patience : Infinity;
    return JSON.parse(await this.send({ message: JSON.stringify(message), limit }, limit + GRACE));
  }

  send(data, limit) {
    const timer = limit < Infinity && setTimeout(() => this.end("no answer"), limit);
    return new Promise((resolve, reject) => {
      this.waiting = { resolve, reject };
      this.worker.postMessage(data);
    }).finally(() => clearTimeout(timer));
  }

  end(reason) {
    this.worker?.terminate();
    this.waiting?.reject(new Error(reason));
  }
}
