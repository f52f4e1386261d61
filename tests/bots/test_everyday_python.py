"""Each kind of everyday Python compiles, and gives what Python itself gives on random inputs."""

import pytest
from support.agreement import disagreements, pair_for

TOP = """
    import bisect, collections, copy, dataclasses, enum, functools, heapq, itertools, math
    import logging, operator, random, statistics, typing
    import numpy as np
    from collections import Counter, defaultdict, deque
    from ginsim import kit

    NAMES, SCORES = ["low", "middle", "high"], {"low": 1.5, "middle": 2, "high": (3, 4)}
    EVENS = set(range(0, 200, 2))
    EVENS.discard(8)
    SQUARES = {(n, "n"): [n * n] for n in range(300)}
    GRID = np.arange(61 * 9).reshape(61, 9) / 7 - 20
    SEEN, TURNS, BOOK = [], 3, {"cards": set(), "marks": [0] * 13}
    ACE, LOG = functools.partial(kit.card, 1), logging.getLogger("bot")
    LATEST = deque([1, 2], maxlen=2)
    OWN = random.Random(5)

    class Plan(enum.IntEnum):
        BUILD, TRIM, BAIL = range(3)

    class Mood(enum.Enum):
        CALM, WILD = "calm", "wild"
        def boldness(self): return 2.5 if self is Mood.WILD else 1

    class Point(typing.NamedTuple):
        x: int
        y: float = 0.5
        @property
        def size(self): return self.x * self.y

    @dataclasses.dataclass(frozen=True, order=True)
    class Option:
        cost: float
        card: int = 0

    @dataclasses.dataclass
    class Pile:
        cards: list = dataclasses.field(default_factory=list)
        top: int | None = None
        def __post_init__(self): self.count = len(self.cards)
        def __len__(self): return self.count

    class Base:
        bonus = 2
        def __init__(self, start): self.__total = start
        def add(self, *items, scale=1):
            self.__total += scale * sum(items) + self.bonus
            return self.__total
        @staticmethod
        def half(n): return n / 2
        @classmethod
        def made(cls, n): return cls(n)

    class Derived(Base):
        bonus = 0.25
        def add(self, *items): return super().add(*items, scale=3)

    @functools.total_ordering
    class Bag:
        def __init__(self, items): self.items = items
        def __iter__(self): yield from self.items
        def __lt__(self, other): return self.total < other.total
        def __eq__(self, other): return False
        def __hash__(self): return -1
        def __add__(self, other): return 1
        def __radd__(self, other): return 2
        @functools.cached_property
        def total(self): return sum(self)

    class Sack(Bag): pass

    @functools.lru_cache(typed=True)
    def doubled(n): return n * 2

    class Node:
        def __init__(self, value, rest=None): self.value, self.rest = value, rest

    def evens(items):
        for item in items:
            if item % 2 == 0:
                yield item
        yield from (-1, 0.5)

    def counter(step):
        total = 0
        def more(times=1):
            nonlocal total
            total += step * times
            return total
        return more

    def subsets(items):
        if not items:
            return [[]]
        rest = subsets(items[1:])
        return rest + [[items[0], *each] for each in rest]

    @functools.lru_cache(maxsize=None)
    def ways(n): return 1 if n < 2 else ways(n - 1) + ways(n - 2)

    def described(value):
        match value:
            case (0, _) | (_, 1): return "edge"
            case (first, second) if first > second: return first - second
            case [first, *rest, last]: return rest + [first, last]
            case Point(x, y=0.5): return x
            case Plan.TRIM | None: return None
            case float(n): return -n
            case other: return -1

    def note(card):
        global TURNS
        TURNS += 1
        SEEN.append(card)
        BOOK["cards"].add(card)
        BOOK["marks"][card % 13] += 1
        return TURNS
"""

