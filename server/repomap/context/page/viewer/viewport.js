/** Pan by dragging or the arrow keys; zoom by the wheel, a pinch, or + and -. */
import { button, html } from "./elements.js";

const MARGIN = 16;
const SCALES = { least: 0.05, largestFit: 1.2, most: 4 };
const DRAG_PIXELS = 4;
const KEY_PIXELS = 60;
const ZOOM_STEP = 1.25;
export const SMALLEST_FONT_PIXELS = 11.1;

export class Viewport {
  /** Whether the user has neither panned nor zoomed since the last `fit`. */
  isFitted = true;
  #x = 0;
  #y = 0;
  #scale = 1;
  #frame;
  #canvas;

  /** @param {HTMLElement} frame @param {HTMLElement} canvas */
  constructor(frame, canvas) {
    this.#frame = frame;
    this.#canvas = canvas;
    frame.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => event.button === 0 && this.#drag(event));
    frame.addEventListener("keydown", (event) => this.#onKey(event));
  }

  buttons() {
    return html(
      "span",
      { class: "cluster" },
      button({ id: "zoom-out", title: "Zoom out (-)" }, "−", () => this.zoom(1 / ZOOM_STEP)),
      button({ id: "fit", title: "Fit (0)" }, "Fit", () => this.fit()),
      button({ id: "zoom-in", title: "Zoom in (+)" }, "+", () => this.zoom(ZOOM_STEP)),
    );
  }

  /** Show all of the drawing or, where that would take less than the scale `least`, its start. */
  fit(least = SCALES.least) {
    const { clientWidth, clientHeight } = this.#frame;
    const { offsetWidth: width, offsetHeight: height } = this.#canvas;
    const fitting = Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
    this.#scale = Math.max(least, Math.min(fitting, SCALES.largestFit));
    const [x, y] = [(clientWidth - width * this.#scale) / 2, (clientHeight - height * this.#scale) / 2];
    this.#moveTo(Math.max(MARGIN / 2, x), Math.max(MARGIN / 2, y));
    this.isFitted = true;
  }

  /** Zoom so that the point at `x`, `y` in the frame stays where it is. @param {number} factor */
  zoom(factor, x = this.#frame.clientWidth / 2, y = this.#frame.clientHeight / 2) {
    const scale = Math.min(SCALES.most, Math.max(SCALES.least, this.#scale * factor));
    const change = scale / this.#scale;
    this.#scale = scale;
    this.#moveTo(x - (x - this.#x) * change, y - (y - this.#y) * change);
  }

  /** @param {number} x @param {number} y */
  #moveTo(x, y) {
    [this.#x, this.#y, this.isFitted] = [x, y, false];
    this.#canvas.style.transform = `translate(${x}px, ${y}px) scale(${this.#scale})`;
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    const { left, top } = this.#frame.getBoundingClientRect();
    const isPinch = event.ctrlKey && Math.abs(event.deltaY) < 50;
    this.zoom(Math.exp(-event.deltaY * (isPinch ? 0.01 : 0.002)), event.clientX - left, event.clientY - top);
  }

  /** @param {PointerEvent} start */
  #drag(start) {
    const [x, y] = [this.#x, this.#y];
    const dragging = new AbortController();
    const options = { signal: dragging.signal };
    const follow = (/** @type {PointerEvent} */ event) => {
      const [right, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
      if (!this.#frame.hasPointerCapture(event.pointerId) && Math.hypot(right, down) < DRAG_PIXELS) return;
      this.#frame.setPointerCapture(event.pointerId); // the click that ends a drag then misses the node under it
      this.#moveTo(x + right, y + down);
    };
    window.addEventListener("pointermove", follow, options);
    window.addEventListener("pointerup", () => dragging.abort(), options);
    window.addEventListener("pointercancel", () => dragging.abort(), options);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    /** @type {Record<string, () => void>} */
    const actions = {
      "+": () => this.zoom(ZOOM_STEP),
      "=": () => this.zoom(ZOOM_STEP),
      "-": () => this.zoom(1 / ZOOM_STEP),
      0: () => this.fit(),
      ArrowLeft: () => this.#moveTo(this.#x + KEY_PIXELS, this.#y),
      ArrowRight: () => this.#moveTo(this.#x - KEY_PIXELS, this.#y),
      ArrowUp: () => this.#moveTo(this.#x, this.#y + KEY_PIXELS),
      ArrowDown: () => this.#moveTo(this.#x, this.#y - KEY_PIXELS),
    };
    if (!(event.ctrlKey || event.metaKey || event.altKey)) actions[event.key]?.();
  }
}
