// Lets a test call an engine in Node, by lines of JSON: node bridge.js ENGINE_URL OPTIONS

(async () => {
  const { Engine } = await import(process.argv[2]);
  const asUrls = (_, value) => (String(value).startsWith("file:") ? new URL(value) : value);
  const engine = new Engine(JSON.parse(process.argv[3], asUrls));
  const calls = new Map();
  const say = (line) => console.log(JSON.stringify(line));

  async function call({ id, method, request }) {
    calls.set(id, new AbortController());
    const bytes = new TextEncoder().encode(JSON.stringify(request));
    const options = { json: true, signal: calls.get(id).signal };
    try {
      for await (const answer of engine.call(`/facedown.v1.${method}`, bytes, options)) {
        say({ id, answer: JSON.parse(new TextDecoder().decode(answer)) });
      }
      say({ id, end: null });
    } catch ({ code, message, details }) {
      say({ id, end: { code, message, details } });
    }
  }

  for await (const line of (await import("node:readline")).createInterface(process.stdin)) {
    const order = JSON.parse(line);
    if (order.cancel) calls.get(order.cancel).abort();
    else call(order);
  }
  engine.close();
})();
