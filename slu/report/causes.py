"""Why each wrong item is wrong."""

from collections.abc import Callable, Collection, Iterator

from slu.domain.items import Item

CAUSES = (
    "not in any hypothesis",
    "wrong slot",
    "wrong value",
    "wrongly rejected",
    "missed",
    "extra",
)
UNRECOGNISED, WRONG_SLOT, WRONG_VALUE, REJECTED, MISSED, EXTRA = CAUSES


def causes(
    expected: Collection[Item],
    found: Collection[Item],
    rejected: Collection[Item],
    is_recognised: Callable[[Item], bool],
) -> Iterator[str]:
    """Yield a cause for each missed item, and for each extra one that replaces none of them."""
    extra = [item for item in found if item not in expected]
    for item in (item for item in expected if item not in found):
        same_value = [other for other in extra if item.value and other.value == item.value]
        same_label = [other for other in extra if other.label == item.label]
        if rivals := same_value or same_label:
            extra.remove(rivals[0])
        if same_value:
            yield WRONG_SLOT
        elif not is_recognised(item):
            yield UNRECOGNISED
        elif same_label:
            yield WRONG_VALUE
        else:
            yield REJECTED if any(other.label == item.label for other in rejected) else MISSED
    yield from (EXTRA for _ in extra)
