// The routes of api/chat.py. A visitor is known by a secret that this browser made up, and that no other can read.

import { Links } from "../run_view/links.js";

const HOME = location.pathname.replace(/\/$/, "");
const UNREACHABLE = "The chat is not answering. Try again in a moment: what you typed is kept.";

/** @param {number} bytes */
export const randomId = (bytes) =>
  [...crypto.getRandomValues(new Uint8Array(bytes))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Not a cookie, which browsers keep from a page inside another site's frame. Some keep storage from it too.
 * @param {"localStorage" | "sessionStorage"} shelf
 * @param {string} name
 * @param {string} [value]
 */
export function stored(shelf, name, value) {
  try {
    if (value) window[shelf].setItem(`${HOME} ${name}`, value);
    return window[shelf].getItem(`${HOME} ${name}`);
  } catch {
    return value ?? null;
  }
}

const HEADERS = {
  "X-Visitor": stored("localStorage", "visitor") ?? stored("localStorage", "visitor", randomId(24)) ?? "",
};

/**
 * Throws an error whose words are for the person.
 * @template Reply
 * @param {string} path
 * @param {FormData | object} [sent]
 * @returns {Promise<Reply>}
 */
export async function call(path, sent) {
  const body = sent instanceof FormData ? sent : sent && JSON.stringify(sent);
  const reply = await fetch(`${HOME}/${path}`, { method: sent ? "POST" : "GET", headers: HEADERS, body })
    .then((response) => response.json())
    .catch(() => ({ error: UNREACHABLE }));
  if (reply.error) throw new Error(reply.error);
  return reply;
}

/** A run's files and tables. */
export class RunLinks extends Links {
  headers = HEADERS;

  /** @param {string} run */
  constructor(run) {
    super(
      () => ({ run }),
      () => {},
    );
  }

  /** @param {string} path */
  address(path) {
    return `${HOME}/runs/${this.pass().run}/${path}`;
  }
}
