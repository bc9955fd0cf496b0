"""The operating commands' results in words and tables."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from sentiflow.cli.terminal import console, opening, table
from sentiflow.figures import METRIC_NAMES, MOVE_NAMES, as_points

Result = Mapping[str, Any]

_REVIEWS_SHOWN = 5


def print_status(status: Result) -> None:
    lines = [("Champion", "none yet; `sentiflow run FILE` trains one")]
    if champion := status["champion"]:
        test = champion["test"]
        scores = (f"{METRIC_NAMES[m]} {as_points(test[m], m)}" for m in METRIC_NAMES if m in test)
        lines = [
            ("Champion", f"{_version(champion)}, since {_local(champion['since'])}"),
            ("", f"{', '.join(scores)} on {test['rows']:,} test reviews, when it was trained"),
        ]
    if challenger := status["challenger"]:
        lines += [("Challenger", f"{_version(challenger)}. {challenger['reason']}")]
    if run := status["last_run"]:
        lines += [("Last run", f"{_local(run['at'])}, {run['decision']}. {run['reason']}")]
        lines += [("", f"{name}: {outcome}") for name, outcome in run.get("inbox", {}).items()]
    lines += [("Schedule", _schedule(status["schedule"]))]
    lines += [
        (
            "Quarantine",
            f"{held['source']}: {held['reasons'][0]} See or delete {held['details']}",
        )
        for held in status["quarantine"]
    ] or [("Quarantine", "empty")]
    for heading, text in lines:
        console().print(f"{heading:12}{text}")


def _schedule(schedule: Result | None) -> str:
    if not schedule:
        return "none"
    state = f"next run {_local(schedule['next'])}" if schedule["running"] else "NOT RUNNING"
    missed = f"; MISSED the run due {_local(schedule['missed'])}" if schedule["missed"] else ""
    return f"{schedule['cron']}, {state}{missed}"


def print_history(history: Result) -> None:
    for move in history["moves"]:
        how = MOVE_NAMES[move["kind"]]
        console().print(f"{_local(move['at'])}  {_version(move):22} {how:10} {move['reason']}")


def print_move(move: Result) -> None:
    was = f"; it was version {move['previous']}" if move["previous"] else ""
    console().print(f"The champion is now {_version(move)}{was}.")


def print_comparison(comparison: Result) -> None:
    out, data = console(), comparison["data"]
    if "metrics" in comparison:
        out.print(f"On {comparison['rows']:,} reviews that neither trained on, with 95% intervals:")
        metrics = table("", *map(_version, comparison["versions"]), "p")
        for name, each in comparison["metrics"].items():
            cells = (
                f"{as_points(value, name)} ({as_points(low, name)} to {as_points(high, name)})"
                for value, (low, high) in zip(each["values"], each["intervals"], strict=True)
            )
            metrics.add_row(METRIC_NAMES[name], *cells, f"{each['p_value']:.2g}")
        out.print(metrics)
    else:
        out.print(
            "No scores: one had another split or the sample, and may have seen the test rows."
        )
    out.print(f"\nData: {data['rows'][0]:,} -> {data['rows'][1]:,} rows", style="bold")
    for change in ("added", "removed"):
        for batch in data[change]:
            out.print(f"  {change} batch {batch}")
    out.print(f"Settings: {len(comparison['settings'])} changed", style="bold")
    for key, (was, now) in comparison["settings"].items():
        out.print(f"  {key}: {'-' if was is None else was} -> {'-' if now is None else now}")
    for change in ("fixed", "broken") if "metrics" in comparison else ():
        out.print(f"{change.capitalize()}: {comparison[change]['count']:,} reviews", style="bold")
        for review in comparison[change]["reviews"][:_REVIEWS_SHOWN]:
            out.print(f"  {review['was']} -> {review['now']}: {opening(review['text'], 80)!r}")


def print_reproduction(result: Result) -> None:
    outcome = "Reproduced" if result["reproduced"] else "Did NOT reproduce"
    console().print(
        f"{outcome} {_version(result)}: on {result['rows']:,} reviews, "
        f"{result['labels_changed']:,} labels differ, "
        f"and probabilities by at most {result['largest_difference']:.2g}."
    )
    if (code := result["code_version"])["then"] != code["now"]:
        console().print(f"The code differs: it was {code['then']} and is now {code['now']}.")


def print_drift(report: Result) -> None:
    out = console()
    verdict = "Drift" if report["drifted"] else "No drift"
    out.print(f"{verdict} in {report['rows']:,} texts, against the training data.\n", style="bold")
    signals = table("signal", "effect", "limit", "")
    for name, each in report["signals"].items():
        signals.add_row(
            name, f"{each['effect']:.2f}", f"{each['limit']:.2f}", "ALARM" * each["alarm"]
        )
    out.print(signals)
    out.print("\nMedian words: {:.0f} -> {:.0f}".format(*report["median_words"]))
    for label, (was, now) in report["predictions"].items():
        out.print(f"Predicted {label}: {was:.0%} -> {now:.0%}")
    if report["words"]:
        out.print("\nShare of texts that hold each word:")
    for each in report["words"]:
        out.print(f"  {each['word']}: {each['before']:.1%} -> {each['now']:.1%}")


def _version(summary: Result) -> str:
    return f"version {summary['version']} ({summary['model']})"


def _local(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"
