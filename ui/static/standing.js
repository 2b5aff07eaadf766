// The status line, the four meters and the Loop view.

import { setText } from "./dom.js";

export const READY = { phase: "ready", status: "Ready", caption: "The agent goes round this loop until it can answer." };

export function drawStatus(root, now, busy) {
  const status = root.querySelector(".status");
  status.className = `status ${now.phase}${busy ? " busy" : ""}`;
  setText(status, now.status);
  const loop = root.querySelector(".loop");
  loop.dataset.phase = now.phase;
  setText(loop.querySelector(".count"), now.phase === "answer" ? "✓ Answered" : now.step ? `Step ${now.step}` : "");
  setText(loop.querySelector(".caption"), now.caption);
}

export function drawMeters(root, meters, elapsed) {
  const { limit, text } = meters.time;
  const used = Math.min(elapsed, limit);
  const all = { ...meters, time: { text: `${clockText(used)} of ${text}`, share: used / limit } };
  for (const meter of root.querySelectorAll("[data-meter]")) {
    const { text, share } = all[meter.dataset.meter];
    setText(meter.querySelector("b"), text);
    meter.querySelector("i i").style.transform = `scaleX(${share})`;
    meter.classList.toggle("nearly", share >= 0.8);
  }
}

function clockText(seconds) {
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}
