// Some browsers keep a page for Back even though it says no-store. Its viewer may have signed out
// since, and its forms may have been sent.

window.addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  document.body.style.visibility = "hidden";
  location.reload();
});
