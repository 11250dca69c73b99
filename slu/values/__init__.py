"""Numbers, dates, times, durations, codes and spelling: one engine, and a data file a language."""
