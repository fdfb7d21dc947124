// The cycles in sight, and the gestures that change them.

const FEWEST_CYCLES_IN_SIGHT = 8;

class View {
  constructor(first, last, onChange) {
    Object.assign(this, { first, last, onChange, begin: first, end: last, width: 1 });
  }

  get span() {
    return this.end - this.begin;
  }

  pixelOf(cycle) {
    return ((cycle - this.begin) * this.width) / this.span;
  }

  cycleAt(pixel) {
    return this.begin + (pixel * this.span) / this.width;
  }

  show(begin, end) {
    const span = Math.min(this.last - this.first, Math.max(FEWEST_CYCLES_IN_SIGHT, end - begin));
    this.begin = Math.max(this.first, Math.min(this.last - span, begin));
    this.end = this.begin + span;
    this.onChange();
  }

  reset() {
    this.show(this.first, this.last);
  }

  pan(pixels) {
    this.show(this.cycleAt(pixels), this.cycleAt(pixels + this.width));
  }

  // The cycle `around` stays where it is.
  zoom(factor, around = this.begin + this.span / 2) {
    const scale = Math.max(1 / factor, FEWEST_CYCLES_IN_SIGHT / this.span);
    this.show(around - (around - this.begin) * scale, around + (this.end - around) * scale);
  }

  // A drag pans, and a pinch or the wheel with Ctrl zooms. The wheel alone, and a swipe up or down, scroll the page.
  listen(element, onClick) {
    const pointers = new Map();
    const xOf = ({ clientX }) => clientX - element.getBoundingClientRect().left;
    let dragged = 0;
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      pointers.set(event.pointerId, xOf(event));
      element.setPointerCapture(event.pointerId);
      dragged = 0;
    });
    element.addEventListener("pointermove", (event) => {
      if (!pointers.has(event.pointerId)) return;
      const [before, now] = [pointers.get(event.pointerId), xOf(event)];
      pointers.set(event.pointerId, now);
      dragged += Math.abs(now - before);
      const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
      if (other === undefined) this.pan(before - now);
      else this.zoom(Math.max(20, Math.abs(now - other)) / Math.max(20, Math.abs(before - other)), this.cycleAt(other));
    });
    for (const type of ["pointerup", "pointercancel"]) element.addEventListener(type, ({ pointerId }) => pointers.delete(pointerId));
    element.addEventListener("click", (event) => dragged < 5 && onClick(event));
    const wheel = (event) => {
      const sideways = event.shiftKey ? event.deltaX + event.deltaY : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
      if (event.ctrlKey || event.metaKey) this.zoom(2 ** (-event.deltaY / 150), this.cycleAt(xOf(event)));
      else if (sideways) this.pan(sideways);
      else return;
      event.preventDefault();
    };
    element.addEventListener("wheel", wheel, { passive: false });
  }
}
