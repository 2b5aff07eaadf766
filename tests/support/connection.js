// Runs in a tab under test, before the page's own scripts. It lets studio.py wait for the server, and hold messages up.

(() => {
  // Protobuf for BackMsg(app_heartbeat=True) and ForwardMsg(heartbeat_ack=True). settling.py is the other end.
  const HEARTBEAT = Uint8Array.of(0x88, 0x01, 0x01);
  const REPLY = Uint8Array.of(0xd0, 0x01, 0x01);
  // Typed text is sent from timers up to this long. Longer ones hide a toast or put off a retry.
  const SHORT_TIMER_MILLISECONDS = 100;

  const { setTimeout, clearTimeout, setInterval } = window;
  const { send } = WebSocket.prototype;
  const timers = new Set();
  const awaitingReply = [];
  let socket = null;
  let held = null;
  let onRequest = () => {};
  let isSettling = false;
  let changes = 0;

  window.WebSocket = new Proxy(WebSocket, {
    construct(Native, parameters) {
      socket = new Native(...parameters);
      socket.addEventListener("message", intercept);
      socket.addEventListener("close", () => {
        changes++;
        for (const resume of awaitingReply.splice(0)) resume();
      });
      return socket;
    },
  });

  WebSocket.prototype.send = function (data) {
    changes++;
    onRequest();
    send.call(this, data);
  };

  const { fetch } = window;
  const requests = new Set();
  window.fetch = (address, options) => {
    const answer = fetch(address, options);
    if (!String(address).includes("/view/editor/")) return answer;
    const whole = answer.then((reply) => reply.clone().text()).catch(() => {});
    changes++;
    requests.add(whole);
    whole.then(() => requests.delete(whole));
    return answer;
  };

  /** The page must not hear a reply to a heartbeat, which it did not send. */
  function intercept(event) {
    const bytes = new Uint8Array(event.data);
    const isReply = bytes.length === REPLY.length && REPLY.every((byte, index) => bytes[index] === byte);
    if (isReply) awaitingReply.shift()?.();
    else held?.push(event.data);
    if (isReply || held) event.stopImmediatePropagation();
  }

  window.setTimeout = (action, delay, ...rest) => {
    const id = setTimeout(action, delay, ...rest);
    if (!(delay > SHORT_TIMER_MILLISECONDS)) {
      timers.add(id);
      setTimeout(() => timers.delete(id), delay);
    }
    return id;
  };

  window.clearTimeout = (id) => {
    timers.delete(id);
    clearTimeout(id);
  };

  // A part that redraws on a timer skips its turns meanwhile. On a slow machine it could keep the server busy for good.
  window.setInterval = (action, ...rest) => {
    const isRedraw = String(action).includes("sendUpdateWidgetsMessage");
    return setInterval(isRedraw ? () => isSettling || action() : action, ...rest);
  };

  // A list that is open closes when the form scrolls.
  addEventListener("scroll", () => changes++, { capture: true });

  const nextFrame = () => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));

  /** Two rounds, since a timer may set another. Not until none is left, since some poll for ever. */
  async function pageHasCaughtUp() {
    for (let round = 0; round < 2; round++) {
      const pending = [...timers];
      do await nextFrame();
      while (pending.some((id) => timers.has(id)));
    }
  }

  function serverHasAnswered() {
    send.call(socket, HEARTBEAT);
    return new Promise((resume) => awaitingReply.push(resume));
  }

  function showsNoRun() {
    const editor = document.querySelector(".st-key-editor [data-testid=stBidiComponentIsolated]");
    if (document.querySelector(".st-key-editor") && !editor?.shadowRoot?.querySelector(".editor.ready")) return false;
    return document.querySelector('[data-test-script-state="notRunning"]');
  }

  window.testConnection = {
    /** An answer can make the page send again, so this goes on until one changes nothing. */
    async settle() {
      isSettling = true;
      for (;;) {
        const before = changes;
        const isOpen = socket?.readyState === WebSocket.OPEN;
        if (isOpen) await serverHasAnswered();
        await Promise.all(requests);
        await pageHasCaughtUp();
        if (isOpen && changes === before && (held || showsNoRun())) break;
      }
      isSettling = false;
      return true;
    },
    holdAnswers() {
      held = [];
    },
    releaseAnswers() {
      const answers = held;
      held = null;
      for (const data of answers) socket.dispatchEvent(new MessageEvent("message", { data }));
    },
    nextRequest: () => new Promise((sent) => (onRequest = sent)),
  };
})();
