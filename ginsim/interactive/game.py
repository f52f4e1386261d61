"""Asks the person for each move of a game, and answers their other requests."""

import io
import sys
from collections.abc import Callable
from functools import cached_property

from rich.console import Console

from ginsim import kit
from ginsim.advice.adviser import Adviser, Bot, Pair
from ginsim.advice.positions import position_at
from ginsim.advice.query import DEFAULT_POLICY, Conditions
from ginsim.advice.terminal import show_moves
from ginsim.cards.notation import show_card
from ginsim.engine.game_loop import UNDECIDED
from ginsim.errors import InputError, RunError, printable
from ginsim.games.gin.engine import GinEngine
from ginsim.games.gin.state import Phase, Table
from ginsim.games.registry import gin_rules
from ginsim.interactive import replies
from ginsim.interactive.dealer import BOT, YOU, play_on
from ginsim.interactive.screen import Screen
from ginsim.running.executors.execution import Execution
from ginsim.running.notices import Notices

_LONGEST_REPLY = 100
_HINTED_MOVES = 5
_HELP = """\
  t, d, p     take the upcard, draw from the stock, or pass the first upcard
  7h          discard a card; also 7♥, h7, seven of hearts, or 7 if you hold one
  knock 7h    discard and knock; after a plain discard you are asked, if you may
  hint        the best moves, judged from what you can see
  pile        the discard pile, from the bottom up
  score       the score sheet
  quit        leave the game"""


class _LeftError(Exception):
    """The person has quit, or there is no more input."""


class Sitting(Conditions):
    """The bot to play against. `policy` plays the person's side on for a hint."""

    bot: str = DEFAULT_POLICY


def play_game(sitting: Sitting, console: Console) -> None:
    """Plays one game, or as much of it as the person stays for."""
    rules, notices = gin_rules(sitting.rules, sitting.set), Notices()
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # Bytes that are no text are just a typo.
    # Hints get a worker of their own, since a worker has room for one table.
    with (
        Execution(jobs=1).local(sitting.timeout, notices) as for_game,
        Execution(jobs=1).local(sitting.timeout, notices) as for_hints,
    ):
        dealer, hints = Adviser(for_game, rules, notices), Adviser(for_hints, rules, notices)
        bot = dealer.load(sitting.bot, {})
        if sitting.policy != DEFAULT_POLICY:
            hints.load(sitting.policy, {})  # A bad one is refused now, not in mid-game.
        screen = Screen(console, bot.entrant.name)
        screen.tell(
            f"Gin rummy to {rules.target} against {screen.names[BOT]}, seed {sitting.seed}."
        )
        screen.tell("Type help for the commands, hint for advice, or quit to leave.")
        try:
            _Game(sitting, bot, dealer, hints, screen).play()
        except _LeftError:
            screen.tell("You have left the game.")
        except KeyboardInterrupt:
            screen.tell("")
            raise


class _Game:
    def __init__(
        self, sitting: Sitting, bot: Bot, dealer: Adviser, hints: Adviser, screen: Screen
    ) -> None:
        self._policy, self._seed, self._bot = sitting.policy, sitting.seed, bot
        self._dealer, self._hints, self._screen = dealer, hints, screen
        self._copy = GinEngine(dealer.rules, 2, self._seed, False)
        self._table: Table = self._copy.table
        """A copy of the worker's table, as it stood after the last move."""

    def play(self) -> None:
        """Plays hands until the game is over."""
        while True:
            self._play_hand()
            self._screen.showdown(self._table.public.result)
            self._screen.score_sheet(self._table)
            if self._table.game_over:
                return
            self._ask("Press Enter for the next hand.", lambda words, view: [])

    @property
    def _view(self) -> kit.View:
        return kit.View(self._table.public, self._table.seats[YOU])

    def _play_hand(self) -> None:
        self._send(UNDECIDED)
        self._screen.deal(self._table)
        self._screen.moves(self._table, 0)
        while self._table.public.phase != Phase.OVER:
            self._screen.position(self._view)
            for answer in self._decide():
                told = self._table.log_size
                self._send(answer)
                self._screen.moves(self._table, told)

    def _send(self, answer: int) -> None:
        seated = self._dealer.seated([self._bot, self._bot], self._seed)
        table = self._dealer.executor.submit(play_on, *seated, answer, self._table.logging)
        self._copy.restore(table.result())

    def _decide(self) -> list[int]:
        view, phase = self._view, self._table.public.phase
        if phase == Phase.DISCARD:
            return self._ask("Discard which card?", replies.read_discard)
        if phase == Phase.KNOCK:
            return self._ask(f"Knock with {kit.deadwood(view.hand)}? [y/n]", replies.read_knock)
        decline = "pass? [t/p]" if view.opening else "draw? [t/d]"
        return self._ask(f"Take {show_card(view.upcard)} or {decline}", replies.read_draw)

    def _ask(self, question: str, read: Callable[[list[str], kit.View], list[int]]) -> list[int]:
        """Asks until the reply is a legal move."""
        while True:
            self._screen.say(f"{question} ", end="")
            try:
                words = replies.words_of(self._line())
                if not self._obey(" ".join(words)):
                    return read(words, self._view)
            except InputError as error:
                self._screen.say(str(error))

    def _line(self) -> str:
        line = sys.stdin.readline() if sys.stdin else ""
        if not line.endswith("\n") or not sys.stdin.isatty():
            self._screen.tell(printable(line.strip()[:_LONGEST_REPLY]))
        if not line:
            raise _LeftError
        if len(line) > _LONGEST_REPLY:
            raise InputError("That is too long for a move. Type help for the commands.")
        return line

    def _obey(self, request: str) -> bool:
        """Carries out a request that is not a move, if this is one."""
        view = self._view
        may_be_queen = self._table.public.phase == Phase.DISCARD and view.hand & kit.of_rank(12)
        if request in ("quit", "exit") or (request == "q" and not may_be_queen):
            raise _LeftError
        if request in ("help", "?"):
            for line in _HELP.splitlines():
                self._screen.tell(line)
        elif request in ("hint", "h"):
            self._hint()
        elif request == "pile":
            self._screen.say(f"  Pile: {' '.join(map(show_card, view.pile)) or 'empty'}")
        elif request == "score":
            self._screen.score_sheet(self._table)
        else:
            return False
        return True

    def _hint(self) -> None:
        if self._table.public.phase == Phase.OVER:
            raise InputError("There is no move to make until the next hand is dealt.")
        self._screen.say("Thinking...", "dim")
        try:
            bots = self._hint_bots
            advice = self._hints.weigh(position_at(self._table), bots, bots, self._seed, None)
        except RunError as error:
            raise InputError(f"No hint: {str(error).splitlines()[0]}") from None
        show_moves(advice, self._screen.console, _HINTED_MOVES)
        self._screen.position(self._view)

    @cached_property
    def _hint_bots(self) -> Pair:
        return Pair(self._hints.load(self._policy, {}), self._bot)
