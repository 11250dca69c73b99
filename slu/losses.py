"""The one rule for utterances that are lost: warn of a few, and stop at most of a set."""

import logging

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
