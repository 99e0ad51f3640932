"""The two ways of printing results: for people, and as TAP for Meson."""

from collections import Counter


def lines_of(faults: list[str]) -> list[str]:
    return [line for fault in faults for line in fault.splitlines()]


class Plain:
    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self.counts = Counter()

    def add(self, result: str, title: str, faults: list[str]) -> None:
        """`result` is passed, failed, skipped or pending."""
        self.counts[result] += 1
        self.show(result, title, faults)

    def show(self, result: str, title: str, faults: list[str]) -> None:
        if result == "failed":
            print(f"FAIL {title}", *([] if self.quiet else lines_of(faults)), sep="\n    ")

    def finish(self) -> bool:
        results = "passed", "failed", "skipped", "pending"
        print(", ".join(f"{self.counts[result]} {result}" for result in results))
        return self.counts.total() > self.counts["skipped"] and not self.counts["failed"]


class Tap(Plain):
    def show(self, result: str, title: str, faults: list[str]) -> None:
        mark = "not ok" if result == "failed" else "ok"
        directive = {"skipped": " # SKIP needs a server", "pending": " # SKIP pending"}.get(
            result, ""
        )
        # A `#` in a name would start a directive.
        print(f"{mark} {self.counts.total()} {title.replace('#', '♯')}{directive}")
        for line in lines_of(faults):
            print(f"# {line}")

    def finish(self) -> bool:
        print(f"1..{self.counts.total()}")
        return not self.counts["failed"]
