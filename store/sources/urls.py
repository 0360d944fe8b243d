"""URLs as messages and stores may show them."""

import re

# The second form is a password with a bare slash in it, which no port could be.
_SECRETS = re.compile(r"(?<=://)(?:[^/]*@|[^/:\[]*:(?!\d*(?:/|$)).*@)|[?#].*", re.DOTALL)


def without_secrets(url: str) -> str:
    """With no user, password or query, which may hold a token."""
    return _SECRETS.sub("", url)
