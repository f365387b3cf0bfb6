// The token comes in a link's fragment. It is kept in the browser and taken out of the address, so
// that showing or sharing the address gives nothing away.

const KEY = "ghostpool-token";
let current = null;

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // the browser forbids it, so the token lasts as long as the page
  }
}

// Takes a token or a whole link, or null to forget it.
export function setToken(text) {
  current = text && (/gp\d+_[\w-]+/.exec(text)?.[0] ?? "wrong");
  withStorage((storage) => (current ? storage.setItem(KEY, current) : storage.removeItem(KEY)));
}

export function takeToken() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  if (fragment.has("token")) {
    setToken(fragment.get("token"));
    fragment.delete("token");
    history.replaceState(null, "", `#${fragment}`);
  }
  return current ?? withStorage((storage) => storage.getItem(KEY));
}
