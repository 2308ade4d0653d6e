// Numbers, sizes and times as the page writes them.

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export const number = (value, digits = 0) => value.toLocaleString("en", { maximumFractionDigits: digits });
export const briefly = (value) => value.toLocaleString("en", { notation: "compact" });
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const dollars = (value) => value.toLocaleString("en", { style: "currency", currency: "USD" });
export const percent = (share) => `${Math.round(share * 100)}%`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const bytes = (count) => (count < 1e6 ? `${number(Math.ceil(count / 1e3))} KB` : `${number(count / 1e6, 1)} MB`);
export const secondsSince = (moment) => Date.now() / 1000 - moment;

export function ago(moment) {
  const minutes = Math.floor(secondsSince(moment) / 60);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  if (minutes < 7 * 24 * 60) return relative.format(-Math.floor(minutes / 24 / 60), "day");
  return new Date(moment * 1000).toLocaleDateString("en-GB", { dateStyle: "medium" });
}

/** Print work is measured in inches if that makes round numbers, and otherwise in millimetres. */
export function pageSize({ medium, dpi }, { width, height }) {
  const isInches = [width, height].every((side) => Math.abs((side / dpi) * 8 - Math.round((side / dpi) * 8)) < 0.002);
  const [scale, unit, digits] =
    medium !== "print" ? [1, "px", 0] : isInches ? [1 / dpi, "in", 3] : [25.4 / dpi, "mm", 1];
  return `${+(width * scale).toFixed(digits)} × ${+(height * scale).toFixed(digits)} ${unit}`;
}
