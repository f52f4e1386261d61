"""Random small bots, made of expressions on ints, floats, bools, lists and arrays at their edges.

In tests/, `python -m support.grammar FIRST LAST` compares those seeds' bots with Python.
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from support.agreement import Pair

SMALL = [0, 1, -1, 2, -2, 3, 5, -7, 10]
EDGES = [31, 62, 63, 64, 65, 127, 128, -128, -129, 255, 256, 2**15, 2**31 - 1, -(2**31), 2**32]
EDGES += [3037000500, 2**53 - 1, 2**53, 2**53 + 1, -(2**53) - 1, 2**62, 2**63 - 1, -(2**63)]
ARRAYS = {
    "I8": ("int8", [-128, -1, 0, 3, 100, 127]),
    "U8": ("uint8", [0, 1, 3, 100, 200, 255]),
    "I32": ("int32", [-(2**31), -5, 0, 2, 46341, 2**31 - 1]),
    "I64": ("int64", [-(2**63), -3, 0, 2, 7, 2**53 + 1]),
    "U64": ("uint64", [0, 1, 2, 9, 2**53 + 1, 2**64 - 1]),
    "B": ("bool_", [True, True, False, True, False, True]),
    "F32": ("float32", [0.1, -2.5, 0.0, 3.0, 16777216.0, 3e38]),
    "F64": ("float64", [0.1, -2.5, 0.0, 3.0, 2.675, 1e308]),
}
TOP = """import math
import numpy as np
REALS = (0.0, -0.0, 0.1, 0.5, 1.5, 2.5, -2.5, 3.0, 0.285, 1e-320, 2.0**53, 2.0**63, 1e308,
         math.inf, -math.inf, math.nan)
