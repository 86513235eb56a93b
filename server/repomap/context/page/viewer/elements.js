/** Make elements. Names from the workspace enter the page only through these, as text. */

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} Kind
 * @param {Kind} element
 * @param {Attributes} attributes
 * @param {(Element | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Element | string)[]) => HTMLElement} */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Element | string)[]) => SVGElement} */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @type {(attributes: Attributes, text: string, press: () => void) => HTMLElement} */
export function button(attributes, text, press) {
  const element = html("button", attributes, text);
  element.addEventListener("click", press);
  return element;
}
