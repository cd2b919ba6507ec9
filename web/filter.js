// The pattern and the suite boxes, which are mirrored in the URL's fragment.
import { byId, element } from "./elements.js";

/**
 * @param {string} caseName
 * @returns {string}
 */
function suiteOf(caseName) {
  return caseName.split(/[/@]/, 1)[0];
}

/**
 * A name such as `f<int>(a+b)` finds itself, whether or not it is a regular expression too.
 * @param {string} pattern
 * @returns {Passes}
 */
function matcherOf(pattern) {
  /** @type {Passes} */
  const holdsText = (name) => name.toLowerCase().includes(pattern.toLowerCase());
  try {
    const expression = new RegExp(pattern, "i");
    return (name) => holdsText(name) || expression.test(name);
  } catch {
    return holdsText;
  }
}

/**
 * Calls `onChange` at once, and whenever the controls or the URL change.
 * @param {string[]} names of all cases
 * @param {(passes: Passes) => void} onChange
 */
export function startFilter(names, onChange) {
  const pattern = /** @type {HTMLInputElement} */ (byId("pattern"));
  const boxes = [...new Set(names.map(suiteOf))].map((value) =>
    element("input", { type: "checkbox", value }),
  );
  for (const box of boxes) byId("suites").append(element("label", {}, box, " ", box.value));
  byId("suites").hidden = boxes.length < 2;
  const hiddenSuites = () => boxes.filter((box) => !box.checked).map((box) => box.value);

  const apply = () => {
    const hidden = new Set(hiddenSuites());
    const matches = matcherOf(pattern.value);
    const passing = new Set(names.filter((name) => !hidden.has(suiteOf(name)) && matches(name)));
    byId("matches").textContent = `${passing.size} of ${names.length} cases`;
    onChange((name) => passing.has(name));
  };
  const readUrl = () => {
    const state = new URLSearchParams(location.hash.slice(1));
    const hidden = new Set(state.getAll("hide"));
    pattern.value = state.get("filter") ?? "";
    for (const box of boxes) box.checked = !hidden.has(box.value);
    apply();
  };
  const writeUrl = () => {
    const state = new URLSearchParams(pattern.value ? { filter: pattern.value } : {});
    for (const suite of hiddenSuites()) state.append("hide", suite);
    history.replaceState(null, "", `#${state}`);
    apply();
  };

  byId("controls").addEventListener("input", writeUrl);
  byId("controls").addEventListener("submit", (event) => event.preventDefault());
  addEventListener("hashchange", readUrl);
  readUrl();
}
