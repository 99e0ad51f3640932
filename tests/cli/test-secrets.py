"""Plants secrets, and searches all that a run prints and writes for them."""

import base64
import http.server
import json
import threading
import unittest
import urllib.parse

from scratch import ScratchTest

FROM_ENVIRONMENT = 'env/"sé cret&1'
FROM_REPLY = 'reply/"sé cret&2'
IN_DSN = "dsn-password-3"
IN_HEADER = "header+credential/4"
UNUSED = "never-named-5"

BOOK = f"""\
desc: Leaks
secrets: [env.API_KEY, session]
vars: {{key: "${{API_KEY}}"}}
runners:
  req: "${{SERVER}}"
  db: postgres://ann:{IN_DSN}@127.0.0.1:${{PORT}}/shop?sslmode=disable
force: true
steps:
  peek: {{req: {{/session: {{get: {{}}}}}}}}
  login:
    req:
      /session?key={{{{ urlencode(vars.key) }}}}:
        post:
          headers: {{Authorization: Bearer {IN_HEADER}}}
          body:
            application/json: {{key: "{{{{ vars.key }}}}", in64: "{{{{ toBase64(vars.key) }}}}"}}
    bind: {{session: current.res.body.session}}
    dump: current
    test: current.res.body.session == vars.key
  query: {{db: {{query: SELECT 1}}}}
"""


class Echo(http.server.BaseHTTPRequestHandler):
    timeout = 0.2  # ends the database step, which comes here too

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        reply = {"session": FROM_REPLY, "echo": [self.path, dict(self.headers), body]}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


def forms(secret):
    yield secret
    yield json.dumps(secret)[1:-1]
    yield json.dumps(secret, ensure_ascii=False)[1:-1]
    yield urllib.parse.quote(secret, safe="")
    yield urllib.parse.quote_plus(secret)
    for offset in range(3):
        yield base64.b64encode(bytes(offset) + secret.encode()).decode()[4:-4]


class SecretsTest(ScratchTest):
    def setUp(self):
        super().setUp()
        server = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Echo))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.shutdown)
        port = str(server.server_port)
        self.env.update(
            SERVER=f"http://127.0.0.1:{port}", PORT=port, API_KEY=FROM_ENVIRONMENT, OTHER=UNUSED
        )
        (self.folder / "out").mkdir()

    def assert_clean(self, result, file_count):
        files = list((self.folder / "out").iterdir())
        places = {path.name: path.read_bytes() for path in files}
        places.update(stdout=result.stdout.encode(), stderr=result.stderr.encode())
        self.assertIn("condition is not true", result.stdout + result.stderr)
        self.assertEqual(len(files), file_count)
        for secret in [FROM_ENVIRONMENT, FROM_REPLY, IN_DSN, IN_HEADER, UNUSED]:
            for form in forms(secret):
                leaks = [name for name, data in places.items() if form.encode() in data]
                self.assertEqual(leaks, [], form)

    def test_files(self):
        self.write("book.yml", BOOK)
        kinds = ["junit", "html", "markdown", "tap", "json", "github", "run"]
        options = [f"--report={kind}:out/{kind}" for kind in kinds]
        options += ["--verbose", "--capture=out", "--profile", "--profile-out=out/profile"]
        self.assert_clean(self.run_cli("book.yml", *options), len(kinds) + 2)

    def test_live_output(self):
        """What is printed before any step names a secret cannot be masked, so `peek` goes."""
        self.write("book.yml", BOOK.replace("  peek:", "  # peek:"))
        self.assert_clean(self.run_cli("book.yml", "--debug", "--format=json"), 0)


unittest.main()
