// Keeps a page current while its jobs run, by fetching it again and swapping what has changed.

const main = document.querySelector("main");
const announcer = document.querySelector("#announcer");
const KEY = "[name=idempotency_key]";
const SHORTEST_PAUSE_MS = 1000;

function isAtEnd(box) {
  return box.scrollHeight - box.scrollTop - box.clientHeight < 40;
}

// The log's box is kept, and with it the reader's place, selection and focus.
function extendLog(log, text) {
  if (text === log.textContent) return;
  const following = isAtEnd(log);
  if (text.startsWith(log.textContent)) log.append(text.slice(log.textContent.length));
  else log.textContent = text;
  if (following) log.scrollTop = log.scrollHeight;
}

function focusable(part) {
  return [...part.querySelectorAll("a, button, [tabindex]")];
}

function update(part, fresh) {
  const log = part.querySelector(".log");
  if (log) {
    extendLog(log, fresh.querySelector(".log").textContent);
  } else if (!part.isEqualNode(fresh)) {
    const focused = focusable(part).indexOf(document.activeElement);
    part.replaceWith(fresh);
    focusable(fresh)[focused]?.focus({ preventScroll: true });
    return fresh;
  }
  return part;
}

function show(freshMain) {
  const gone = new Set(main.children);
  let previous = null;
  for (const fresh of [...freshMain.children]) {
    const part = [...gone].find((each) => each.id && each.id === fresh.id);
    gone.delete(part);
    if (!part) previous ? previous.after(fresh) : main.prepend(fresh);
    previous = part ? update(part, fresh) : fresh;
  }
  gone.forEach((part) => part.remove());
  main.toggleAttribute("data-live", freshMain.hasAttribute("data-live"));

  const news = main.querySelector("[data-announce]")?.textContent.trim() ?? "";
  if (announcer.textContent !== news) announcer.textContent = news;
}

async function refresh() {
  const reply = await fetch(location.href, { signal: AbortSignal.timeout(30000) });
  if (reply.status >= 500) return;
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  // Both clicks of a double click must carry one key, even if the form is swapped between them.
  const key = main.querySelector(KEY)?.value;
  if (key) page.querySelectorAll(KEY).forEach((field) => field.setAttribute("value", key));
  show(page.querySelector("main"));
}

let pause = SHORTEST_PAUSE_MS;
while (main.hasAttribute("data-live")) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  if (document.hidden) continue;
  const started = performance.now();
  // The farm may be restarting, and its jobs outlive that.
  await refresh().catch(() => {});
  // A long page, or a busy farm, is asked less often.
  pause = Math.min(15000, Math.max(SHORTEST_PAUSE_MS, 5 * (performance.now() - started)));
}
