// Views describe elements with `h`, and `redraw` changes the page to match, so that focus, typing and scrolling last
// through live updates. A string is only ever a text node: nothing here parses markup.

const SVG = "http://www.w3.org/2000/svg";
let drawn = [],
  view,
  finish,
  isDue = false;

/** `h("a.button.quiet", {href}, "Label")`. `key` says which element this is in a list; `after` is given the element. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const props = children[0]?.constructor === Object && !children[0].tag ? children.shift() : {};
  const names = [...classes, props.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || null }, children: listed(children) };
}

/** Empty places are kept, so that a part that comes and goes does not shift its siblings. */
const listed = (children) =>
  children.flat(Infinity).map((one) => (one?.tag ? one : { text: one || one === 0 ? `${one}` : "" }));

function assign(element, name, value) {
  if (name === "key" || name === "after") return;
  if (name.startsWith("on")) element[name] = value;
  else if (name === "value") element.value = value ?? "";
  else if (name.startsWith("--")) element.style.setProperty(name, value);
  else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}

function update(node, old, parent) {
  if (!node.tag) {
    node.element = old?.element ?? document.createTextNode("");
    if (old?.text !== node.text) node.element.data = node.text;
    return;
  }
  const isSvg = node.tag === "svg" || parent.namespaceURI === SVG;
  node.element = old?.element ?? (isSvg ? document.createElementNS(SVG, node.tag) : document.createElement(node.tag));
  for (const name of Object.keys({ ...old?.props, ...node.props })) {
    const was = name === "value" ? node.element.value : old?.props[name];
    if (node.props[name] !== was) assign(node.element, name, node.props[name]);
  }
  patch(node.element, old?.children ?? [], node.children);
  node.props.after?.(node.element);
}

function patch(parent, before, after) {
  const identity = (node, index) => `${node.tag} ${node.props?.key == null ? index : `#${node.props.key}`}`;
  const unused = new Map(before.map((node, index) => [identity(node, index), node]));
  after.forEach((node, index) => {
    update(node, unused.get(identity(node, index)), parent);
    unused.delete(identity(node, index));
  });
  const kept = new Set(after.map((node) => node.element));
  for (const { element } of before) if (!kept.has(element)) element.remove();
  let next = parent.firstChild;
  for (const { element } of after) {
    if (element === next) next = next.nextSibling;
    else parent.insertBefore(element, next);
  }
}

export function redraw() {
  if (isDue || !view) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    const focused = document.activeElement,
      nodes = listed([view()]);
    patch(document.body, drawn, nodes);
    drawn = nodes;
    if (focused !== document.body && document.activeElement === document.body) {
      (focused.isConnected ? focused : document.querySelector("main")).focus({ preventScroll: true });
    }
    finish();
  });
}

/** Brings elements into view, in turn, once the drawing that is due has been done. */
export function reveal(...selectors) {
  requestAnimationFrame(() => {
    for (const one of selectors) document.querySelector(one)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}

export function mount(describe, afterEachDraw) {
  [view, finish] = [describe, afterEachDraw];
  redraw();
}
