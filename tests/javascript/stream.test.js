import assert from "node:assert/strict";
import { test } from "node:test";
import { Stream } from "../../ui/static/run_view/stream.js";

/** An open stream, with stand-ins for the two things that it needs of a browser. */
function opened() {
  const [sources, heard] = [[], []];
  globalThis.document = Object.assign(new EventTarget(), { hidden: false });
  globalThis.EventSource = class {
    static CLOSED = 2;
    readyState = 1;
    constructor(address) {
      this.address = address;
      sources.push(this);
    }
    close() {
      this.readyState = EventSource.CLOSED;
    }
    send(...updates) {
      this.onmessage({ data: JSON.stringify(updates) });
    }
  };
  const stream = new Stream(
    () => `after=${heard.length}`,
    (...updates) => heard.push(updates),
    () => heard.push("refused"),
  );
  stream.open();
  const stillOpen = () =>
    sources.filter((source) => source.readyState !== EventSource.CLOSED).map((source) => source.address);
  return { stream, sources, heard, stillOpen };
}

test("it goes on from where it had got to, until every run has ended", () => {
  const { sources, heard, stillOpen } = opened();
  sources[0].send({ going: false }, { going: true });
  sources[0].onerror();
  assert.deepEqual(stillOpen(), ["after=1"]);
  sources[1].send({ going: false }, { going: false });
  assert.deepEqual([stillOpen(), heard.length], [[], 2]);
});

test("a hidden tab holds no stream, and nor does a view that has gone", () => {
  const { stream, stillOpen } = opened();
  const countWhen = (hidden) => {
    Object.assign(document, { hidden }).dispatchEvent(new Event("visibilitychange"));
    return stillOpen().length;
  };
  assert.deepEqual([countWhen(true), countWhen(false)], [0, 1]);
  stream.destroy();
  assert.equal(countWhen(false), 0);
});

test("a refusal is reported, and it tries again later rather than at once", (context) => {
  const timers = context.mock.method(globalThis, "setTimeout", () => 1);
  const { sources, heard, stillOpen } = opened();
  sources[0].close();
  sources[0].onerror();
  assert.deepEqual([heard, stillOpen()], [["refused"], []]);
  const [tryAgain] = timers.mock.calls[0].arguments;
  tryAgain();
  assert.equal(stillOpen().length, 1);
});
