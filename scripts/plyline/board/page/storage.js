// What the browser keeps between visits. If it keeps nothing, the page still works until it closes.

const fallback = new Map();

export function recall(key) {
  try {
    return fallback.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function remember(key, text) {
  try {
    localStorage.setItem(key, text);
    fallback.delete(key);
  } catch {
    fallback.set(key, text);
  }
}
