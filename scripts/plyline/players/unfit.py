"""The fault that a Python player's host reports in words, where others end in a traceback."""


class Unfit(Exception):
    """The player's code is not of the form that it must have. The message says what to change."""
