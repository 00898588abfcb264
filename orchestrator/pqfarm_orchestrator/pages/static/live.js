// Keeps a page current, by fetching it again and swapping what has changed.

const main = document.querySelector("main");
const announcer = document.querySelector("#announcer");
const KEY = "[name=idempotency_key]";
const BUSY = ".status.running, .status.queued";
const BUSY_PAUSE_MS = 1000;
const IDLE_PAUSE_MS = 4000;
const LONGEST_PAUSE_MS = 15000;
const FAILURES_UNTIL_LOST = 2;

const lost = Object.assign(document.createElement("p"), { id: "lost", role: "alert" });
main.before(lost);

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
  return [...part.querySelectorAll("a, button, input, select, [tabindex]")];
}

function fieldsOf(part) {
  const key = ({ type, name, value }) => (type === "checkbox" ? `${name}=${value}` : name);
  const fields = part.querySelectorAll("input:not([type=hidden]), select");
  return new Map([...fields].map((field) => [key(field), field]));
}

function keepWhatWasTyped(part, fresh) {
  const earlier = fieldsOf(part);
  for (const [key, field] of fieldsOf(fresh)) {
    // What comes in while a form is being filled is not ticked behind its reader's back.
    if (field.type === "checkbox") field.checked = earlier.get(key)?.checked ?? false;
    else if (earlier.has(key)) field.value = earlier.get(key).value;
  }
}

function update(part, fresh) {
  const log = part.querySelector(".log");
  if (log) {
    extendLog(log, fresh.querySelector(".log").textContent);
  } else if (!part.isEqualNode(fresh)) {
    const focused = focusable(part).indexOf(document.activeElement);
    keepWhatWasTyped(part, fresh);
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
    const part = [...gone].find((each) => (each.id ? each.id === fresh.id : each.isEqualNode(fresh)));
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
  const reply = await fetch(location.href, { signal: AbortSignal.timeout(20000) });
  if (reply.status >= 500) throw new Error(`The farm answered ${reply.status}.`);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  // Both clicks of a double click must carry one key, even if the form is swapped between them.
  const key = main.querySelector(KEY)?.value;
  if (key) page.querySelectorAll(KEY).forEach((field) => field.setAttribute("value", key));
  show(page.querySelector("main"));
}

function sayLost(since) {
  const news = since
    ? `This page has lost the farm, and shows how things stood at ${since.toLocaleTimeString()}. ` +
      "It keeps trying. Jobs outlast a restart of the farm."
    : "";
  if (lost.textContent !== news) lost.textContent = news;
}

let [took, failures, heard] = [0, 0, new Date()];
while (main.hasAttribute("data-live")) {
  // A long page, or a busy farm, is asked less often.
  const shortest = failures || main.querySelector(BUSY) ? BUSY_PAUSE_MS : IDLE_PAUSE_MS;
  const pause = Math.min(LONGEST_PAUSE_MS, Math.max(shortest, 5 * took));
  await new Promise((resolve) => setTimeout(resolve, pause));
  if (document.hidden) continue;
  const started = performance.now();
  try {
    await refresh();
    [took, failures, heard] = [performance.now() - started, 0, new Date()];
  } catch {
    [took, failures] = [0, failures + 1];
  }
  sayLost(failures >= FAILURES_UNTIL_LOST ? heard : null);
}
