"""How log records are written."""

import logging

WARNING = "warning: "


class Formatter(logging.Formatter):
    """Marks slu's own warnings, which steps count and report."""

    def format(self, record: logging.LogRecord) -> str:
        is_warning = record.levelno >= logging.WARNING and record.name.startswith("slu")
        return WARNING * is_warning + super().format(record)
