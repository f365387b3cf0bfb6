// Chooses the screen from the address, and keeps its stream open while the page can be seen.

import { element } from "./dom.js";
import { showAlarms, showClock, showLink, showTitle } from "./header.js";
import { listScreen } from "./list_screen.js";
import { follow } from "./stream.js";
import { setToken, takeToken } from "./token.js";
import { worldScreen } from "./world_screen.js";

const main = document.querySelector("main");
let stop = () => {};
let screen = null; // its `root`, and `take(topic, value)`, `lose(reason)` and perhaps `close()`

function show(root, next = null) {
  screen?.close?.();
  screen = next;
  main.replaceChildren(root);
  showClock("");
  showAlarms([]);
}

function askForToken(heading, reason) {
  const input = Object.assign(element("input"), {
    type: "password",
    ariaLabel: "Token",
    placeholder: "Token or link",
    required: true,
  });
  const form = element("form.row", input, element("button", "Open"));
  form.onsubmit = (event) => {
    event.preventDefault();
    setToken(input.value);
    open();
  };
  show(element("div.card.notice", element("h2", heading), element("p.dim", reason), form));
  showLink("none");
  showTitle("");
}

const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

function broke(code, reason) {
  if (code === 401) {
    askForToken(
      "This token does not work",
      "It is wrong, or has been revoked. Ask for a new link.",
    );
  } else if ([403, 404, 429].includes(code)) {
    const heading = element("h2", "Nothing to show");
    const back = Object.assign(element("a.real", "All worlds"), { href: "#" });
    show(element("div.card.notice", heading, element("p", sentence(reason)), element("p", back)));
    showLink("none");
  } else {
    const text = "The server is lost, so nothing here is live. Joining again…";
    showLink("lost");
    showAlarms([["alarm", text]]);
    screen?.lose(text);
  }
}

function listen() {
  const token = takeToken();
  const world = new URLSearchParams(location.hash.slice(1)).get("world");
  stop();
  if (!token) {
    askForToken("Open your link", "It is in your invitation, or the bridge printed it.");
    return;
  }
  showTitle(world ?? "");
  showLink("joining");
  const take = (topic, value) => {
    if (!screen) {
      const next = world === null ? listScreen() : worldScreen(world);
      show(next.root, next);
    }
    screen.take(topic, value);
  };
  stop = follow(world, token, { take, broke });
}

function open() {
  show("");
  listen();
}

addEventListener("hashchange", open);
addEventListener("ghostpool-leave", () => {
  setToken(null);
  open();
});
// A forgotten tab must not keep a world awake, nor use one of the browser's six connections.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) return listen();
  stop();
  screen?.lose("Joining again…");
});
open();
