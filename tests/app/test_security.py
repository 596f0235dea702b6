import re

import pytest

from app.security import is_public

TOKEN = "the-token-of-the-operator"
OPERATOR = {"Authorization": f"Bearer {TOKEN}"}


def error_code(response):
    return response.json["error"]["code"]


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1", "[::1]:80", "192.0.2.7:8000"])
def test_localhost_and_bare_addresses_are_served(client, host):
    assert client.get("/api/models", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "[", "a b", ""])
def test_other_host_names_are_refused(client, host):
    for accept in ("application/json", "text/html"):
        response = client.get("/", headers={"Host": host, "Accept": accept})
        assert response.status_code == 400
        assert "QGEN_ALLOWED_HOSTS" in response.text


def test_listed_host_names_are_served(make_app):
    client = make_app(allowed_hosts="Qgen.example, .school.example").test_client()
    for host in ("qgen.example", "QGEN.example:8443", "maths.school.example"):
        assert client.get("/api/models", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "settings, request_options, public",
    [
        ({}, {}, False),
        ({"public": True}, {}, True),
        ({"proxies": 1}, {}, True),
        ({}, {"headers": {"X-Forwarded-For": "127.0.0.1"}}, True),
        ({}, {"headers": {"Host": "qgen.example"}}, True),
        ({}, {"environ_base": {"REMOTE_ADDR": "192.0.2.7"}}, True),
    ],
)
def test_only_a_direct_local_request_is_private(make_app, settings, request_options, public):
    options = {"environ_base": {"REMOTE_ADDR": "127.0.0.1"}} | request_options
    with make_app(**settings).test_request_context(**options):
        assert is_public() == public


def test_the_operators_routes_need_the_token_in_public(make_app):
    client = make_app(public=True, operator_token=TOKEN).test_client()
    for wrong in ({}, {"Authorization": "Bearer wröng"}, {"Authorization": "Basic YTpi"}):
        assert error_code(client.get("/metrics", headers=wrong)) == "operator_only"
        assert client.post("/api/models/reader/prepare", headers=wrong).status_code == 403
    assert client.get("/metrics", headers=OPERATOR).status_code == 200
    assert client.post("/api/models/reader/prepare", headers=OPERATOR).status_code == 202


def test_a_form_needs_the_token_of_its_own_visitor(storing_app):
    app = storing_app()
    visitor, stranger = app.test_client(), app.test_client()
    token = re.search(r'name="csrf-token" content="(.+?)"', visitor.get("/").text)[1]
    stranger.get("/")
    assert error_code(visitor.post("/keep/a/1", data={})) == "csrf"
    assert error_code(stranger.post("/keep/a/1", data={"csrf_token": token})) == "csrf"
    assert visitor.get("/kept").json == []
    assert visitor.post("/keep/a/1", data={"csrf_token": token}).status_code == 201


@pytest.mark.parametrize(
    "headers, status",
    [
        ({}, 201),
        ({"Origin": "http://localhost"}, 201),
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://front.example"}, 201),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_json_from_another_site_is_refused(storing_app, headers, status):
    response = storing_app().test_client().post("/keep/a/1", json={}, headers=headers)
    assert response.status_code == status


def test_every_response_has_the_strict_policy(client):
    for path in ("/", "/api/models", "/nothing", "/static/css/api.css"):
        with client.get(path) as response:
            policy = response.headers["Content-Security-Policy"]
            assert "default-src 'self'" in policy and "unsafe" not in policy
            assert response.headers["X-Content-Type-Options"] == "nosniff"


def test_behind_a_proxy_links_and_the_cookie_follow_the_outer_address(make_app):
    client = make_app(proxies=1, allowed_hosts="qgen.example").test_client()
    outer = {"Proto": "https", "Host": "qgen.example", "Prefix": "/tools/qgen"}
    response = client.get("/api/docs", headers={f"X-Forwarded-{k}": v for k, v in outer.items()})
    assert "https://qgen.example/tools/qgen/api/generate" in response.text
    flags = set(response.headers["Set-Cookie"].split("; "))
    assert {"Secure", "HttpOnly", "SameSite=Lax", "Path=/tools/qgen"} <= flags


def test_a_url_prefix_is_in_every_link(make_app):
    client = make_app(url_prefix="/qgen/").test_client()
    links = re.findall(r'(?:href|src)="(/.*?)"', client.get("/qgen/").text)
    assert links and all(link.startswith("/qgen/") for link in links)
    assert client.get("/qgen/api/openapi.json").json["servers"] == [{"url": "/qgen"}]


def test_a_visitor_outlives_a_restart(storing_app):
    first = storing_app(public=True, megabytes_per_visitor=1).test_client()
    first.post("/keep/a/1000000", json={})
    second = storing_app(public=True, megabytes_per_visitor=1).test_client()
    second.set_cookie("qgen", first.get_cookie("qgen").value)
    assert error_code(second.post("/keep/b/1000000", json={})) == "storage_limit"
