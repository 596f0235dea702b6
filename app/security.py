"""Who may ask what: checked hosts, the visitor's cookie, forged requests and the operator."""

import hmac
from datetime import timedelta
from urllib.parse import urlsplit
from wsgiref.types import WSGIApplication

from flask import Flask, Response, current_app, request, session
from flask.sessions import SecureCookieSessionInterface
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.sansio.utils import host_is_trusted

from app.database import new_id
from app.errors import RequestError
from app.hosts import as_address, is_loopback
from app.settings import MEGABYTE, Settings, current_settings

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # Links hold secrets.
    "X-Content-Type-Options": "nosniff",
}
PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via")
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")

csrf = CSRFProtect()


def visitor_id() -> str:
    """The id in the visitor's signed cookie, which is set on first use."""
    if "visitor" not in session:
        session["visitor"] = new_id()
        session.permanent = True
    return session["visitor"]


def _host_name() -> str:
    try:
        return urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        return ""


def is_public() -> bool:
    """Whether this request may come from someone other than the person at this machine."""
    settings = current_settings()
    return (
        settings.public
        or settings.proxies > 0
        or any(header in request.headers for header in PROXY_HEADERS)
        or not is_loopback(request.remote_addr or "")
        or not is_loopback(_host_name())
    )


def is_operator() -> bool:
    """Local use, or a request with `Authorization: Bearer <the operator's token>`."""
    if not is_public():
        return True
    given = request.authorization and request.authorization.token
    expected = current_app.config["OPERATOR_TOKEN"]
    return hmac.compare_digest((given or "").encode(), expected.encode())


def require_operator() -> None:
    """Refuse the request unless it is the operator's."""
    if not is_operator():
        raise RequestError(
            403,
            "operator_only",
            "Only whoever runs this server can do that, with the operator's token.",
        )


def require_owner(visitor: str | None) -> None:
    """Refuse the request unless it is this visitor's or the operator's."""
    if visitor != visitor_id():
        require_operator()


def _check_host() -> None:
    """Refuse names that the operator has not listed. A bare address cannot be rebound by DNS."""
    name = _host_name()
    if not as_address(name) and not host_is_trusted(
        name, ["localhost", *current_settings().allowed_hosts]
    ):
        raise RequestError(
            400,
            "unknown_host",
            "This server does not answer to that host name. Add it to QGEN_ALLOWED_HOSTS.",
        )


def _check_forgery() -> None:
    """Refuse a change that another site made a browser ask for.

    A form must carry its token. JSON needs none, because a browser will not send it to another
    site without that site's leave, which qgen never gives.
    """
    if request.method in SAFE_METHODS:
        return
    if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none") or (
        "Sec-Fetch-Site" not in request.headers
        and request.origin
        and request.origin.partition("://")[2] != request.host
    ):
        raise RequestError(403, "cross_site", "Use qgen's own pages: another site sent this.")
    if request.method == "POST" and not request.is_json and not _has_bearer_token():
        try:
            csrf.protect(apply_exemptions=True)
        except CSRFError:
            message = "This form has expired, or cookies are blocked. Reload the page and retry."
            raise RequestError(400, "csrf", message) from None


def _has_bearer_token() -> bool:
    return request.authorization is not None and request.authorization.type == "bearer"


def _add_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response


class VisitorCookie(SecureCookieSessionInterface):
    """A cookie that keeps to the app's prefix, and to HTTPS where it was set over HTTPS."""

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"


def init_app(app: Flask, settings: Settings) -> None:
    """Check each request, and add the protective headers to each response."""
    app.config.update(
        SECRET_KEY=settings.secret("secret_key"),
        OPERATOR_TOKEN=settings.secret("operator_token"),
        SESSION_COOKIE_NAME="qgen",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),
        MAX_CONTENT_LENGTH=settings.upload_megabytes * MEGABYTE,
        MAX_FORM_MEMORY_SIZE=settings.upload_megabytes * MEGABYTE,
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_SSL_STRICT=False,
        WTF_CSRF_TIME_LIMIT=None,
    )
    app.session_interface = VisitorCookie()
    csrf.init_app(app)
    app.before_request(_check_host)
    app.before_request(_check_forgery)
    app.after_request(_add_headers)

    wsgi_app: WSGIApplication = app.wsgi_app
    if prefix := settings.url_prefix.rstrip("/"):
        wsgi_app = DispatcherMiddleware(wsgi_app, {prefix: wsgi_app})
    if trusted := settings.proxies:
        wsgi_app = ProxyFix(wsgi_app, x_for=trusted, x_proto=1, x_host=1, x_prefix=1)
    app.wsgi_app = wsgi_app  # type: ignore[assignment]
