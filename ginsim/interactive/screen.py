"""Shows the person their cards, the bot's moves, each showdown and the score sheet."""

import re
from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from ginsim import kit
from ginsim.cards.notation import SUIT_SYMBOLS, SUITS, show_card
from ginsim.engine.decisions import NOBODY
from ginsim.engine.state import history_of, log_of
from ginsim.errors import printable
from ginsim.games.gin.rules import Outcome
from ginsim.games.gin.showdown import describe_shown
from ginsim.games.gin.state import Action, HandResult, Table
from ginsim.interactive.dealer import BOT, YOU
from ginsim.options import in_words

_COLOURS = dict(zip(SUITS, ("green", "bright_blue", "red", "none"), strict=True))
_CARD = re.compile(r"\b([A2-9TJQK][cdhs])\b")
_MOVES: dict[int, tuple[str, str]] = {
    Action.PASS: ("You pass.", "passes."),
    Action.TAKE: ("You take {}.", "takes {}."),
    Action.DRAW: ("You draw {}.", "draws from the stock."),
    Action.DISCARD: ("You discard {}.", "discards {}."),
    Action.KNOCK: ("You knock.", "knocks."),
}
"""What is said of the person's move and of the bot's. That the bot could knock stays its secret."""


class Screen:
    """A console, and the name of the bot."""

    def __init__(self, console: Console, bot: str) -> None:
        self.console, self.names = console, {YOU: "You", BOT: printable(bot)}
        symbols = SUIT_SYMBOLS if console.encoding.startswith("utf") else SUITS
        self._symbols = dict(zip(SUITS, symbols, strict=True))

    def say(self, words: str, style: str = "", name: str = "", end: str = "\n") -> None:
        """Prints words with their cards in colour, after a name that is left as it is."""
        text = Text(name, style)
        for index, part in enumerate(_CARD.split(printable(words))):
            if index % 2:
                text.append(part[0] + self._symbols[part[1]], _COLOURS[part[1]])
            else:
                text.append(part)
        encoding = self.console.encoding
        text.plain = text.plain.encode(encoding, "replace").decode(encoding)
        self.console.print(text, end=end)

    def tell(self, words: str, style: str = "") -> None:
        """Prints words in which nothing is a card."""
        self.say("", style, words)

    def deal(self, table: Table) -> None:
        """Announces a hand."""
        number, public = table.watch.hand + 1, table.public
        dealer = public.result.dealer if public.hands_played == number else public.dealer
        self.console.print()
        self.tell(f"Hand {number}, dealt by {'you' if dealer == YOU else self.names[BOT]}", "bold")
        self.say(f"The first upcard is {show_card(table.public.first_upcard)}.")

    def moves(self, table: Table, start: int) -> None:
        """Tells the hand's moves from number `start` on, as the person sees them."""
        for entry in log_of(table)[start:]:
            if entry.action in _MOVES:
                card = "" if entry.card == kit.NO_CARD else show_card(entry.card)
                words = _MOVES[entry.action][entry.player].format(card)
                self.say(words, name=f"{self.names[BOT]} " if entry.player == BOT else "")

    def position(self, view: kit.View) -> None:
        """The table, and the person's hand sorted into melds."""
        upcard = "none" if view.upcard == kit.NO_CARD else show_card(view.upcard)
        took = f"   Opponent has {kit.show(view.opponent_known)}" if view.opponent_known else ""
        groups = [f"[{kit.show(meld)}]" for meld in kit.melds(view.hand)]
        cards = " ".join([*groups, kit.show(kit.loose(view.hand))]).strip()
        self.console.print()
        self.say(
            f"  Upcard {upcard}   Stock {view.stock_size}   Knock limit {view.knock_limit}{took}"
        )
        self.say(f"  {cards}   Deadwood {kit.deadwood(view.hand)}")

    def showdown(self, result: HandResult) -> None:
        """Both hands, with the layoffs, and who scores what."""
        self.console.print()
        if result.knocker == NOBODY:
            cause = "the limit of turns is reached" if result.capped else "the stock has run low"
            self.say(f"The hand is dead: {cause}. Nobody scores.", "bold")
            return
        for player in (result.knocker, 1 - result.knocker):
            shown = describe_shown(result, player)
            self.tell(self.names[player])
            self.say(
                "  Melds     " + (" ".join(f"[{' '.join(m)}]" for m in shown["melds"]) or "none")
            )
            if player != result.knocker and result.knocker_deadwood:
                self.say(f"  Lays off  {' '.join(shown['layoffs']) or 'nothing'}")
            loose = f" ({' '.join(shown['loose'])})" if shown["loose"] else ""
            self.say(f"  Deadwood  {shown['deadwood']}{loose}")
        scores = "you score" if result.winner == YOU else f"{self.names[BOT]} scores"
        counts = f"{result.knocker_deadwood} against {result.defender_deadwood}"
        self.tell(f"{_outcome(result)}, {counts}: {scores} {result.points}.", "bold")

    def score_sheet(self, table: Table) -> None:
        """Each hand's points; once the game is over, the bonuses and the winner too."""
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        grid.add_column("Score sheet")
        for name in self.names.values():
            grid.add_column(Text(name), justify="right")
        for label, figures in _score_lines(table):
            grid.add_row(label, *(str(figures.get(player, "")) for player in self.names))
        self.console.print()
        self.console.print(grid)
        if table.game_over:
            verdicts = {YOU: "You win the game.", BOT: f"{self.names[BOT]} wins the game."}
            drawn = "The game is drawn, at the limit of hands."
            self.tell(verdicts.get(table.game.winner, drawn), "bold")


def _outcome(result: HandResult) -> str:
    return in_words(str(Outcome(result.outcome)))


def _score_lines(table: Table) -> Iterator[tuple[str, dict[int, int]]]:
    public, rules, game = table.public, table.rules, table.game
    for number, result in enumerate(history_of(public), 1):
        yield f"{number}. {_outcome(result)}", {result.winner: result.points}
    yield "Hand points", dict(enumerate(public.scores))
    if not table.game_over:
        return
    boxes = [rules.box_bonus * count for count in public.boxes]
    if rules.box_bonus:
        yield f"Box bonus, {rules.box_bonus} a hand", dict(enumerate(boxes))
    if (first := game.reached_target) != NOBODY:
        if rules.game_bonus:
            yield "Game bonus", {first: rules.game_bonus}
        if shutout := game.total[first] - public.scores[first] - boxes[first] - rules.game_bonus:
            yield "Shutout bonus", {first: shutout}
    yield "Total", dict(enumerate(game.total))
