// The only way that the page makes elements. Strings become text nodes, so a name is never markup.

// `kind` is a tag and its classes, as in "p.dim".
export function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export function button(label, name, act) {
  return Object.assign(element("button", label), { type: "button", ariaLabel: name, onclick: act });
}

// Leaves what is there if it is the same, so that a tap or a selection survives an update.
export function fill(parent, ...children) {
  const fresh = [...element("div", ...children).childNodes];
  const old = [...parent.childNodes];
  fresh.forEach((child, i) => {
    if (!old[i]) parent.append(child);
    else if (!old[i].isEqualNode(child)) old[i].replaceWith(child);
  });
  old.slice(fresh.length).forEach((child) => child.remove());
}

export function clockText(seconds) {
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  const hours = seconds >= 3600 ? `${Math.floor(seconds / 3600)}:` : "";
  return `${hours}${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
}

export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
