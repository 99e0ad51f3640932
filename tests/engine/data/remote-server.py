"""Files and git repositories over HTTPS on loopback, for test-remote.c.

It works in the folder that it is given, prints its port, and ends when its input does. A path
under /files/ answers with the request's target and credentials; each request is added to `log`.
"""

import base64
import os
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

CREDENTIALS = "Basic " + base64.b64encode(b"x-access-token:right").decode()
REPOSITORIES = {
    "acme/books": ["a.yml", "sub/b.yml", "sub/deep/c.yml", "sub/données.json"],
    "acme/private": ["a.yml"],
    "gist/one": ["only.yml"],
    "gist/two": ["a.yml", "b.yml"],
}


def run(command: str, **options) -> bytes:
    return subprocess.run(command.split(), check=True, capture_output=True, **options).stdout


def make_repository(name: str, files: list[str]) -> None:
    folder = Path(f"{name}.git")
    for file in files:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(f"{name}: {file}")
    (folder / "link.yml").symlink_to(Path("log").resolve())
    for command in "init -b trunk", "add .", "commit -m books":
        run(f"git -c user.name=Test -c user.email=test@example.com {command}", cwd=folder)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args) -> None:
        pass

    def reply(self, status: int, body: bytes = b"", headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def read_body(self) -> bytes:
        if "Transfer-Encoding" not in self.headers:
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def serve_git(self, body: bytes) -> None:
        path, _, query = self.path.partition("?")
        env = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": os.getcwd(),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        head, _, content = run("git http-backend", env=env, input=body).partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self.reply(int(headers.pop("Status", "200")[:3]), content, headers)

    def do_GET(self) -> None:
        body, credentials = self.read_body(), self.headers.get("Authorization", "")
        seen = f"{self.path} {credentials}".strip()
        with open("log", "a") as log:
            print(seen, file=log)

        first, _, rest = self.path[1:].partition("/")
        if first == "files":
            self.reply(200, seen.encode())
        elif first == "status":
            self.reply(int(rest[:3]), b"steps: []")
        elif first == "moved":
            self.reply(302, headers={"Location": f"/files/{rest}"})
        elif first == "insecure":
            self.reply(302, headers={"Location": f"http://127.0.0.1:{plain.server_port}/files/a"})
        elif rest.startswith("elsewhere"):
            there = f"https://127.0.0.1:{secure.server_port}"
            self.reply(302, headers={"Location": there + self.path.replace("elsewhere", "private")})
        elif rest.startswith("private") and credentials != CREDENTIALS:
            self.reply(401, headers={"WWW-Authenticate": 'Basic realm="git"'})
        else:
            self.serve_git(body)

    do_POST = do_GET


class Server(ThreadingHTTPServer):
    def handle_error(self, *args) -> None:
        """Clients hang up on purpose."""


os.chdir(sys.argv[1])
for repository in REPOSITORIES.items():
    make_repository(*repository)
run(
    "openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256"
    " -subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout key.pem -out cert.pem"
)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("cert.pem", "key.pem")
plain, secure = (Server(("127.0.0.1", 0), Handler) for _ in range(2))
secure.socket = context.wrap_socket(secure.socket, server_side=True)
for server in plain, secure:
    threading.Thread(target=server.serve_forever, daemon=True).start()
print(secure.server_port, flush=True)
sys.stdin.read()
