// In a saved file, this stands in for stream.js and links.js, and answers from what the file holds.

import { setText } from "../dom.js";
import { SourceDialog } from "./source.js";

const NOT_HERE = "This saved run does not hold the documents and files that it used.";

export class Stream {
  constructor(address, onUpdate) {
    this.open = () => onUpdate({ patches: saved.patches, status: saved.data.status, question: 0, going: false });
  }

  close() {}
}

export class Links {
  serve(root, dialog) {
    const source = new SourceDialog(dialog, () => ({ error: NOT_HERE }));
    root.addEventListener("open-source", ({ detail }) => source.open(detail));
    root.addEventListener("download-file", ({ target }) => setText(target, NOT_HERE));
  }

  json(path) {
    const { parts, request, reply } = saved.packets[path.split("/")[1]];
    return { parts: parts.map((part) => ({ ...part, pieces: list(part.pieces) })), request: { ...request, messages: list(request.messages) }, reply };
  }
}

/** Each list is kept as how much of an earlier one it starts with, and what follows. */
function list(number) {
  const chain = [];
  for (; number !== null; number = saved.lists[number][0]) chain.unshift(saved.lists[number]);
  return chain.reduce((whole, [, shared, rest]) => whole.slice(0, shared).concat(rest), []);
}
