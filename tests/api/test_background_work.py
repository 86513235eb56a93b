import threading

from repomap.base.debounce import Debouncer
from support import PATIENCE_SECONDS, eventually


def test_work_waits_for_a_running_question():
    answers, seen, done = [True, True, False], [], threading.Event()
    Debouncer(0, lambda: (seen.append(list(answers)), done.set()), lambda: answers.pop(0)).schedule()
    assert done.wait(PATIENCE_SECONDS)
    assert seen == [[]]


def test_endless_questions_do_not_starve_it():
    done = threading.Event()
    Debouncer(0, done.set, lambda: True).schedule()
    assert done.wait(PATIENCE_SECONDS)


def test_cancelled_work_never_runs():
    runs = []
    debouncer = Debouncer(PATIENCE_SECONDS, lambda: runs.append(1), lambda: False)
    debouncer.schedule()
    debouncer.cancel()
    eventually(lambda: not debouncer.is_pending)
    assert not runs
