// Unpacks the redraws that api/batching.py sends as one message, so that the page is drawn once for each.
// It also tells presses.js of the traffic, since Streamlit shows that it is busy only once the server says so.

const SPARE_FIELD = [0xfa, 0x7f];

export default function () {
  // Streamlit keeps its connection to itself, so each one is met when it first sends something.
  if ("unpacks" in WebSocket.prototype.send) return;
  const [send, met] = [WebSocket.prototype.send, new WeakSet()];
  WebSocket.prototype.send = function (data) {
    if (!met.has(this) && this.url.endsWith("/_stcore/stream")) {
      met.add(this);
      this.addEventListener("message", ({ data }) => {
        document.dispatchEvent(new Event("loopglass-heard"));
        for (const one of bundledWith(data)) this.dispatchEvent(new MessageEvent("message", { data: one }));
      });
      send.call(this, "I take bundles");
    }
    document.dispatchEvent(new Event("loopglass-sent"));
    send.call(this, data);
  };
  Object.assign(WebSocket.prototype.send, { unpacks: true });
}

/** @param {ArrayBuffer} message */
export function* bundledWith(message) {
  const bytes = new Uint8Array(message);
  let at = 0;
  while (SPARE_FIELD.every((byte, index) => bytes[at + index] === byte)) {
    at += SPARE_FIELD.length;
    let length = 0; // Seven bits to a byte, lowest first. The top bit says that more follow.
    for (let weight = 1, hasMore = true; hasMore; weight *= 128) {
      length += (bytes[at] & 127) * weight;
      hasMore = bytes[at++] > 127;
    }
    yield message.slice(at, at + length);
    at += length;
  }
}
