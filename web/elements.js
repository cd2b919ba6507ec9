// Makes elements. Text goes in as text, never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Fills `parent` a batch at a time, so that a long list opens at once.
 * @template Item
 * @param {HTMLElement} parent
 * @param {number} batch
 * @param {(item: Item) => HTMLElement} build
 * @returns {{ more: HTMLElement, show: (items: Item[]) => void }}
 */
export function batchedList(parent, batch, build) {
  /** @type {Item[]} */
  let all = [];
  const more = element("button", { type: "button", className: "more" });
  const addBatch = () => {
    const shown = parent.childElementCount;
    parent.append(...all.slice(shown, shown + batch).map(build));
    const left = all.length - parent.childElementCount;
    more.hidden = left === 0;
    more.textContent = `Show ${Math.min(left, batch)} more of ${left}`;
  };
  more.addEventListener("click", addBatch);
  return {
    more,
    show(items) {
      all = items;
      parent.replaceChildren();
      addBatch();
    },
  };
}
