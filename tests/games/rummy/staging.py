"""Lays out a position by hand, and plays scripted answers through the real turn loop."""

from functools import cache

import pytest

from ginsim.bots.loading import loader
from ginsim.bots.naming import finding
from ginsim.bots.seating.seats import seat, seat_callback
from ginsim.bots.strategy import Strategy
from ginsim.engine.decisions import NOBODY
from ginsim.errors import IllegalMoveError
from ginsim.games.registry import engine_of, resolve
from ginsim.games.rummy import apply, layout, turns
from ginsim.games.rummy.rules import RUMMY
from ginsim.games.rummy.state import Ask, Phase
from ginsim.kit import rummy


def new_engine(preset, players=2, seed=1, single_hand=False, **changes):
    return engine_of(RUMMY)(
        resolve(preset, {"seat_order": "as_named"} | changes)[1], players, seed, single_hand
    )


@cache
def bundled(name):
    return Strategy(
        name, loader.read(finding.bundled_folder(RUMMY) / f"{name}.py")[0], engine_of(RUMMY)
    )


def seat_bots(engine, names, compiled=True):
    for position, name in enumerate(names):
        defaults = {key: param.default for key, param in bundled(name).params.items()}
        seat(engine, position, bundled(name), defaults, compiled)
    return engine


class ScriptEndedError(Exception):
    pass


class Scene:
    """A hand in which player 0 is about to draw. The pile and stock are given top card last."""

    def __init__(self, preset, *hands, pile="Kd", stock="2h 2d", melds="", seed=1, **changes):
        self.engine = new_engine(preset, len(hands), seed, **changes)
        self.table, self.views = self.engine.table, self.engine.views
        self.public, self.view = self.table.public, self.views[0]
        self.table.logging = True
        self.engine.start_game((len(hands) - 1) * len(hands))
        self.engine.step(one_move=True)
        self.asked, self._script = [], []
        rummy.parse(" ".join([*hands, pile, stock, melds]))
        for player, hand in enumerate(hands):
            self.table.seats[player].hand = rummy.parse(hand)
            self.public.trails[player].hand_size = len(hand.split())
        self.answering(Ask.DRAW, Ask.PLAY, Ask.DISCARD, Ask.CALL)
        self._lay_out(pile.split(), stock.split(), melds.split("|") if melds else [])

    def _lay_out(self, pile, stock, melds):
        public = self.public
        public.pile_size = public.pile_cards = public.turn = 0
        public.upcard, public.stock_size = rummy.NO_CARD, len(stock)
        for card in pile:
            apply.lay_on_pile(public, rummy.parse_card(card))
        self.table.pack[: len(stock)] = [rummy.parse_card(card) for card in stock]
        down = self.view.layout
        public.meld_count = len(melds)
        for index, meld in enumerate(melds):
            public.meld_cards[index] = rummy.first(meld)
            down = layout.with_meld(down, rummy.parse(meld))
        public.runs, public.starts, public.sets, _ = down
        public.fits = layout.fitting(down)
        turns.start_turn(self.table, 0)

    def answering(self, *questions):
        for player in range(self.engine.players):
            seat_callback(self.engine, player, self._answer, questions)
        return self

    def _answer(self, question):
        if not self._script:
            raise ScriptEndedError
        verb, _, cards = self._script.pop(0).partition(" ")
        self.asked.append((self.table.watch.asked, Ask(question).name.lower()))
        meant, answer = {
            "stock": lambda: (Ask.DRAW, rummy.STOCK),
            "take": lambda: (Ask.DRAW, rummy.parse_card(cards)),
            "play": lambda: (Ask.PLAY, rummy.parse(cards)),
            "done": lambda: (Ask.PLAY, rummy.DONE),
            "place": lambda: (Ask.PLACE, rummy.parse(cards)),
            "discard": lambda: (Ask.DISCARD, rummy.parse_card(cards)),
            "call": lambda: (Ask.CALL, 1),
            "decline": lambda: (Ask.CALL, 0),
        }[verb]()
        assert question == meant, f"{Ask(question).name} was asked, not {verb}"
        return answer

    def run(self, script):
        """Plays answers such as `stock, play 5s 6s 7s, discard Kd` until they or the hand end."""
        self._script = script.split(", ")
        try:
            self.engine.step()
        except ScriptEndedError:
            return self
        assert not self._script
        return self

    def refusal(self, script):
        """Why these answers are refused. They must leave the cards and the log as they were."""
        before = self._cards()
        with pytest.raises(IllegalMoveError):
            self.run(script)
        assert self._cards() == before
        reason = self.engine.explain_refusal()
        self.table.watch.asked, self.public.to_place = NOBODY, rummy.NO_CARD
        return reason

    def _cards(self):
        return [repr(view) for view in self.views], self.view.moves, self.public.phase

    def hand(self, player=0):
        return rummy.show(self.views[player].hand)

    @property
    def pile(self):
        return " ".join(map(rummy.show_card, self.view.pile))

    @property
    def waiting_for(self):
        return self.table.watch.asked, Ask(self.table.watch.question).name.lower()

    @property
    def result(self):
        assert self.public.phase == Phase.OVER
        return self.public.result

    @property
    def ending(self):
        return list(RUMMY.outcomes)[self.result.outcome], self.result.score[: self.engine.players]
