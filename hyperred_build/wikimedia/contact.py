"""The contact in the User-Agent, by which Wikimedia counts a client's requests."""

import re

from cubere.console import warn

_LONGEST = 200
_EMAIL = re.compile(r"([\w.+-]+)@([\w-]+(?:\.[\w-]+)+)")
_URL = re.compile(r"https?://([\w-]+(?:\.[\w-]+)+)")
_WIKI_USER = re.compile(r"\[\[[Uu]ser:[^][]+]]|\w+:[\w-]+; [Uu]ser:\S")
_STOCK_HOST = re.compile(
    r"(.*\.)?(example(\.\w{2,3}){1,2}|(your-?)?domain\.\w+|your-?(site|company|email)\.\w+|example|invalid|test|localhost)"
)
_STOCK_NAME = re.compile(r"you|(your|my)[._-]?(name|e?mail|address)([._-]?(address|here))?|example")


def usable_contact(written: str | None) -> str | None:
    """Return the contact, or else say why it counts as none.

    Wikimedia ignores one of a form that it does not know, and all who paste the same placeholder share one allowance.
    """
    contact = " ".join((written or "").split())
    if not contact:
        return None
    fault = _fault(contact)
    if fault:
        warn(f"The contact {contact[:_LONGEST]!r} {fault}, so none is sent.")
        return None
    return contact


def _fault(contact: str) -> str | None:
    if len(contact) > _LONGEST:
        return f"has over {_LONGEST} characters"
    emails = _EMAIL.findall(contact.lower())
    hosts = [host for _, host in emails] + _URL.findall(contact)
    has_stock_host = any(_STOCK_HOST.fullmatch(host.lower()) for host in hosts)
    has_stock_name = any(_STOCK_NAME.fullmatch(name) for name, _ in emails)
    if has_stock_host or has_stock_name:
        return "is a placeholder"
    if not hosts and not _WIKI_USER.search(contact):
        return "is not an email address, a URL with https:// or a [[User:Name]]"
    return None
