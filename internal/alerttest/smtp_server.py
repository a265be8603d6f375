"""An SMTP server on loopback that writes each mail to a file, and ends when its input closes.

Arguments: the port, the security (none, starttls or tls) and the password of the user dq.
"""

import ssl
import sys
from pathlib import Path

from aiosmtpd.controller import Controller  # type: ignore[import-not-found,unused-ignore]
from aiosmtpd.handlers import Mailbox  # type: ignore[import-not-found,unused-ignore]
from aiosmtpd.smtp import AuthResult  # type: ignore[import-not-found,unused-ignore]

port, security, password = sys.argv[1:]


def authenticate(
    _server: object, _session: object, _envelope: object, _mechanism: str, login: object
) -> object:
    return AuthResult(success=login == (b"dq", password.encode()), handled=False)


context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
context.load_cert_chain("cert.pem", "key.pem")
secured = {
    "none": {},
    "starttls": {
        "tls_context": context,
        "require_starttls": True,
        "auth_required": True,
    },
    "tls": {"ssl_context": context, "auth_required": True, "auth_require_tls": False},
}[security]
Controller(
    Mailbox("mail"),
    "127.0.0.1",
    int(port),
    server_hostname="localhost",
    authenticator=authenticate,
    **secured,
).start()
Path("ready").touch()
sys.stdin.read()
