// @ts-check
// Lets a piece be dragged with a mouse or a finger. board.css moves it by `--drag`.

/** How far a pointer goes, in pixels, before its press is no longer a click. */
const SLACK = 8;

/**
 * @param {HTMLElement} board
 * @param {(square: string) => void} onLift
 * @param {(square: string) => void} onDrop Is not called for a drop off the board.
 */
export function allowDragging(board, onLift, onDrop) {
  /** @type {{square: string, x: number, y: number} | null} */
  let press = null;
  /** @type {(event: PointerEvent, selector: string) => string | null | undefined} */
  const squareAt = ({ x, y }, selector) =>
    document.elementFromPoint(x, y)?.closest(selector)?.getAttribute("data-square");

  board.addEventListener("pointerdown", (event) => {
    const square = event.isPrimary && event.button === 0 && squareAt(event, ".movable");
    press = square ? { square, x: event.x, y: event.y } : null;
  });
  addEventListener("pointermove", ({ x, y }) => {
    if (!press) return;
    board.style.setProperty("--drag", `${x - press.x}px ${y - press.y}px`);
    if (board.classList.contains("dragging") || Math.hypot(x - press.x, y - press.y) < SLACK) return;
    board.classList.add("dragging");
    onLift(press.square);
  });
  /** @param {PointerEvent} event */
  const release = (event) => {
    const square = event.type === "pointerup" && board.classList.contains("dragging") && squareAt(event, ".cell");
    board.classList.remove("dragging");
    press = null;
    if (square) onDrop(square);
  };
  addEventListener("pointerup", release);
  addEventListener("pointercancel", release);
}