KINDS = {
    "lists": """
        xs[::-1], xs[a:], xs[-b:c:2], xs + ys, ys * (a % 3), [0] * a, xs == ys, xs < ys, bool(ys)
        xs.index(xs[-1]), xs.count(c), c in xs, [*xs, x, None], tuple(xs) > (a, b), (a, x) + (c,)
        > zs = xs.copy()
        > zs.insert(a - 6, x); zs.remove(xs[0]); zs.extend(ys); zs.reverse(); zs += (1, 2)
        zs.pop(), zs.pop(0), zs
        > zs[1:b] = fs; del zs[:2]; first, *middle, last = [a, *zs, b]
        zs, first, middle, last
        > rows = [[0] * 3 for _ in range(b)]; rows[-1][a % 3] += x; twice = [rows[0]] * 2
        > twice[0].append(c)
        rows, twice, twice[0] is twice[1]
        > recent = deque(xs, maxlen=4); recent.append(a); recent.appendleft(b)
        recent.popleft(), list(recent)
    """,
    "sorting": """
        sorted(xs), sorted(xs + ys, key=lambda n: n % 5)
        sorted(xs, key=lambda n: n % 3, reverse=True)
        sorted(zip(fs, xs), key=operator.itemgetter(1)), sorted([[n % 4, n] for n in ys])
        min(xs, key=lambda n: (n % 7, -n)), max(xs, key=lambda n: n % 4), max(ys, default=None)
        min(a, x), max(a, b, x), min(True, 1), heapq.nlargest(3, fs), bisect.bisect(sorted(xs), c)
        > xs.sort(key=lambda n: n * len(xs))
        xs
    """,
    "generators": """
        sum(n * x for n in xs if n > c), sum(fs, a), list(evens(xs)), next(evens(ys))
        any(n == m for n in xs for m in ys if m), all(n > a for n in ys)
        next((n for n in ys if n > c), None), list(zip(xs, fs, evens(ys))), list(enumerate(ys, a))
        list(map(lambda n, m: n - m, xs, ys)), list(filter(None, ys))
        list(reversed(range(a, c, b)))
        list(zip(*[(n, x) for n in ys])), list(zip(*[xs, ys]))
        > rest = iter(xs)
        next(rest), list(rest), list(rest), [last for n in xs if (last := n * 2) > c], last
    """,
    "itertools": """
        list(itertools.combinations(ys, 2)), list(itertools.combinations(xs[:7], a % 5))
        [p * q - r for p, q, r in itertools.combinations(ys[:6], 3)], list(itertools.pairwise(ys))
        list(itertools.product(ys[:3], (x, a))), list(itertools.chain(xs, (x,)))
        list(itertools.accumulate(fs)), list(itertools.islice(itertools.count(a), b))
        [(key, list(group)) for key, group in itertools.groupby(xs, lambda n: n % 2)]
        list(itertools.permutations(ys[:4], a % 6)), list(itertools.starmap(max, zip(xs, ys)))
        functools.reduce(operator.xor, xs), list(itertools.chain.from_iterable([xs, ys]))
    """,
    "functions": """
        > more, other = counter(a), counter(x)
        more(), more(times=b), other(), [each(2) for each in (more, other, abs, lambda n: -n)]
        subsets(ys[:4]), ways(c), (lambda *items, by=a: items[-1] * by)(*(b, c))
        > late = [lambda: b]; b += 1
        late[0](), functools.partial(max, a)(b), functools.partial(sorted, reverse=True)(ys)
        ACE(c % 4)
        > reason = f"{x:.1f} of {kit.show(0)}" + str(a); LOG.debug("because %s", reason)
        > try: found = xs[0] / b
        > except ZeroDivisionError: found = None
        found
    """,
    "match and enums": """
        described((a % 3, b % 3)), described(ys), described(Point(a)), described(Plan(a % 3))
        > plan, mood = Plan(a % 3), Mood.WILD if b % 2 else Mood.CALM
        plan + 1, xs[plan - 2 : plan], plan is Plan.BAIL, plan == 1, plan.name, plan < Plan.TRIM
        mood.value, mood.boldness(), [each.name for each in Mood], {Mood.CALM: 1}.get(mood)
        > name = NAMES[a % 3]
        SCORES[name], name.upper(), name == "low", name in ("high", "x"), f"{name}!", "AKQ"[a % 3]
    """,
    "dicts": """
        > table = {n: n * x for n in xs}; table.update(zip(ys, xs)); table.pop(c, None)
        > table.setdefault(a, None); del table[a]; table[1.0] = 5; table[True] = 6
        table, list(table.values()), table.get(b, -1), c in table, len(table), table == dict(table)
        SQUARES[c, "n"], (c, "m") in SQUARES, {1 << n: n for n in xs}, dict.fromkeys(ys, 0)
        > groups = defaultdict(list)
        > for n in xs: groups[n % 5, n > c].append(n)
        groups, max(groups, key=lambda key: len(groups[key]))
        > counts = Counter(n % 7 for n in xs); counts.update(ys); counts[3] -= 1
        counts.most_common(b), counts[99], counts.total(), counts
    """,
    "sets": """
        > s, t = set(xs), {n * 97 - 999 if n % 2 else n for n in ys}
        s, t, s | t, s & t, t & s, s - t, t - s, s ^ t, s <= t, s.isdisjoint(ys), s.copy()
        {40, 8, 24, 1}, {a, b, c}, [n for n in {33, 1, 9}], c in {1, 2, 3}, EVENS - s, s & EVENS
        {(n, n / 4) for n in xs}, {1 << n for n in xs}, set(dict.fromkeys(ys)), s.union(ys)
        {frozenset(ys[:3]): 1}, hash(frozenset(xs)), s.difference(ys), s.intersection(ys)
        > for n in xs[::2]: s.discard(n)
        > for n in ys: s.add(n + 64)
        s
        > s -= set(ys); s |= t; s ^= {a, b}; s.add(c); first = s.pop(); s &= EVENS
        s, first, NAMES[a % 3] in {"low", NAMES[b % 3]}
    """,
    "classes": """
        > point = Point(a)._replace(y=x); one = Base.made(a) if b % 2 else Derived(x)
        point.size, point[0], point < (b, 0), one.add(b, c), one.add(), one.half(c)
        isinstance(one, Derived), hasattr(one, "late"), getattr(point, "y", None)
        > options = [Option(n % 4 / 2, card=n) for n in xs]
        min(options).card, len(set(options)), options[0] == Option(xs[0] % 4 / 2, xs[0])
        > pile, chain = Pile(), None
        > pile.cards.append(a); pile.top = b if b > 5 else None
        > for n in xs: chain = Node(n, chain)
        pile.cards, pile.top, bool(pile), Pile(ys).count, chain.rest and chain.rest.value
    """,
    "special methods": """
        > bag, sack = Bag(xs), Sack(ys)
        list(bag), max(bag), bag >= sack, bag + sack, 0 + bag, bag in [bag], len(list({bag: 1}))
        > xs.append(9)
        bag.total, dataclasses.replace(Option(x), card=a).card, doubled(a), doubled(float(a))
        > tests = []
        > for k in (0, 1): tests += [filter(lambda n: n % m == 0, xs) for m in range(2 + k, 4 + k)]
        [list(each) for each in tests], described(x), max(*ys, 0, a), bin(c).count("1")
        > heap = [(n % 3, n) for n in xs]; heapq.heapify(heap); heapq.heappush(heap, (1, a))
        heapq.heappop(heap), heap, c in range(a, 50, b), {a} < {a, b}, {a: 1} | {b: 2}
        > counts = Counter(xs) - Counter(ys); counts += Counter(ys); ys *= 2; fs += np.ones(len(fs))
        counts, ys, fs, list(itertools.islice(xs, a, a + b))
        list(itertools.zip_longest(xs, ys))
    """,
    "globals that change": """
        > LATEST.append(a); random.seed(b)
        [note(n) for n in ys], SEEN, BOOK, TURNS, list(LATEST), random.random()
    """,
    "numbers": """
        round(x, 2), round(x), math.comb(c, a), math.log(b, 3), math.prod(fs[:5]), c.bit_count()
        statistics.mean(xs), statistics.median(fs), divmod(x, b), (-c).bit_length(), hash((x, -a))
        statistics.mean(fs), statistics.mean([x, a, b]), statistics.fmean(xs)
        math.fsum([1e16, *fs])
        math.isclose(x, a, abs_tol=9), math.factorial(a), float("inf") > x, a or None, a and x
    """,
    "the kit": """
        > cards = [kit.from_index(n % 52) for n in xs[:9]]
        kit.deadwood(cards), kit.count(set(cards)), kit.cards(c for c in cards), kit.melds(cards)
        kit.rank("Td"), kit.has("As 2s", cards[0]), kit.points(["As", "Kd"]), kit.parse("4h")
        kit.show(cards).split(), kit.show_card(cards[0])
        kit.best_by(cards, lambda card, n: card % n, b)
    """,
    "random": """
        random.random(), random.randint(a, 99), random.choice(xs), random.uniform(a, x)
        random.randrange(b), random.sample(xs, min(len(xs), a)), random.gauss(0, 1), OWN.random()
        random.choices(xs, weights=[n + 1 for n in xs], k=3), random.choices(fs), random.gauss(0, 1)
        > random.shuffle(xs); mine = random.Random(a << 35 | b)
        xs, random.getrandbits(c + 1), [mine.random() for _ in range(700)][::99]
    """,
    "arrays": """
        > v, n, m = np.array(fs), np.array(xs), GRID[xs]
        v * n + 1, 2 - v / b, n // b, n % 4 == 0, -v, abs(v) ** 0.5, v**2, 2.0**v, n**2, ~(v > x)
        np.exp(v), np.log(n + 1), np.tanh(m), np.sqrt(b), np.maximum(v, a), np.clip(v, -1, 2.5)
        v[n > c], v[::2], m[:, a % 9], m[-1, 2:], v[:, None] * m, np.where(n > c, v, 0)
        > v[n > c] = 0; v[1:] += v[:-1]; m[0] = 1; m[:, 2] *= x; v[[0, -1]] = [a, b]
        > m[[0, -1], [a % 9, 3]] += 2
        m[n % len(xs), n % 9], m[0, [1, 2]], np.concatenate([n, v]), np.stack((v, v))
        np.outer(n, v)
        v, m, np.array([[a, x], [True, c]]), np.arange(a), n.astype(np.uint8) * 9, v.tolist()
    """,
    "reductions": """
        > v, n, m = np.array(fs * 7), np.array(xs), GRID[xs]
        v.sum(), m.sum(), m.sum(axis=0), m.sum(axis=1), v.mean(), n.mean(), m.mean(axis=0), v.std()
        v.max(), m.min(axis=1), np.argmax(xs), n.argmin(), (n > c).sum(), np.any(n == c), n.all()
        v @ v, m @ GRID[c], np.dot(m, GRID[c]), np.dot(v[: len(xs)], m), v.dot(v)
        GRID[:4, :1] @ m[:1]
        m.T @ m, np.unique(n), np.round(v, a % 3), np.diff(n > c), np.bincount(n > c)
        np.cumsum(v), np.count_nonzero(n), np.flatnonzero(n > c), np.bincount(n), np.sort(v)
        np.argsort(n % 5), (-np.floor(v)).argsort(), np.percentile(n, c), np.quantile(v, a / 12)
        np.median(n), np.diff(n), np.isin(n, [a, b]), np.average(fs, weights=n + 1)
        np.linalg.norm(v)
        np.argsort(n % 5, kind="stable"), m.reshape(-1, 3), np.zeros_like(n), np.dot(n, fs)
    """,
}


