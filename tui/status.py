"""Progress in words, for the commands and the app."""

from datetime import timedelta

from rich.filesize import decimal

from propsuggest.core.progress import Update


def status_text(update: Update, rate: float) -> str:
    def amount(number: float) -> str:
        return decimal(int(number)) if update.unit == "bytes" else f"{number:,.0f} {update.unit}"

    parts = [f"{update.done / update.total:.0%}"] if update.total else []
    if update.unit and update.done:
        parts += [amount(update.done)] + ([f"{amount(rate)}/s"] if rate >= 1 else [])
    if update.total and rate > 0:
        parts.append(f"{timedelta(seconds=round(max(0, update.total - update.done) / rate))} left")
    return " · ".join(parts)
