"""What one visitor may use of a public server. Local use and the operator have no limits.

A visitor can drop their cookie, so each limit also holds for their network address, multiplied
by `visitors_per_address` so that a class behind one address fits.
"""

import hashlib
import math
import time
from typing import Any

import limits
import sqlalchemy as sa
from flask import Flask, current_app, has_request_context, request
from flask import session as cookie
from sqlalchemy.orm import Mapped, mapped_column

from app.database import Base, session
from app.errors import RequestError
from app.security import is_operator, visitor_id
from app.settings import MEGABYTE, Settings, current_settings

UNCOUNTED = ("static", "api.health")


class Owned:
    """The columns of a row that counts against someone's limits."""

    visitor: Mapped[str | None] = mapped_column(index=True)
    address: Mapped[str | None] = mapped_column(index=True)


class StoredSize(Owned, Base):
    """The size of one thing that a visitor keeps on the server."""

    __tablename__ = "stored_sizes"

    key: Mapped[str] = mapped_column(primary_key=True)
    size: Mapped[int] = mapped_column(sa.BigInteger)


def is_limited() -> bool:
    """Whether the limits apply to what is being done now."""
    return has_request_context() and not is_operator()


def owner() -> dict[str, str]:
    """The values of `Owned`'s columns for a row that is made now."""
    return {"visitor": visitor_id(), "address": _address()} if has_request_context() else {}


def _address() -> str:
    """Stands for the network address, which is personal data and so is not stored."""
    keyed = f"{current_app.secret_key!r} {request.remote_addr}"
    return hashlib.sha256(keyed.encode()).hexdigest()[:32]


def exceeds(usage: sa.Select[Any], table: type[Owned], extra: int, limit: int) -> bool:
    """Whether `extra` takes the visitor's or their address's part of `usage` past the limit."""
    shares = (
        (table.visitor == visitor_id(), limit),
        (table.address == _address(), limit * current_settings().visitors_per_address),
    )
    return any((session.scalar(usage.where(own)) or 0) + extra > most for own, most in shares)


def charge(key: str, size: int) -> None:
    """Record that the thing called `key` now takes `size` bytes, or refuse it. Does not commit."""
    stored = session.get(StoredSize, key)
    growth = size - (stored.size if stored else 0)
    megabytes = current_settings().megabytes_per_visitor
    usage = sa.select(sa.func.sum(StoredSize.size))
    if growth > 0 and is_limited() and exceeds(usage, StoredSize, growth, megabytes * MEGABYTE):
        raise RequestError(
            413,
            "storage_limit",
            f"You can keep {megabytes} MB on this server. Delete a quiz, study or run first.",
        )
    if stored:
        stored.size = size
    else:
        session.add(StoredSize(key=key, size=size, **owner()))


def refund(key: str) -> None:
    """Record that the thing called `key` was deleted. Does not commit."""
    session.execute(sa.delete(StoredSize).where(StoredSize.key == key))


def _check_rate() -> None:
    if request.endpoint in UNCOUNTED or not is_limited():
        return
    settings = current_settings()
    limiter: limits.strategies.RateLimiter = current_app.extensions["rate_limiter"]
    allowances = {cookie["visitor"]: 1} if "visitor" in cookie else {}
    allowances[_address()] = settings.visitors_per_address
    for key, visitors in allowances.items():
        rate = limits.RateLimitItemPerMinute(settings.requests_per_minute * visitors)
        try:
            if limiter.hit(rate, key):
                continue
            wait = max(1, math.ceil(limiter.get_window_stats(rate, key).reset_time - time.time()))
        except limits.errors.StorageError:
            return  # A server that has lost Redis can still answer questions and store ratings.
        message = f"Too many requests. Wait {wait} s, then try again."
        raise RequestError(429, "rate_limit", message, retry_after=wait)


def init_app(app: Flask, settings: Settings) -> None:
    """Count requests: in Redis where there is one, or else in each web worker's memory."""
    address = (settings.redis_url or "memory://").replace("unix://", "redis+unix://")
    storage = limits.storage.storage_from_string(address, wrap_exceptions=True)
    app.extensions["rate_limiter"] = limits.strategies.FixedWindowRateLimiter(storage)
    app.before_request(_check_rate)
