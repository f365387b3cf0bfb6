// Server-sent events, read with fetch: EventSource can neither send a token nor say why it failed.

const SILENCE = 3000; // the status comes twice a second
const RETRY = 700;

async function readEvents(body, heard, take) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let part, rest = ""; !(part = await reader.read()).done;) {
    heard();
    rest += part.value;
    if (!part.value.includes("\n")) continue;
    const events = rest.split("\n\n");
    rest = events.pop();
    for (const event of events) {
      const [, topic, data] = /^event: (\w+)\ndata: (.*)$/s.exec(event);
      take(topic, JSON.parse(data));
    }
  }
}

// Follows a world, or for null the status alone, and joins again after every break. `broke` gets
// the HTTP status (0 if there was none) and the server's reason. Returns a function that stops it.
export function follow(world, token, { take, broke }) {
  const query = world === null ? "" : `?${new URLSearchParams({ world })}`;
  let attempt, timer;
  let stopped = false;

  async function join() {
    const own = (attempt = new AbortController());
    const wait = (patience) => {
      clearTimeout(timer);
      timer = setTimeout(() => own.abort(), patience);
    };
    let code = 0;
    let reason = "";
    try {
      wait(2 * SILENCE);
      const headers = { Authorization: `Bearer ${token}` };
      const response = await fetch(`events${query}`, { headers, signal: own.signal });
      if (response.ok) await readEvents(response.body, () => wait(SILENCE), take);
      else [code, reason] = [response.status, (await response.text()).trim()];
    } catch (error) {
      if (!["AbortError", "TypeError"].includes(error.name)) console.error(error);
    }
    own.abort();
    clearTimeout(timer);
    if (stopped) return;
    broke(code, reason);
    if (code !== 401) timer = setTimeout(join, RETRY * (1 + Math.random()));
  }

  join();
  return () => {
    stopped = true;
    clearTimeout(timer);
    attempt.abort();
  };
}
