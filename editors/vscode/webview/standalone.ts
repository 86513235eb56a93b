const PAINT = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "paint-order",
  "font-family",
  "font-size",
  "font-weight",
];

/** A mixed colour computes to `color(srgb …)`, which few programs but browsers read. */
function asRgb(value: string): string {
  return value.replace(/color\(srgb (\S+) (\S+) ([^\s)]+)[^)]*\)/, (_, ...channels: string[]) => {
    const bytes = channels.slice(0, 3).map((channel) => Math.round(255 * Number(channel)));
    return `rgb(${bytes.join(", ")})`;
  });
}

/** The drawing as a file. The theme's variables mean nothing outside the editor, so their values are written in. */
export function standaloneSvg(svg: SVGSVGElement): string {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const copies = [copy, ...copy.querySelectorAll("*")];
  [svg, ...svg.querySelectorAll("*")].forEach((element, index) => {
    const style = getComputedStyle(element);
    for (const name of ["style", "tabindex", "role"]) copies[index]?.removeAttribute(name);
    for (const name of PAINT) copies[index]?.setAttribute(name, asRgb(style.getPropertyValue(name)));
  });
  for (const target of copy.querySelectorAll(".target, .implied")) target.remove();
  const background = document.createElementNS(svg.namespaceURI, "rect");
  const { x, y, width, height } = svg.viewBox.baseVal;
  const fill = getComputedStyle(document.body).backgroundColor;
  for (const [name, value] of Object.entries({ x, y, width, height, fill })) background.setAttribute(name, `${value}`);
  copy.prepend(background);
  return new XMLSerializer().serializeToString(copy);
}
