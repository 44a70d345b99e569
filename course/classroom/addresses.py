"""The address that other people's devices should use for this site."""

import io
import ipaddress
import socket
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest
from django.utils.safestring import mark_safe

if TYPE_CHECKING:
    from segno import QRCode

CHOSEN_ADDRESS_KEY = "chosen-address"
# Interfaces with these prefixes belong to containers, virtual machines or VPNs.
VIRTUAL = ("br-", "bridge", "docker", "tap", "tun", "utun", "vbox", "veth", "virbr", "vmnet", "wg")


def network_addresses() -> list[str]:
    """This server's addresses, likeliest first. Not cached, because a laptop changes network."""
    host, port = settings.LISTENS_ON
    listening = ipaddress.ip_address(host)
    hosts = _interfaces() if listening.is_unspecified else [] if listening.is_loopback else [host]
    return [f"http://{f'[{name}]' if ':' in name else name}:{port}" for name in hosts]


def site_address(request: HttpRequest) -> str:
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    own, offered = request.build_absolute_uri("/").rstrip("/"), network_addresses()
    if offered and (chosen := cache.get(CHOSEN_ADDRESS_KEY)) in offered:
        return str(chosen)
    return offered[0] if offered and is_local(own) else own


def choose(address: str) -> None:
    cache.set(CHOSEN_ADDRESS_KEY, address, timeout=None)


def is_local(address: str) -> bool:
    return address.partition("//")[2].startswith(("localhost", "127.", "0.0.0.0", "[::"))


def qr_code(link: str) -> str:
    """A QR code as inline SVG. It is safe markup, because it holds none of the link's text."""
    svg = _qr(link).svg_inline(light="white", omitsize=True, svgclass="qr", border=3)
    return mark_safe(svg)


def qr_image(link: str) -> bytes:
    """A QR code as an SVG file."""
    image = io.BytesIO()
    _qr(link).save(image, kind="svg", scale=16, light="white", omitsize=True)
    return image.getvalue()


def _qr(link: str) -> "QRCode":
    import segno  # It takes 2 MB, and few pages show a code.

    return segno.make_qr(link)


def _interfaces() -> list[str]:
    import psutil

    is_up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(VIRTUAL), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in is_up
        and entry.family == socket.AF_INET
        and not entry.address.startswith(("127.", "169.254."))
    ]
    return [address for _, address in sorted(found, key=lambda pair: pair[0])]
