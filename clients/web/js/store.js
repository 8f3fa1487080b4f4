// What the browser remembers. Where it refuses storage, things last until the page is closed.

/** The engine's script, if this is a static site. */
export const ENGINE = document.querySelector("meta[name=facedown-engine]")?.content;
/** Static sites may share an origin, and each has tables of its own. */
export const SITE = ENGINE ? new URL(".", location.href).pathname : "";

const PREFIX = `facedown.v1.${SITE}`;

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
