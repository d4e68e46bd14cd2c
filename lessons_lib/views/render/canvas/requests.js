// Requests to the model, one at a time. A newer one replaces its like in the queue, so the picture
// never falls behind the hand.

const SLOW = 300, VERY_SLOW = 15000; // milliseconds

class Requests {
  // `notice` is where the reader learns that an answer is late, or will not come.
  constructor(model, notice, words) {
    Object.assign(this, { model, notice, words, queue: [], busy: false, timers: [] });
  }

  // Requests with one `key` replace each other. A `quiet` one is never called late.
  send(request, onReply, { key, quiet } = {}) {
    if (key && this.queue.at(-1)?.key === key) this.queue.pop();
    this.queue.push({ request, onReply, key, quiet });
    if (!quiet) this.expect();
    if (!this.busy) this.drain();
  }

  async drain() {
    this.busy = true;
    while (this.queue.length) {
      const { request, onReply } = this.queue.shift();
      let reply;
      try {
        reply = await this.model.ask(request);
      } catch (error) {
        this.queue = [];
        this.settle(error.message);
        break;
      }
      this.settle(reply.error);
      if (this.queue.some(({ quiet }) => !quiet)) this.expect();
      // The next request leaves before this reply is painted.
      if (!reply.error) queueMicrotask(() => onReply(reply));
    }
    this.busy = false;
  }

  // Whether a request is queued, or the reader is waiting for an answer.
  get pressing() { return this.queue.length + this.timers.length > 0; }

  expect() {
    if (this.timers.length) return;
    const say = (text, delay) => setTimeout(() => this.say(text), delay);
    this.timers = [say(this.words.working, SLOW), say(this.words.stuck, VERY_SLOW)];
  }

  settle(text = "") {
    this.timers.splice(0).forEach(clearTimeout);
    this.say(text);
  }

  say(text) {
    if (this.notice.textContent !== text) this.notice.textContent = text;
  }
}
