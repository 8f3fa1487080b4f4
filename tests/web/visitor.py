"""Somebody at the page, who can also ask the server what the page should be showing."""

from tests.support import require_module

expect = require_module("playwright.sync_api").expect
PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)

SOMETHING_TO_DO = "[data-move], [data-onward]"
LAYOUT_FAULTS = """() => {
  const boxes = (query) => [...document.querySelectorAll(query)]
    .map((element) => [element.getAttribute("class"), element.getBoundingClientRect()]);
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const apart = boxes(
    ".plate, .spot, .bench, .pile, .stat, .choice, .hand, .notice, h1 img, nav button");
  const badges = boxes(".badge");
  const under = boxes(".card, .tag, .who, .badge, .prompt-row");
  const width = document.documentElement.clientWidth;
  return [
    ...(document.documentElement.scrollWidth > width ? ["the page scrolls sideways"] : []),
    ...apart.flatMap(([name, box], index) => apart.slice(0, index)
      .filter(([, other]) => overlap(box, other)).map(([other]) => `${name} covers ${other}`)),
    ...badges.flatMap(([, box]) => under
      .filter(([, other]) => overlap(box, other) && (other.x !== box.x || other.y !== box.y))
      .map(([other]) => `a badge covers ${other}`)),
    ...boxes(".hand .held").filter(([, box]) => box.width < 38).map(() => "a held card is narrow"),
    ...boxes("[data-move]").filter(([, box]) => Math.min(box.width, box.height) < 24)
      .map(([name]) => `${name} is too small to tap`),
    ...[...document.querySelectorAll("body *:not(.card *)")]
      .filter((part) => [...part.childNodes].some(({ data }) => data?.trim()))
      .filter((part) => part.getBoundingClientRect().width > 1)
      .filter((part) => parseFloat(getComputedStyle(part).fontSize) * (part.getScreenCTM?.().a ?? 1)
        < 11.9)
      .map((part) => `${part.textContent} is too small to read`),
  ];
}"""
OUT_OF_SIGHT = """() => [...document.querySelectorAll(
    `.stat, .jumbotron, .headline, .plate, .spot, .bench, .pile, .own-pile, .held, .prompt, .why,
     .choice, [data-key=confirm], [data-onward]`)]
  .map((element) => [element.getAttribute("class"), element.getBoundingClientRect()])
  .filter(([, box]) => box.top < -1 || box.bottom > innerHeight + 1)
  .map(([name]) => name)"""


