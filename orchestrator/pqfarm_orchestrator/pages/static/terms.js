// Shows a term's meaning where it stands. Without scripts, the term links to the glossary.

const note = document.querySelector("#meaning");
const GAP = 8;

function explain(term) {
  note.textContent = term.title;
  note.showPopover();
  const word = term.getBoundingClientRect();
  const left = Math.min(word.left, document.documentElement.clientWidth - note.offsetWidth - GAP);
  const fitsBelow = word.bottom + GAP + note.offsetHeight < innerHeight;
  const top = fitsBelow ? word.bottom + GAP : word.top - GAP - note.offsetHeight;
  note.style.left = `${scrollX + Math.max(GAP, left)}px`;
  note.style.top = `${scrollY + top}px`;
  document.querySelector("#spoken-meaning").textContent = term.title;
}

document.addEventListener("click", (event) => {
  const term = event.target.closest("a.term");
  if (!term || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  explain(term);
});

document.addEventListener("focusin", () => note.hidePopover());
