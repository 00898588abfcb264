"""Canaille, a real OpenID provider, on loopback and in memory. Run as a module, with its port and
the addresses that it may send people back to."""

import sys
from secrets import token_hex

CLIENT_ID, CLIENT_SECRET = "the-farm", "a-client-secret"
USER, PASSWORD = "newcomer", "a password at the provider"


def serve(port, *callbacks):
    from canaille import create_app
    from canaille.app import models
    from werkzeug.serving import make_server

    app = create_app(
        {
            "SECRET_KEY": token_hex(32),
            "SERVER_NAME": f"127.0.0.1:{port}",
            "PREFERRED_URL_SCHEME": "http",
            "CANAILLE": {"DATABASE": "memory", "SMTP": None, "SMPP": None, "JAVASCRIPT": False},
            "CANAILLE_OIDC": {"TRUSTED_DOMAINS": []},
        }
    )
    with app.app_context():
        user = models.User(user_name=USER, password=PASSWORD, display_name="New Comer")
        client = models.Client(
            client_id=CLIENT_ID,
            client_secret=CLIENT_SECRET,
            client_name="pqfarm",
            redirect_uris=list(callbacks),
            response_types=["code"],
            grant_types=["authorization_code"],
            scope=["openid", "profile"],
            token_endpoint_auth_method="client_secret_basic",
        )
        for record in (user, client):
            app.backend.save(record)
        client.audience = [client]
        app.backend.save(client)
    make_server("127.0.0.1", int(port), app, threaded=True).serve_forever()


if __name__ == "__main__":
    serve(*sys.argv[1:])
