"""Machine code that means just what Python means, for the bots that ginsim translates.

An operation takes the kinds of its arguments, and gives the kind of its result and a function that
emits it. It refuses kinds that it isn't sure of. Its code trips on values for which the machine
would differ from Python, and wherever Python would raise an error.
"""
