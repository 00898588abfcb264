// Keeps the reader's place and ticks from one view of the leaderboard to the next.

const filters = document.querySelector(".filters");
const rankings = document.querySelector("#rankings");
const boxes = [...document.querySelectorAll("[name=row], .all-columns")];
const keyOf = (box) => box.id || box.value;
const recall = (name) => JSON.parse(sessionStorage.getItem(name));
const remember = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));
const tickedRows = () => rankings.querySelectorAll("[name=row]:checked").length;

// A tick on a row that a filter hides is kept for when the row returns.
function saveTicks() {
  const ticks = new Set(recall("ticks"));
  boxes.forEach((box) => (box.checked ? ticks.add(keyOf(box)) : ticks.delete(keyOf(box))));
  remember("ticks", [...ticks]);
  tell();
}

function tell(hint) {
  const count = tickedRows();
  for (const bar of rankings.querySelectorAll(".ticks")) {
    bar.querySelector(".untick").hidden = !count;
    bar.querySelector("[role=status]").textContent = hint ?? (count ? `${count} ticked` : "");
    bar.classList.toggle("hinting", Boolean(hint));
  }
}

function leaveFrom(control) {
  const across = control.closest(".scroll")?.scrollLeft;
  remember("place", { id: control.id, top: control.getBoundingClientRect().top, across });
}

function returnToPlace() {
  const place = recall("place");
  sessionStorage.removeItem("place");
  const control = place && document.getElementById(place.id);
  if (!control) return;
  control.closest(".scroll")?.scrollTo(place.across, 0);
  scrollBy(0, control.getBoundingClientRect().top - place.top);
  control.focus({ preventScroll: true });
}

filters.addEventListener("submit", () => leaveFrom(filters.querySelector("#show")));
filters.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

rankings?.addEventListener("change", saveTicks);
rankings?.addEventListener("click", (event) => {
  const sort = event.target.closest("a.sort");
  if (sort && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    leaveFrom(sort);
    location.assign(sort.pathname + sort.search);
  } else if (event.target.matches(".untick")) {
    event.target.previousElementSibling.focus();
    rankings.querySelectorAll("[name=row]").forEach((box) => (box.checked = false));
    sessionStorage.removeItem("ticks");
    saveTicks();
  }
});
rankings?.addEventListener("submit", (event) => {
  const [count, most] = [tickedRows(), Number(rankings.dataset.most)];
  if (count >= 2 && count <= most) return;
  event.preventDefault();
  tell(count < 2 ? "Tick at least two rows first." : `Tick at most ${most} rows, not ${count}.`);
});

if (rankings) {
  const ticks = new Set(recall("ticks"));
  boxes.forEach((box) => (box.checked = ticks.has(keyOf(box))));
  tell();
}
returnToPlace();
