// Keeps what was chosen for an upload in this tab, so that it outlasts signing in again.

const FIELDS = "input:not([type=hidden], :disabled)";
const isTicked = (field) => field.type === "checkbox" || field.type === "radio";
const nameOf = (field) => (isTicked(field) ? `${field.name}=${field.value}` : field.name);
const keyOf = (form) => `choices ${form.dataset.upload}`;

document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.dataset.upload) return;
  const fields = [...form.querySelectorAll(FIELDS)];
  const chosen = fields.map((one) => [nameOf(one), isTicked(one) ? one.checked : one.value]);
  sessionStorage.setItem(keyOf(form), JSON.stringify(chosen));
});

const form = document.querySelector("form[data-upload]");
const kept = new Map(JSON.parse((form && sessionStorage.getItem(keyOf(form))) ?? "[]"));
for (const field of form?.querySelectorAll(FIELDS) ?? []) {
  if (kept.has(nameOf(field))) field[isTicked(field) ? "checked" : "value"] = kept.get(nameOf(field));
}
