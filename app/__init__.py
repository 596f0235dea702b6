"""The web app and the `qgen` command. `app.factory.create_app` builds the app."""
