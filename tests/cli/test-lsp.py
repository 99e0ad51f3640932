"""Talks to `runn-cli lsp` as an editor does. The program's path is the first argument."""

import json
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = sys.argv.pop(1)
BOOK = """\
runners:
  req: https://example.com
vars:
  user: Åsa
steps:
  first:
    desc: Greets *all*
    req:
      /😀/{{ vars.user }}:
        get:
          header: {}
    test: len('😀') == len(vars.user)
  second:
    include: ännu en.yml
    test: steps.first.res.status == 200
"""
CAPABILITIES = {
    "textDocument": {
        "completion": {"completionItem": {"snippetSupport": True}},
        "hover": {"contentFormat": ["markdown"]},
    }
}


def position(text, offset):
    lines = text[:offset].split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def span(text, before, word=""):
    start = text.index(before + word) + len(before)
    return {"start": position(text, start), "end": position(text, start + len(word))}


class Client(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.other = self.folder / "ännu en.yml"
        self.other.write_text("steps:\n  - test: true\n")
        self.uri = (self.folder / "book.yml").as_uri()
        pipe = subprocess.PIPE
        self.server = self.enterContext(
            subprocess.Popen([PROGRAM, "lsp", "--stdio"], stdin=pipe, stdout=pipe, stderr=pipe)
        )
        self.published = []
        self.version = 0

    def write(self, body):
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def notify(self, method, params=None, **more):
        self.write(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        )

    def read(self):
        length = int(self.server.stdout.readline().split(b":")[1])
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(length))

    def reply(self):
        while "id" not in (message := self.read()):
            self.published.append(message["params"])
        return message

    def call(self, method, params=None):
        self.notify(method, params, id="one")
        return self.reply()

    def ask(self, method, **params):
        reply = self.call(f"textDocument/{method}", {"textDocument": {"uri": self.uri}, **params})
        return reply["result"] if "result" in reply else reply["error"]["message"]

    def diagnostics(self):
        while not self.published or self.published[-1].get("version") != self.version:
            self.published.append(self.read()["params"])
        return self.published.pop()["diagnostics"]

    def start(self, text=BOOK, capabilities=CAPABILITIES):
        reply = self.call(
            "initialize", {"rootUri": self.folder.as_uri(), "capabilities": capabilities}
        )
        self.notify("initialized", {})
        item = {"uri": self.uri, "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return reply["result"]["capabilities"]

    def change(self, *changes):
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def finish(self, status):
        errors = self.server.communicate()[1].decode()
        self.assertEqual(self.server.returncode, status, errors)
        return errors


class Features(Client):
    def tearDown(self):
        self.assertIsNone(self.call("shutdown")["result"])
        self.notify("exit")
        self.assertEqual(self.finish(0), "")

    def test_quick_fix(self):
        self.start()
        [fault] = self.diagnostics()
        self.assertEqual(fault["range"], span(BOOK, "  ", "header"))
        self.assertEqual(self.ask("codeAction", range=span(BOOK, "vars")), [])
        [action] = self.ask("codeAction", range=span(BOOK, "head"))
        edits = action["edit"]["changes"][self.uri]
        self.change(*({"range": edit["range"], "text": edit["newText"]} for edit in edits[::-1]))
        self.assertEqual(self.diagnostics(), [])

    def test_saving_checks_again_and_closing_clears(self):
        self.start(BOOK.replace("header", "headers"))
        self.assertEqual(self.diagnostics(), [])
        self.other.unlink()
        self.notify("textDocument/didSave", {"textDocument": {"uri": self.uri}})
        self.assertEqual(len(self.diagnostics()), 1)
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri}})
        self.assertEqual(self.read()["params"], {"uri": self.uri, "diagnostics": []})
        self.assertEqual(self.ask("documentSymbol"), "that document is not open")

    def test_other_yaml_is_left_alone(self):
        self.start("services:\n  web: {}\n")
        self.assertEqual(self.diagnostics(), [])

    def test_completion(self):
        self.start()
        [item] = self.ask("completion", position=span(BOOK, "{{ vars.us")["end"])["items"]
        self.assertEqual(
            item["textEdit"], {"range": span(BOOK, "{{ vars.", "us"), "newText": "user"}
        )
        item = self.ask("completion", position=span(BOOK, "test: le")["end"])["items"][0]
        self.assertEqual(item["textEdit"]["newText"], "len")
        self.change({"text": "steps:\n  - if: toJS"})
        [item] = self.ask("completion", position={"line": 1, "character": 99})["items"]
        self.assertEqual((item["textEdit"]["newText"], item["insertTextFormat"]), ("toJSON($0)", 2))

    def test_plain_client(self):
        self.start("steps:\n  - loo", {})
        [item] = self.ask("completion", position={"line": 1, "character": 7})["items"]
        self.assertEqual((item["textEdit"]["newText"], item["insertTextFormat"]), ("loop:", 1))
        hover = self.ask("hover", position={"line": 0, "character": 0})
        self.assertEqual(hover["contents"]["kind"], "plaintext")

    def test_hover(self):
        self.start()
        word = span(BOOK, "len(vars.", "user")
        hover = self.ask("hover", position=word["start"])
        self.assertEqual(hover["range"], word)
        self.assertIn('"Åsa"', hover["contents"]["value"])
        hover = self.ask("hover", position=span(BOOK, "steps.")["end"])
        self.assertIn(r"Greets \*all\*", hover["contents"]["value"])

    def test_navigation(self):
        self.start()
        places = [span(BOOK, before, "user") for before in ("  ", "{{ vars.", "len(vars.")]
        at = places[2]["start"]
        self.assertEqual(self.ask("definition", position=at), {"uri": self.uri, "range": places[0]})
        found = self.ask("references", position=at, context={"includeDeclaration": False})
        self.assertEqual([each["range"] for each in found], places[1:])
        self.assertEqual(
            self.ask("prepareRename", position=at), {"range": places[2], "placeholder": "user"}
        )
        edits = self.ask("rename", position=at, newName="who")["changes"][self.uri]
        self.assertEqual(edits, [{"range": place, "newText": "who"} for place in places])
        self.assertIn("cannot be a name", self.ask("rename", position=at, newName="a b"))
        file = self.ask("definition", position=span(BOOK, "include: ä")["end"])
        self.assertEqual(file["uri"], self.other.as_uri())

    def test_symbols(self):
        self.start(BOOK + "  [broken")
        symbols = self.ask("documentSymbol")
        self.assertEqual([symbol["name"] for symbol in symbols], ["runners", "vars", "steps"])
        first = symbols[2]["children"][0]
        self.assertEqual((first["name"], first["detail"]), ("first", "Greets *all*"))
        self.assertEqual(first["range"]["end"], span(BOOK, "len(vars.user)")["end"])

    def test_tokens(self):
        legend = self.start("if: len('😀') > 1\n\nloop: i\n")["semanticTokensProvider"]["legend"]
        data = self.ask("semanticTokens/full")["data"]
        tokens = [
            (*data[i : i + 3], legend["tokenTypes"][data[i + 3]]) for i in range(0, len(data), 5)
        ]
        self.assertEqual(tokens[2:4], [(0, 1, 4, "string"), (0, 4, 1, "operator")])
        self.assertEqual(tokens[-1], (2, 6, 1, "namespace"))

    def test_edits_keep_both_sides_alike(self):
        chance = random.Random(1)
        text = "\ufeffab😀: 1\r\n"
        self.start(text)
        for _ in range(200):
            words = [i for i, character in enumerate(text) if character in "abé😀"]
            start = chance.choice(words)
            end = start + chance.randint(0, 1)
            new = chance.choice(["a", "é😀", "😀b", "a: 1\r\nb", "b: 2\n😀"])
            self.change(
                {"range": {"start": position(text, start), "end": position(text, end)}, "text": new}
            )
            text = text[:start] + new + text[end:]
        symbols = self.ask("documentSymbol")
        keys = [line.split(":")[0] for line in text[1:].splitlines()]
        self.assertEqual([symbol["name"] for symbol in symbols], keys)
        self.assertEqual(symbols[0]["range"]["start"], {"line": 0, "character": 1})

    def test_garbage(self):
        self.assertEqual(self.call("textDocument/hover")["error"]["code"], -32002)
        self.start()
        for body in (b"", b" ", b"{", b"\xff\0", b"[" * 200_000):
            self.write(body)
            self.assertEqual(self.reply()["error"]["code"], -32700)
        for body in (b"null", b"[]", b'{"id": 1, "method": 2}'):
            self.write(body)
            self.assertEqual(self.reply()["error"]["code"], -32600)
        self.assertEqual(self.call("no/such")["error"]["code"], -32601)

        odd = [None, -1, 1e99, "steps: \0\ud83d{[", [[]], {"line": 2**70, "character": -5}]
        odd.append({"start": {"line": 9, "character": 3}, "end": {"line": 1}})
        methods = "completion hover semanticTokens/range codeAction documentSymbol definition"
        for value in odd:
            self.notify("textDocument/didOpen", {"textDocument": {"uri": value, "text": value}})
            self.change(value, {"range": value, "text": "x"}, {"text": value})
            for method in [*methods.split(), "references", "prepareRename", "rename"]:
                self.ask(method, position=value, range=value, newName=value, context=value)


class Endings(Client):
    def test_exit_without_shutdown(self):
        self.start()
        self.notify("exit")
        self.assertEqual(self.finish(1), "")

    def test_editor_vanishes(self):
        self.start()
        self.server.stdin.write(b"Content-Length: 99\r\n\r\n{")
        self.assertEqual(self.finish(1), "")

    def test_no_frame(self):
        self.server.stdin.write(b"Content-Length: -1\r\n\r\n")
        self.assertIn("needs a Content-Length", self.finish(1))


unittest.main()
