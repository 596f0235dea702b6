from app.database import session
from app.limits import refund
from app.settings import MEGABYTE


def statuses(client, count, path="/kept"):
    return [client.get(path).status_code for _ in range(count)]


def arrive(app, key):
    """A visitor who has been given a cookie."""
    client = app.test_client()
    assert client.post(f"/keep/{key}/1", json={}).status_code == 201
    return client


def test_local_use_has_no_limits(storing_app):
    app = storing_app(requests_per_minute=1, visitors_per_address=1, megabytes_per_visitor=1)
    client = arrive(app, "a")
    assert statuses(client, 5) == [200] * 5
    assert client.post(f"/keep/b/{5 * MEGABYTE}", json={}).status_code == 201


def test_a_visitor_past_the_rate_is_told_to_wait_and_others_are_not(storing_app):
    app = storing_app(public=True, requests_per_minute=3)
    hasty, patient = arrive(app, "a"), arrive(app, "b")
    assert statuses(hasty, 4) == [200, 200, 200, 429]
    assert 1 <= int(hasty.get("/kept").headers["Retry-After"]) <= 60
    assert statuses(patient, 1) == [200]
    assert statuses(hasty, 1, "/healthz") == [200]


def test_dropping_the_cookie_does_not_lift_the_limits(storing_app):
    app = storing_app(
        public=True, visitors_per_address=2, requests_per_minute=3, megabytes_per_visitor=1
    )
    client = app.test_client(use_cookies=False)
    stored = [client.post(f"/keep/{key}/{MEGABYTE}", json={}).status_code for key in "abc"]
    assert stored == [201, 201, 413]
    assert statuses(client, 4) == [200, 200, 200, 429]
    assert client.get("/kept", environ_base={"REMOTE_ADDR": "192.0.2.7"}).status_code == 200


def test_a_class_of_forty_behind_one_address_fits_the_default_limits(storing_app):
    app = storing_app(public=True)
    for pupil in range(40):
        client = app.test_client()
        assert client.post(f"/keep/{pupil}/{200 * MEGABYTE}", json={}).status_code == 201
        assert statuses(client, 10) == [200] * 10


def test_stored_bytes_are_counted_once_and_given_back(storing_app):
    app = storing_app(public=True, megabytes_per_visitor=1)
    client = app.test_client()
    assert client.post("/keep/a/700000", json={}).status_code == 201
    assert client.post("/keep/a/900000", json={}).status_code == 201
    refusal = client.post("/keep/b/200000", json={})
    assert (refusal.status_code, client.get("/kept").json) == (413, ["a"])
    with app.app_context():
        refund("a")
        session.commit()
    assert client.post("/keep/b/200000", json={}).status_code == 201
