// Starts Swagger UI on the farm's OpenAPI document.

const withoutOwnHeading = () => ({ components: { InfoContainer: () => null } });

const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
document.documentElement.classList.toggle("dark-mode", isDark);

// Swagger UI would call an optional parameter "string | null", and leave out its schema's examples.
function forReading(parameter) {
  const { anyOf, ...schema } = parameter.schema;
  parameter.schema = { ...anyOf?.find(({ type }) => type !== "null"), ...schema };
  if (schema.examples) parameter.example = schema.examples[0];
}

const spec = await (await fetch("/api/v1/openapi.json")).json();
for (const route of Object.values(spec.paths).flatMap(Object.values)) {
  route.parameters?.forEach(forReading);
}

SwaggerUIBundle({
  spec,
  dom_id: "#routes",
  plugins: [withoutOwnHeading],
  docExpansion: "list",
  // Each route shows its own models.
  defaultModelsExpandDepth: -1,
  syntaxHighlight: false,
  // Its default is a service at swagger.io.
  validatorUrl: null,
});

// It leaves its lists of choices without names, and its scrolling boxes out of a keyboard's reach.
const routes = document.querySelector("#routes");
new MutationObserver(() => {
  for (const list of routes.querySelectorAll("[data-param-name] select:not([aria-label])")) {
    list.ariaLabel = list.closest("[data-param-name]").dataset.paramName;
  }
  routes.querySelectorAll("pre:not([tabindex])").forEach((box) => (box.tabIndex = 0));
}).observe(routes, { childList: true, subtree: true });
