"""A small product, and rows that describe it."""

from repomap.descriptions.nearest import nearest, word_scores
from repomap.index.terms import terms_of

FILE = ".repomap-descriptions.tsv"

RESERVE = """\
# One guest at a time.
def reserve_room(room, day):
    with lock_row(room):
        if room.is_taken(day):
            raise ValueError("That room is taken on this day")
        room.book(day)
"""
CARD = """\
class Card:
    grace_days = 30

    def check_expiry(self, today):
        if self.expiry - today < self.grace_days:
            notify(self.owner)

    def __repr__(self):
        return self.number
"""
ROOMS = {
    "README.md": "# Rooms\n\nBooks rooms for a small hotel.\n",
    "hotel/booking.py": RESERVE,
    "hotel/billing/cards.py": CARD,
    "hotel/billing/invoices.py": "def total(lines):\n    return sum(line.price for line in lines)\n",
}
ROWS = (
    "hotel/booking.py:4\tstops two people from taking the same room\n"
    "hotel/billing/cards.py:6\twarns before a saved card runs out\n"
    "hotel/billing/\tcharges guests for their stay\n"
)


def stored(root):
    """The file's rows as path, definition and sentence."""
    rows = [line.split("\t") for line in (root / FILE).read_text(encoding="utf-8").split("\n") if "\t" in line]
    return [(path, name, sentence) for path, name, _, sentence in rows]


def found(repo, question):
    """The nearest description by words, as path, line and whether it is stale; or None."""
    terms = terms_of(question).split()
    best = repo._session.answer(lambda snapshot: nearest(snapshot, word_scores(snapshot, terms), 1))
    return (best[0].path, best[0].line, best[0].is_stale) if best else None
