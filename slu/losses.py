"""The one rule for utterances that are lost: warn of a few, and stop at most of a set."""

import logging
from collections.abc import Callable, Collection, Iterator

from slu.errors import InputError

log = logging.getLogger(__name__)


def is_most(lost: int, total: int) -> bool:
    return 2 * lost > total


def stop_if_most(lost: int, total: int, what: str, remedy: str) -> None:
    """Raise if over half of a set is lost. `what` continues "3 of 5 utterances"."""
    if is_most(lost, total):
        raise InputError(f"{lost} of {total} utterances {what}. That is most of the set. {remedy}")


def report_loss(lost: int, total: int, what: str, remedy: str) -> None:
    """Do as `stop_if_most`, and log one warning for a smaller loss."""
    stop_if_most(lost, total, what, remedy)
    if lost:
        log.warning("%d of %d utterances %s", lost, total, what)


def attempt_each[T](
    attempt: Callable[[str], T], keys: Collection[str], whole_set: Collection[str], what: str
) -> Iterator[tuple[str, T | None]]:
    """Yield each key with its result, or with None and a warning if the attempt fails.

    `keys` may be one job's share. If most of them fail, the rest of the set is tried too, since
    only a loss of most of the whole set is an error.
    """
    faults = {}

    def tried(key: str) -> T | None:
        try:
            return attempt(key)
        except (InputError, OSError) as error:
            faults[key] = str(error)
            return None

    for key in keys:
        result = tried(key)
        if key in faults:
            log.warning("%s %s: %s", key, what, faults[key])
        yield key, result
    if is_most(len(faults), len(keys)):
        rest = sorted(set(whole_set).difference(keys))
        for key in rest:
            tried(key)
        key, fault = next(iter(faults.items()))
        stop_if_most(len(faults), len(keys) + len(rest), what, f"The first is {key}: {fault}")
