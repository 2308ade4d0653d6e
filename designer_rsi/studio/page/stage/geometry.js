// Points and boxes on the page. A part has a `box` in its own space, and a `matrix` from there to the page.

export const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];
export const MIDDLE = [0.5, 0.5];

export function through(matrix, [x, y]) {
  return [matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f];
}

export const inBox = ([x, y, width, height], [across, down]) => [x + width * across, y + height * down];
export const pointOf = (part, unit) => through(part.matrix, inBox(part.box, unit));
export const cornersOf = (part) => CORNERS.map((unit) => pointOf(part, unit));
export const minus = ([x, y], [otherX, otherY]) => [x - otherX, y - otherY];
export const plus = ([x, y], [otherX, otherY]) => [x + otherX, y + otherY];
export const shift = ([x, y]) => new DOMMatrix().translate(x, y);
export const about = (point, change) => shift(point).multiply(change).translate(-point[0], -point[1]);
export const isMirrored = ({ a, b, c, d }) => a * d - b * c < 0;
export const isUpright = ({ b, c }) => Math.abs(b) + Math.abs(c) < 1e-4;

/** Its own width and height, in the page's units. */
export function sizeOf({ box, matrix: { a, b, c, d } }) {
  return [box[2] * Math.hypot(a, b), box[3] * Math.hypot(c, d)];
}

export function around(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return [x, y, Math.max(...xs) - x, Math.max(...ys) - y];
}

export const boundsOf = (...parts) => around(parts.flatMap(cornersOf));

export function holds([x, y, width, height], [pointX, pointY], slack = 0) {
  return pointX >= x - slack && pointX <= x + width + slack && pointY >= y - slack && pointY <= y + height + slack;
}