LONG = tuple(n / 7 for n in range(70))
MIXED = (1, 0.5, True, 2**53 + 1, -3, 0.1)
def last_digit(x): return x % 10
def tame(power): return 65 if power > 99 else power  # Python would never finish 2 ** 2**62.
""" + "".join(f"{name} = np.array({v}, np.{kind})\n" for name, (kind, v) in ARRAYS.items())

# In a rule, {i} is an int, {f} a float, {b} a bool, {n} any number, and {l} and {m} are lists of
# ints and of floats. Which of Python's or NumPy's classes each really has is left to chance.
LEAVES = {
    "i": [
        "a",
        "b",
        "c",
        "a",
        "b",
        "c",
        "k",
        "2",
        "-1",
        "7",
        "I8[k]",
        "U8[k]",
        "I32[k]",
        "I64[k]",
        "U64[k]",
        "view.hand_memory[k]",
    ],
    "f": ["x", "y", "x", "y", "0.1", "-2.0", "F32[k]", "F64[k]", "F64[j]", "view.random()"],
    "b": ["p", "p", "(a < b)", "True", "B[k]", "B[j]", "(I64[k] > 0)"],
    "l": ["[a, b, c]", "([k] * j)", "[c, 11, a, 1, 21]", "list(range(k, j - 3, -2))"],
    "m": ["[x, y, 0.1]", "([0.1] * 10)", "[1e16, x, -1e16]", "list(F64)"],
}
RULES = {
    "i": [
        *(f"({{i}} {sign} {{i}})" for sign in ["+", "-", "*", "//", "%", ">>", "&", "|", "^"]),
        *("({i} ** tame({i}))", "({i} << tame({i}))"),
        *("({b} + {b})", "({b} * {i})", "({b} - {b})", "({i} + {b})", "(-{b})", "(~{b})"),
        *("(-{i})", "(~{i})", "abs({i})", "int({n})", "round({n})", "math.floor({n})"),
        *("math.ceil({f})", "min({i}, {i})", "max({i}, {b}, {i})", "({i} if {n} else {i})"),
        *("({i} and {i})", "({b} or {i})", "{l}[{i}]", "len({l})", "sum({l})", "max({l})"),
        *("min({l}, key=last_digit)", "{l}.count({n})", "{l}.index({i})", "(4, 5, 6)[{i}]"),
        *("I64[{i}]", "divmod({i}, {i})[1]", "sum(U8)", "sum(B)", "len(range({i}, {i}, {i}))"),
        *("np.full(2, {n}, np.int8)[1]", "np.array({l}, np.uint8)[0]", "I32[j:][k - 2]"),
    ],
    "f": [
        *(f"({{n}} {sign} {{f}})" for sign in ["+", "-", "*", "/", "//", "%"]),
        *(f"({{f}} {sign} {{n}})" for sign in ["+", "*", "/", "%"]),
        *("({n} ** tame({f}))", "({f} ** tame({n}))"),
        *(
            f"math.{name}({{n}})"
            for name in ["sqrt", "exp", "log", "log2", "log10", "tanh", "sin", "atan"]
        ),
        *("({i} / {i})", "float({n})", "(-{f})", "abs({f})", "min({n}, {f})", "max({f}, {n})"),
        *("({i} if {b} else {f})", "({n} or {f})", "MIXED[k]", "MIXED[j]", "math.pow({n}, {n})"),
        *("{m}[{i}]", "sum({m})", "max({m})", "np.full(2, {n}, np.float32)[0]"),
        *("(({i} if p else {f}) * {i})", "(({i} if p else {f}) ** tame({i}))", "np.array({m})[-1]"),
        *("np.array(({n}, {n}))[1]", "LONG[{i}]"),
        *("round({f}, k)", "math.fsum({m})", "sum({n} for x in {m})", "(F64 * {n}).max()"),
        *("(np.array({l}) / {n})[0]", "np.sum({m})", "(F32 + {n})[k]", "np.exp({n})"),
        *("(lambda z, by=x: z * by)({n})", "dict(zip({l}, {m})).get({n}, {n})"),
    ],
    "b": [
        *(f"({{n}} {sign} {{n}})" for sign in ["<", "<=", "==", "!=", ">", ">="]),
        *("({b} & {b})", "({b} | {b})", "({b} ^ {b})", "(not {n})", "bool({l})", "({b} * {b})"),
        *("({n} < {n} <= {n})", "(({n}, {n}) < ({n}, {n}))", "(({n}, {i}) == ({n}, {i}))"),
        *("({n} in {l})", "({f} not in {m})", "({n} in (1, 0.1, a))", "({n} in F32)"),
        *("any({l})", "all({m})", "math.isnan({n})", "np.full(1, {n}, bool)[0]"),
    ],
    "l": [
        *("sorted({l})", "sorted({l}, key=last_digit)", "sorted({l}, key=last_digit, reverse=p)"),
        *("{l}[{i}:]", "{l}[{i}:{i}:{i}]", "({l} + {l})", "[{i}, {i}]", "{l}[::-1]"),
        *("[a * c for a in {l} if {b}]", "[a + b for a, b in enumerate({l}, {i})]"),
        *("[a - b for a, b in zip({l}, I8)]", "list(set({l}))", "list(set({l}) - set({l}))"),
        *("list(dict.fromkeys({l}))", "[*{l}, {i}]", "(I32 + {i}).tolist()", "list(U8[{l}])"),
    ],
    "m": [
        "list(set({m}))",
        "sorted({m})",
        "[{n}, {f}]",
        "[{f} for x in {m}]",
        "[x * a for a in {l}]",
    ],
}
STATEMENTS = [
    "a = {i}",
    "x = {f}",
    "p = {b}",
    "b += {i}",
    "y *= {n}",
    "if {n}:\n    c = {i}",
    "if {b}:\n    late = {i}\na = late",
    "for late in {l}:\n    b -= late\nc = late",
    "total = 0\nfor item in {m}:\n    total += item\nx = total",
    "total = 0\nfor item in U8:\n    total += item * k\na = total",
    "a, b = b, {i}",
    "view.hand_memory[{i}] += {i}",
    "view.game_memory[k + 9] = {n}",
    "view.hand_memory[k] += 1",
    "items = {l}\nitems.append({n})\nx = items[-1]",
    "items = {l}\nitems[{i}] = {i}\nitems.insert({i}, a)\nb = items.pop({i})",
    "items = [0] * 3\nitems[j % 3] += {n}\nx = items[1]",
    "room = np.zeros(3, np.int16)\nroom[{i}] += {n}\nc = room[k % 3]",
    "room = np.ones((2, 3))\nroom[{i}, 1] = {n}\ny = room[1][1]",
    "rows = [[a], {l}]\nrows.append({l})\nrows[k % 3] = {l}\nc = rows[{i}][-1]",
    "last = None\nif {b}:\n    last = {n}\np = last == {n}",
    "best = None\nif {b}:\n    best = {i}\nif best is None or best > 3:\n    a = {i}",
]


def source(seed):
    """A bot whose draw() works on the first numbers of its game memory, and stores a digest."""
    chance = random.Random(seed)

    def filled(rule, depth):
        first, *rest = rule.split("{")
        return first + "".join(expression(part[0], depth) + part[2:] for part in rest)

    def expression(kind, depth):
        kind = chance.choice("iifb") if kind == "n" else kind
        if depth == 0 or chance.random() < 0.25:
            return chance.choice(LEAVES[kind])
        return filled(chance.choice(RULES[kind]), depth - 1)

    lines = [
        "given = view.game_memory",
        "a, b, c, k, j = given[0], given[1], given[2], given[3] % 6, given[4] % 6",
        "x, y, p = REALS[given[5] % 16], REALS[given[6] % 16], given[7] % 2 == 1",
        *(filled(chance.choice(STATEMENTS), 1) for _ in range(chance.randrange(3))),
        f"whole, real = {filled(chance.choice(RULES['i'] + RULES['b']), 1)}, x",
        f"real = {expression('f', 2)}" if chance.random() < 0.6 else "",
        "view.game_memory[20] = digest((whole, real, a, b, c, p))",
        "return True",
    ]
    body = "\n".join(lines).replace("\n", "\n    ")
    return f"{TOP}def draw(view):\n    {body}\n"


def compare(seed, folder):
    """Counts the inputs that were `compiled` or `handed over`, and those that were `wrong`."""
    pair = Pair(Path(folder, f"bot_{seed}.py"), source(seed))
    if pair.refusal:
        assert "no fault" not in pair.refusal, source(seed)
        return Counter(refused=1)
    chance, counts = random.Random(seed), Counter()
    for _ in range(300):
        edges = chance.choice([0, 0.15, 0.5])
        given = [chance.choice(EDGES if chance.random() < edges else SMALL) for _ in range(3)]
        ours, pythons, tripped = pair.outcomes(given + [chance.randrange(48) for _ in range(5)])
        counts["handed over" if tripped else "compiled"] += 1
        counts["wrong"] += ours != pythons
    return counts


if __name__ == "__main__":
    total = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
            total += (found := compare(number, scratch)) + Counter(bots=1)
            if found["wrong"]:
                print(f"Seed {number} differs:\n{source(number).removeprefix(TOP)}", flush=True)
    print(dict(total))
    sys.exit(total["wrong"] > 0)
