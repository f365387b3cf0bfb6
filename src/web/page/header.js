// What every screen has: its title and clock, the state of the link, and alarms.

import { element, fill } from "./dom.js";

const part = (id) => document.getElementById(id);

export function showTitle(title) {
  part("title").textContent = title;
  document.title = title ? `${title} · Ghostpool` : "Ghostpool";
}

export const showClock = (text) => fill(part("clock"), text);

export function showLink(state) {
  const [text, tone] = {
    none: ["", "dim"],
    joining: ["○ joining", "dim"],
    live: ["● live", "good"],
    lost: ["✕ lost", "alarm"],
  }[state];
  fill(part("link"), text);
  part("link").className = `pill ${tone}`;
}

// Each is a tone, "alarm" or "warning", and its text.
export function showAlarms(alarms) {
  fill(
    part("alarms"),
    alarms.map(([tone, text]) => element(`p.${tone}`, text)),
  );
}