QUICK = ("generators", "classes", "dicts")


@pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=[] if kind in QUICK else pytest.mark.slow) for kind in KINDS]
)
def test_it_compiles_and_agrees_with_python(kind):
    assert disagreements(KINDS[kind], TOP) == set()


@pytest.mark.parametrize(
    "top",
    [
        "SEEN = [[], []]\nMINE = SEEN[0]\ndef change(): SEEN[0].append(1)",
        "SEEN = np.zeros(4)\nMINE = SEEN.reshape(2, 2)[0]\ndef change(): SEEN[0] += 1",
        "SEEN = [[]] * 2\nMINE = [0]\ndef change(): SEEN[0].append(1)",
    ],
)
def test_a_global_is_not_copied_away_from_its_other_names(top):
    (refusal,) = disagreements("change(), MINE, SEEN", f"import numpy as np\n{top}")
    assert "can be reached in another way too" in refusal


@pytest.mark.parametrize(
    "lines",
    [
        "> table = {a: 1}; keys = iter(table); table[a + 1] = 2\nlist(keys)",
        "> table = {a: 1, -1: 0}\n> for key in table: del table[key]",
        "> unused = map(abs, a)",
        "> first, second = xs[:1]",
        "(lambda n: n)(a, b)",
    ],
)
def test_an_error_of_pythons_is_never_passed_over(lines):
    pair = pair_for(lines)
    ours, pythons, tripped = pair.outcomes([1, 2, 3])
    assert tripped and "Error" in ours and ours == pythons
