"""A mock of GitHub's OAuth flow, and an OpenID provider that can be told to answer wrongly."""

import json
import time
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_hex
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

from authlib.oauth2.rfc7636 import create_s256_code_challenge
from joserfc import jwt
from joserfc.jwk import ECKey

CLIENT_ID, CLIENT_SECRET = "the-farm", "a-client-secret"


def new_key():
    return ECKey.generate_key("P-256", {"kid": "one"})


class MockProvider(ThreadingHTTPServer):
    """It signs `subject` in without asking. `claims` replace those of its ID tokens."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.subject, self.name, self.claims, self.discovery = 1, "Newcomer", {}, {}
        self.key = new_key()
        self.sign = lambda claims: jwt.encode({"alg": "ES256", "kid": "one"}, claims, self.key)
        self.grants, self.access_token = {}, token_hex(8)

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def authorize(self, url):
        """Returns the address that it sends the browser back to."""
        asked = dict(parse_qsl(urlsplit(url).query))
        assert url.startswith(f"{self.url}/login/oauth/authorize?")
        assert asked["client_id"] == CLIENT_ID
        self.grants[code := token_hex(8)] = asked
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def token_for(self, form, authorization):
        asked = self.grants.pop(form["code"], None)
        basic = f"Basic {b64encode(f'{CLIENT_ID}:{CLIENT_SECRET}'.encode()).decode()}"
        if not (
            asked
            and (authorization == basic or form.get("client_secret") == CLIENT_SECRET)
            and form["redirect_uri"] == asked["redirect_uri"]
            and create_s256_code_challenge(form["code_verifier"]) == asked["code_challenge"]
        ):
            return {"error": "bad_verification_code"}  # With status 200, as GitHub does.
        token = {"access_token": self.access_token, "token_type": "bearer"}
        if "nonce" in asked:
            now = int(time.time())
            claims = {"iss": self.url, "aud": CLIENT_ID, "sub": str(self.subject), "iat": now}
            claims |= {"exp": now + 60, "nonce": asked["nonce"], "preferred_username": self.name}
            token["id_token"] = self.sign(claims | self.claims)
        return token


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mock = self.server
        if self.path == "/.well-known/openid-configuration":
            found = {
                "issuer": mock.url,
                "authorization_endpoint": f"{mock.url}/login/oauth/authorize",
                "token_endpoint": f"{mock.url}/login/oauth/access_token",
                "jwks_uri": f"{mock.url}/keys",
            }
            self._answer(found | mock.discovery)
        elif self.path.startswith("/login/oauth/authorize?"):
            self.send_response(302)
            self.send_header("Location", mock.authorize(mock.url + self.path))
            self.end_headers()
        elif self.path == "/keys":
            self._answer({"keys": [mock.key.as_dict(private=False)]})
        elif (self.path, self.headers["Authorization"]) == (
            "/api/v3/user",
            f"Bearer {mock.access_token}",
        ):
            self._answer({"id": mock.subject, "login": mock.name})
        else:
            self.send_error(404)

    def do_POST(self):
        assert self.path == "/login/oauth/access_token"
        assert self.headers["Accept"] == "application/json"  # Or GitHub answers with a form.
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self._answer(self.server.token_for(form, self.headers["Authorization"]))

    def _answer(self, document):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *_):
        pass