class Visitor:
    def __init__(self, page):
        self.page = page
        self.url = self.asked_for = self.keys = None
        self.faults = []
        self._listeners = {
            "pageerror": lambda error: self._note(str(error)),
            "console": self._note_message,
            "request": self._note_request,
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)
        page.set_default_timeout(PATIENCE_MS)

    def arrive(self, url, game, language, fragment=""):
        # Until the next page has loaded, Firefox may still report on the last one.
        self.url = None
        self.page.goto(f"{url}/icon.svg")
        self.url = url
        self.page.evaluate("localStorage.clear(), sessionStorage.clear()")
        self.set(language=language, timeScale=0.05, seed=5, bot="greedy", iterations=1000)
        self.page.goto(f"{url}/{f'?game={game}' if game else ''}{fragment}")

    def leave(self):
        self.page.unroute_all(behavior="wait")
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)
        self.page.goto("about:blank")

    def set(self, **settings):
        """Changes what prepare.js reads. `timeScale` multiplies each of the page's own waits."""
        self.page.evaluate("(settings) => void Object.assign(sessionStorage, settings)", settings)

    def last_call(self, method):
        """Waits until the page has called a method, and gives the `request` and the `answer`."""
        waiting = self.page.wait_for_function("(method) => calls[method]", arg=method)
        return waiting.json_value()

    def fill_in(self, **fields):
        """Sets the lobby's fields by name."""
        for name, value in fields.items():
            field = self.page.locator(f"input[name={name}]")
            if field.first.get_attribute("type") == "radio":
                field.and_(self.page.locator(f"[value='{value}']")).check()
            elif isinstance(value, bool):
                field.set_checked(value)
            else:
                # In Firefox, `fill` adds to a number, and focusing again can drop the selection.
                field.press("ControlOrMeta+a")
                self.page.keyboard.type(str(value))

    def deal(self, **fields):
        self.fill_in(**fields)
        self.page.evaluate("delete calls.CreateTable")
        self.page.click("[data-key=deal]")
        created = self.last_call("CreateTable")
        self.asked_for, self.keys = created["request"], created["answer"]
        return self

    def link(self, seat):
        """An invitation, from the open list of players."""
        return self.page.input_value(f"[data-key=link-{seat}]")

    def join(self, name):
        self.page.fill("input[name=nickname]", name)
        self.page.click("[data-key=join]")
        joined = self.last_call("JoinTable")
        token = joined["answer"]["seatToken"]
        self.keys = {"tableId": joined["request"]["tableId"], "seatTokens": [token]}
        return self

    def call(self, method, **request):
        request = request or {"seatToken": self.keys["seatTokens"][0]}
        answer = self.page.request.post(
            f"{self.url}/facedown.v1.TableService/{method}",
            data={"tableId": self.keys["tableId"]} | request,
        )
        assert answer.ok, answer.text()
        return answer.json()

    def position(self):
        return self.call("GetView")["view"]["description"]

    def offered(self):
        """Waits until there is something to do, and gives the moves on offer."""
        self.page.locator(SOMETHING_TO_DO).first.wait_for()
        moves = self.page.eval_on_selector_all("[data-move]", "all => all.map(e => e.dataset.move)")
        return sorted(set(moves))

    def starred(self):
        """Waits for a hint, and gives the moves that it marks as best."""
        marked = self.page.locator("[data-move]:has(.best)")
        marked.first.wait_for()
        return set(marked.evaluate_all("all => all.map(e => e.dataset.move)"))

    def play(self, move):
        self.page.locator(f"[data-move='{move}']").first.click()

    def decide(self, moves, choose):
        """Makes one move, or picks as many as are to be confirmed together. Gives those made."""
        confirm, made = self.page.locator("[data-key=confirm]"), []
        together = confirm.count() > 0
        while not made or (together and confirm.is_disabled()):
            made.append(choose([move for move in moves if move not in made]))
            self.play(made[-1])
        if together:
            confirm.click()
        return made

    def play_to_the_end(self, choose):
        """Checks at each turn that the page offers the legal moves, and gives the moves made."""
        made = []
        while (moves := self.offered()) or not self.page.locator("[data-key=again]").count():
            if moves:
                assert moves == self.position()["legalMoves"], moves
                faults = self.layout_faults() + self.out_of_sight()
                assert not faults, faults
                made += self.decide(moves, choose)
            else:
                self.next_round()
        return made

    def next_round(self):
        """The button stays until the next deal arrives, and would pass for something to do."""
        button = self.page.locator("[data-key=next-round]")
        button.click()
        button.wait_for(state="detached")

    def play_a_round(self, choose=max):
        while moves := self.offered():
            self.decide(moves, choose)

    def own_moves(self):
        """The moves that the server has from the person."""
        events = self.call("PollEvents", seatToken=self.keys["seatTokens"][0])["events"]
        return [e["move"] for e in events if e.get("seat") == e["view"].get("seat", 0)]

    def log(self):
        return self.page.locator(".log li").all_inner_texts()[::-1]

    def last_trick(self):
        """Who played which card, by the open dialog."""
        return [
            (play.inner_text().split()[-1], play.get_by_role("img").get_attribute("aria-label"))
            for play in self.page.locator("dialog li").all()
        ]

    def layout_faults(self):
        return self.page.evaluate(LAYOUT_FAULTS)

    def out_of_sight(self):
        """The parts of the table and the choices that are not wholly on the screen."""
        return self.page.evaluate(OUT_OF_SIGHT)

    def _note_message(self, message):
        # Tests provoke failed calls. Anything else, such as a breach of the policy, is a fault.
        # Only the bare icon, where a visit starts, leaves the browser to guess at a favicon.
        expected = ("/facedown.v1.", "/favicon.ico")
        if message.type == "error" and not any(url in message.location["url"] for url in expected):
            self._note(message.text)

    def _note_request(self, request):
        if not request.url.removeprefix("blob:").startswith(self.url or ""):
            self._note(f"asked for {request.url}")

    def _note(self, fault):
        if self.url:
            self.faults.append(fault)
