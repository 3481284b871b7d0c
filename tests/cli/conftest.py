"""Makes the fixtures of the page's tests known to pytest."""

from page import browser, page  # noqa: F401
