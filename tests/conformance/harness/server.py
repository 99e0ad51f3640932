"""A loopback HTTP server that logs requests and answers from a script, or else with an echo."""

import gzip
import hashlib
import json
import re
import threading
import time
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode

AUTOMATIC = {
    "host",
    "content-length",
    "transfer-encoding",
    "connection",
    "accept-encoding",
    "expect",
}
DEFAULT_AGENT = re.compile(r"(Go-http-client|curl|runn)", re.I)


def printable(data: bytes) -> str:
    if len(data) > 2000:
        return f"{len(data)} bytes, sha1 {hashlib.sha1(data).hexdigest()}"
    return json.dumps(data.decode(errors="backslashreplace"), ensure_ascii=False)[1:-1].replace(
        '\\"', '"'
    )


def describe_parts(content_type: str, body: bytes) -> list[str]:
    message = BytesParser().parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    if not message.is_multipart():
        return ["body " + printable(body)]
    return [
        f"part {part.get_param('name', header='content-disposition')} file={part.get_filename()} "
        f"type={part.get('content-type')} {printable(part.get_payload(decode=True) or b'')}"
        for part in message.get_payload()
    ]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __getattr__(self, name: str):
        if name.startswith("do_"):
            return self.answer
        raise AttributeError(name)

    def log_message(self, *args) -> None:
        pass

    def read_body(self) -> bytes:
        if "chunked" not in self.headers.get("Transfer-Encoding", ""):
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def describe(self, body: bytes) -> str:
        """The request, less what clients add by themselves and, unless `exact`, less orders that carry no meaning."""
        order = list if self.server.exact else sorted
        target = self.requestline.split()[1]
        path, _, query = target.partition("?")
        if query and not self.server.exact:
            target = (
                path
                + "?"
                + urlencode(
                    sorted(parse_qsl(query, keep_blank_values=True), key=lambda pair: pair[0])
                )
            )
        lines = []
        for name, value in sorted(
            ((name.lower(), value) for name, value in self.headers.items()), key=lambda h: h[0]
        ):
            if name == "cookie":
                value = "; ".join(sorted(value.split("; ")))
            automatic = (
                name in AUTOMATIC
                or (name, value) == ("accept", "*/*")
                or name == "user-agent"
                and DEFAULT_AGENT.match(value)
            )
            if not automatic or name == "host" and not value.startswith("127.0.0.1"):
                lines.append(f"{name}: {re.sub(r'boundary=.*', 'boundary=B', value)}")
        kind = self.headers.get("Content-Type", "")
        if kind.startswith("multipart/"):
            lines += order(describe_parts(kind, body))
        elif body:
            lines.append("body " + printable(self.server.tidy_body(kind, body)))
        return "\n  ".join([f"{self.command} {target}", *lines])

    def echo(self, body: bytes) -> str:
        path, _, query = self.path.partition("?")
        seen = {
            "method": self.command,
            "path": path,
            "query": dict(parse_qsl(query)),
            "body": body.decode(errors="replace"),
        }
        return "200\nContent-Type: application/json\n\n" + json.dumps(seen, sort_keys=True)

    def answer(self) -> None:
        body = self.read_body()
        with self.server.lock:
            self.server.requests.append(self.describe(body))
            script = self.server.replies
            reply = (script.pop(0) if len(script) > 1 else script[0]) if script else self.echo(body)
        head, _, text = reply.replace("${SERVER}", self.server.url).partition("\n\n")
        status, *lines = head.splitlines()
        flags = dict(line[1:].partition(" ")[::2] for line in lines if line.startswith("@"))
        data = bytes.fromhex(text) if "hex" in flags else text.encode()
        data = gzip.compress(data, mtime=0) if "gzip" in flags else data
        time.sleep(float(flags.get("delay", 0)))
        self.close_connection = "cut" in flags or "drop" in flags
        if "drop" in flags:
            return
        headers = [line for line in lines if not line.startswith("@")] + [
            "Content-Encoding: gzip"
        ] * ("gzip" in flags)
        if "chunked" in flags:
            headers.append("Transfer-Encoding: chunked")
            data = b"".join(b"1\r\n%c\r\n" % byte for byte in data) + b"0\r\n\r\n"
        else:
            headers.append(f"Content-Length: {len(data) + 10 * ('cut' in flags)}")
        wire = "\r\n".join([f"HTTP/1.1 {status} Status", *headers, "", ""]).encode()
        self.wfile.write(wire + (b"" if self.command == "HEAD" else data))


class Server(ThreadingHTTPServer):
    def __init__(self, script: str = "", exact: bool = False) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies = script.removesuffix("\n").split("\n~~~\n") if script else []
        self.exact = exact
        self.requests: list[str] = []
        self.lock = threading.Lock()
        self.port = str(self.server_address[1])
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def tidy_body(self, content_type: str, body: bytes) -> bytes:
        return body

    def handle_error(self, *args) -> None:
        pass

    def hide_port(self, text: str) -> str:
        return re.sub(rf"(?<![0-9a-f]){self.port}(?![0-9a-f])", "PORT", text)

    def log(self) -> str:
        return self.hide_port("".join(request + "\n" for request in self.requests))

    def __exit__(self, *args) -> None:
        self.shutdown()
        self.server_close()
