// What the browser remembers. Where it refuses storage, things last until the page is closed.

const PREFIX = "facedown.v1.";

function shelf(area) {
  const unsaved = new Map();
  return {
    get(key) {
      if (unsaved.has(key)) return unsaved.get(key);
      try {
        return JSON.parse(window[area].getItem(PREFIX + key)) ?? undefined;
      } catch {
        return undefined;
      }
    },
    set(key, value) {
      try {
        if (value === undefined) window[area].removeItem(PREFIX + key);
        else window[area].setItem(PREFIX + key, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}

export const kept = shelf("localStorage");
export const keptInTab = shelf("sessionStorage");
