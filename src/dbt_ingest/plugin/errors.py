class Unreadable(Exception):
    """Its text goes on from a file's name, as in "is cut short.", and holds no value of a row."""
