#!/usr/bin/env python3
"""Records the page beside this file, and prints the median time of each of its draws as a table."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
COLUMNS = {1: "Taken", 0: "Not taken", 0.5: "Taken at every other pixel"}


def record_and_analyze(glreel, trace, frames, analyze_options):
    record = [glreel, "record", FOLDER, "-o", trace, "--headless", "--port", "0", "--frames", str(frames)]
    subprocess.run(record, check=True, stdout=subprocess.DEVNULL)
    analyze = [glreel, "analyze", trace, "--measure", str(frames), "--json", *analyze_options]
    return json.loads(subprocess.check_output(analyze))


def median_milliseconds(frames, draw):
    times = [frame["measured_draws"][draw]["figures"]["nanoseconds"] for frame in frames]
    return statistics.median(times) / 1e6


def print_table(analysis):
    frames = analysis["measurements"]
    rows = {}
    for draw, case in enumerate(json.loads((FOLDER / "cases.json").read_text())):
        rows.setdefault(case["branch"], {})[case["taken"]] = f"{median_milliseconds(frames, draw):.2f}"
    print(f"Milliseconds a draw on {analysis['renderer']}, by the {analysis['clock']} clock; "
          f"the median of {len(frames)} frames.\n")
    print("| Branch | " + " | ".join(COLUMNS.values()) + " |")
    print("|---|" + "---:|" * len(COLUMNS))
    for branch, times in rows.items():
        print(f"| {branch} | " + " | ".join(times.get(share, "-") for share in COLUMNS) + " |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to glreel analyze.")
    parser.add_argument("glreel", help="the glreel program")
    parser.add_argument("--frames", type=int, default=21)
    parser.add_argument("-o", "--output", help="keep the recording in this file")
    options, analyze_options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        trace = options.output or Path(scratch) / "branches.reel"
        print_table(record_and_analyze(options.glreel, trace, options.frames, analyze_options))


if __name__ == "__main__":
    main()
