// The editor's routes in api/editor.py, which its ticket opens.

const UNREACHABLE = "Loopglass is not answering. Start it again: your changes are kept.";
const RENEWAL_MILLISECONDS = 5000;

export class Server {
  #ticket = "";
  #renewals = new EventTarget();

  /** @param {() => void} renew Asks the page for a new ticket. */
  constructor(renew) {
    this.renew = renew;
  }

  /** @param {string} ticket */
  useTicket(ticket) {
    if (ticket === this.#ticket) return;
    this.#ticket = ticket;
    this.#renewals.dispatchEvent(new Event("renewed"));
  }

  /**
   * Throws an error whose words are for the person.
   * @template Reply
   * @param {string} action
   * @param {object} request
   * @returns {Promise<Reply>}
   */
  async call(action, request = {}) {
    const response = await this.#post(action, JSON.stringify(request));
    return outcomeOf(await response.text().catch(() => ""));
  }

  /**
   * @template Reply
   * @param {File} file
   * @param {object} request
   * @param {(text: string) => void} onProgress
   * @returns {Promise<Reply>}
   */
  async upload(file, request, onProgress) {
    const form = new FormData();
    form.append("request", JSON.stringify({ ...request, name: file.name }));
    form.append("file", file, "file");
    const { body } = await this.#post("upload", form);
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let last = "";
    for (let piece = await reader?.read(); piece?.value; piece = await reader?.read().catch(() => undefined)) {
      last = (last + piece.value).replace(/^(?:.*\n)*(?=.)/, "");
      if (/^\{"progress".*\n$/.test(last)) onProgress(JSON.parse(last).progress[0]);
    }
    return outcomeOf(last.startsWith('{"progress"') ? "" : last);
  }

  /**
   * A ticket that has expired is renewed once.
   * @param {string} action
   * @param {BodyInit} body
   */
  async #post(action, body) {
    const send = () => {
      const address = new URL(`../../editor/${action}?ticket=${encodeURIComponent(this.#ticket)}`, import.meta.url);
      return fetch(address, { method: "POST", body }).catch(() => Promise.reject(new Error(UNREACHABLE)));
    };
    const [used, response] = [this.#ticket, await send()];
    if (response.status !== 401) return response;
    if (used === this.#ticket) {
      this.renew();
      await new Promise((go) => {
        this.#renewals.addEventListener("renewed", go, { once: true });
        setTimeout(go, RENEWAL_MILLISECONDS);
      });
    }
    return send();
  }
}

/** @param {string} text */
function outcomeOf(text) {
  const reply = /^\{.*\}\s*$/s.test(text) ? JSON.parse(text) : { error: UNREACHABLE };
  if (reply.error) throw new Error(reply.error);
  return reply;
}

/** @param {unknown} error */
export const wordsOf = (error) => (error instanceof Error ? error.message : String(error));
