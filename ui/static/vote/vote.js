// The page on the audience's phones. It asks once a second what the screen shows.

import { button, find, findAll, setText } from "../dom.js";

/** @import { RoomScreen } from "../run_view/types.js" */

const options = find(document, ".options");
let [asked, heard, drawn] = [0, 0, ""];

/** @param {{ ballot: string, option: number }} [vote] */
async function exchange(vote) {
  const number = ++asked;
  try {
    const sent = vote && { method: "POST", body: JSON.stringify(vote) };
    const said = await (await fetch(`${location.pathname}/ballot`, sent)).json();
    if (number < heard) return; // It was overtaken by a vote.
    heard = number;
    setText(find(document, ".trouble"), said.error ?? "");
    if (!said.error) draw(said);
  } catch {
    const lost = vote ? "Your vote did not arrive. Press it again." : "Loopglass is not answering. This keeps trying.";
    setText(find(document, ".trouble"), lost);
  }
}

/** @param {Required<RoomScreen> & { yours: number | null }} screen */
function draw({ task, text, ballot, options: labels, is_closed, outcome, yours }) {
  if (drawn !== JSON.stringify([ballot, labels]))
    options.replaceChildren(...labels.map((label, option) => button(label, "", () => exchange({ ballot, option }))));
  drawn = JSON.stringify([ballot, labels]);
  for (const [option, one] of findAll(options, "button").entries())
    Object.assign(one, { ariaPressed: String(option === yours), disabled: is_closed });
  const standing = yours === null ? "Choose one." : "Your vote is counted. You can still change it.";
  setText(find(document, "h1"), labels.length ? "What will it do next?" : "On the screen");
  setText(find(document, ".its-task"), task && `Its task: ${task}`);
  setText(find(document, ".latest"), text);
  setText(
    find(document, ".outcome"),
    outcome || (labels.length ? standing : "Watch the screen. The next vote appears here."),
  );
}

for (;;) {
  await exchange();
  await new Promise((later) => setTimeout(later, 1000));
}
