"""`.curls` files: a command is run by the real curl, then recorded and replayed. The server must see the same requests."""

import json
import re
import tempfile
from pathlib import Path
from urllib.parse import parse_qsl, quote

from . import scenarios
from .process import Outcome, difference, run, write_files
from .server import Server


class TolerantServer(Server):
    """Spacing, escapes and the order of different keys in a JSON or form body may change."""

    def tidy_body(self, content_type: str, body: bytes) -> bytes:
        try:
            if "json" in content_type:
                return json.dumps(json.loads(body), sort_keys=True).encode()
            if "urlencoded" in content_type and not body.startswith((b"{", b"[", b"<")):
                pairs = parse_qsl(
                    body.decode(), keep_blank_values=True, strict_parsing=True, errors="strict"
                )
                return repr(sorted(pairs, key=lambda pair: pair[0])).encode()
        except ValueError:
            pass
        return body

    def log(self) -> str:
        return "".join(request + "\n" for request in self.requests).replace(
            f":{self.port}", ":PORT"
        )


class Case(scenarios.Case):
    def tidy(self, line: str) -> str:
        """A line of the server's log, less what curl chose by itself."""
        if not line.startswith(" "):
            method, target = line.split(" ", 1)
            target = quote(target, safe="/%:@!$&'()*+,;=?", encoding="latin-1")
            return (
                f"{method} {re.sub('%[0-9A-Fa-f]{2}', lambda escape: escape[0].upper(), target)}\n"
            )
        name, _, value = line.strip().partition(":")
        if name in " ".join(self.values("ignore")).split():
            return ""
        if name == "cookie":
            return f"  cookie: {'; '.join(sorted(pair.strip() for pair in value.split(';')))}\n"
        part = re.fullmatch(
            r"(  part .*? file=(?!None ).*? type=)([^ ;]+)(?:; charset=\S+)?( .*)", line
        )
        if part and part[2] not in self.files["<command>"]:
            return f"{part[1]}guessed{part[3]}\n"
        return line + "\n"

    def requests(self, script: str, pasted: str = "") -> tuple[str, Outcome]:
        server = TolerantServer(self.files.get("<replies>", ""), "exact" in self.values("order"))
        with tempfile.TemporaryDirectory() as top, server:

            def aim(text: str) -> str:
                return text.replace("http://SERVER", server.url).replace(":PORT", f":{server.port}")

            folder = Path(top, "work")
            folder.mkdir()
            write_files(
                folder,
                {name: aim(text) for name, text in self.files.items() if not name.startswith("<")},
            )
            outcome = run(
                ["bash", "-c", aim("\n".join([*self.values("before"), script]))],
                folder,
                {},
                stdin=aim(pasted),
            )
            return "".join(map(self.tidy, server.log().split("\n")[:-1])), outcome

    def check(self, cli: str) -> list[str]:
        command, ways = self.files["<command>"], " ".join(self.values("as")).split()
        # A runbook that lost the server's address is not replayed, so that nothing leaves loopback.
        replay = f"grep -qF 127.0.0.1 book.yml && '{cli}' run book.yml </dev/null >&2"
        expected, _ = self.requests(command)
        if not expected:
            return ["the real curl sent nothing: is it installed, and 7.87 or later?"]
        if "<pasted>" in self.files or "paste" in ways:
            pasted = self.files.get("<pasted>", command).replace(
                "\n", "\r\n" if "crlf" in ways else "\n"
            )
            actual, outcome = self.requests(f"'{cli}' new --out book.yml && {replay}", pasted)
        else:
            actual, outcome = self.requests(
                f"curl() {{ '{cli}' new --out book.yml -- curl \"$@\"; }}\n{command}\n{replay}"
            )
        faults = [difference("requests", expected, actual)] * (actual != expected)
        faults += [f"recording or replaying ended with {outcome.exit}"] * (outcome.exit != "0")
        return faults + [outcome.stderr[:400]] if faults else []

    record = check


class Suite(scenarios.Suite):
    case_type = Case
