/** Pan by dragging or the arrow keys; zoom by the wheel, a pinch, or + and -. */

const MARGIN = 24;
const SCALES = { least: 0.05, most: 4 };
const DRAG_PIXELS = 4;
const KEY_PIXELS = 60;
export const LARGEST_FIT = 0.75;
export const ZOOM_STEP = 1.25;

export class Viewport {
  private x = 0;
  private y = 0;
  private scale = 1;
  private isFitted = true;

  constructor(
    private readonly frame: HTMLElement,
    private readonly canvas: HTMLElement,
  ) {
    new ResizeObserver(() => this.isFitted && this.fit()).observe(frame);
    frame.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => event.button === 0 && this.drag(event));
    frame.addEventListener("keydown", (event) => this.onKey(event));
  }

  fit(): void {
    const { clientWidth, clientHeight } = this.frame;
    const { offsetWidth: width, offsetHeight: height } = this.canvas;
    const fitting = Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height, LARGEST_FIT);
    this.scale = Math.max(SCALES.least, fitting);
    this.moveTo((clientWidth - width * this.scale) / 2, (clientHeight - height * this.scale) / 2);
    this.isFitted = true;
  }

  /** The point at `x`, `y` in the frame stays where it is. */
  zoom(factor: number, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2): void {
    const scale = Math.min(SCALES.most, Math.max(SCALES.least, this.scale * factor));
    const change = scale / this.scale;
    this.scale = scale;
    this.moveTo(x - (x - this.x) * change, y - (y - this.y) * change);
  }

  private moveTo(x: number, y: number): void {
    [this.x, this.y, this.isFitted] = [x, y, false];
    this.canvas.style.transform = `translate(${x}px, ${y}px) scale(${this.scale})`;
  }

  private onWheel(event: WheelEvent): void {
    event.preventDefault();
    const { left, top } = this.frame.getBoundingClientRect();
    const isPinch = event.ctrlKey && Math.abs(event.deltaY) < 50;
    this.zoom(Math.exp(-event.deltaY * (isPinch ? 0.01 : 0.002)), event.clientX - left, event.clientY - top);
  }

  private drag(start: PointerEvent): void {
    const [x, y] = [this.x, this.y];
    const dragging = new AbortController();
    const options = { signal: dragging.signal };
    const follow = (event: PointerEvent) => {
      const [right, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
      if (!this.frame.hasPointerCapture(event.pointerId) && Math.hypot(right, down) < DRAG_PIXELS) return;
      this.frame.setPointerCapture(event.pointerId); // the click that ends a drag then misses the node under it
      this.moveTo(x + right, y + down);
    };
    window.addEventListener("pointermove", follow, options);
    window.addEventListener("pointerup", () => dragging.abort(), options);
    window.addEventListener("pointercancel", () => dragging.abort(), options);
  }

  private onKey(event: KeyboardEvent): void {
    const actions: Record<string, () => void> = {
      "+": () => this.zoom(ZOOM_STEP),
      "=": () => this.zoom(ZOOM_STEP),
      "-": () => this.zoom(1 / ZOOM_STEP),
      "0": () => this.fit(),
      ArrowLeft: () => this.moveTo(this.x + KEY_PIXELS, this.y),
      ArrowRight: () => this.moveTo(this.x - KEY_PIXELS, this.y),
      ArrowUp: () => this.moveTo(this.x, this.y + KEY_PIXELS),
      ArrowDown: () => this.moveTo(this.x, this.y - KEY_PIXELS),
    };
    if (!(event.ctrlKey || event.metaKey || event.altKey)) actions[event.key]?.();
  }
}
