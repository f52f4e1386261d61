"""Operations that mean in compiled code just what they mean in Python.

Each one refuses to compile for types that it isn't sure of, and trips, by raising an exception, on
values for which machine arithmetic would differ. Bots are translated into these.
"""
