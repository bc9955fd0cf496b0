"""Results in words and tables."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from sentiflow.cli.terminal import console, opening, table
from sentiflow.figures import METRIC_NAMES, as_points

if TYPE_CHECKING:
    from sentiflow.corpus.intake import Receipt

_EXAMPLES_SHOWN = 5
_FEW_TEST_ROWS = 100


def describe_receipt(receipt: "Receipt") -> str:
    rows, columns = receipt.rows, receipt.columns
    if receipt.accepted and not receipt.batch:
        return f"{receipt.source}: {next(iter(receipt.set_aside))}; nothing to add"
    lines = [
        f"{receipt.source}: {rows['read']:,} rows; text from {columns['text']!r}, "
        f"labels from {columns['label']!r} ({opening(', '.join(receipt.labels), 80)})"
    ]
    if not receipt.accepted:
        lines += [f"  Quarantined: {reason}" for reason in receipt.reasons]
        lines += [
            f"    line {row['line']}, {row['label']}: {opening(row['text'] or '', 70)!r}"
            for row in receipt.examples[:_EXAMPLES_SHOWN]
        ]
        lines += [f"  See {receipt.details}. If the batch is right, add it again with --accept."]
        return "\n".join(lines)
    corrected = (
        f", in place of {rows['corrected']:,} with another label" if rows["corrected"] else ""
    )
    lines += [f"  Accepted as batch {receipt.batch}: {rows['kept']:,} kept{corrected}"]
    if receipt.from_sheets:
        lines += [f"  {receipt.from_sheets:,} went out on a sheet, and never serve as test rows"]
    lines += [f"  Overridden: {reason}" for reason in receipt.reasons]
    lines += [f"  {count:,} set aside: {reason}" for reason, count in receipt.set_aside.items()]
    if receipt.details:
        lines += [f"  They are listed in {receipt.details}"]
    return "\n".join(lines)


def print_run(summary: Mapping[str, Any]) -> None:
    out, rows = console(), summary["rows"]
    out.print(
        f"\n{rows['kept']:,} {'sample ' * summary['sample']}reviews: {rows['train']:,} to train, "
        f"{rows['validation']:,} to choose the winner, {rows['test']:,} to test\n"
    )
    out.print(_leaderboard(summary))
    winner = summary["candidates"][summary["winner"]]["test"]
    recalls = (f"{label} {as_points(each['recall'])}" for label, each in winner["classes"].items())
    out.print(f"\nTest recall of {summary['winner']}: {', '.join(recalls)}")
    if winner["rows"] < _FEW_TEST_ROWS:
        out.print(
            f"With only {winner['rows']} test reviews, these figures are rough. Add more rows."
        )
    if winner["accuracy"] <= summary["majority"]["accuracy"]:
        out.print("Its accuracy is no better than always giving the commonest label.")
    if behaviour := summary["candidates"][summary["winner"]]["behaviour"]:
        kinds = ", ".join(f"{kind} {share:.0%}" for kind, share in behaviour.items())
        out.print(f"On tricky, model-labelled examples: {kinds}")
    for name, card in summary["candidates"].items():
        if card["train_rows"] < rows["train"]:
            out.print(f"{name} trained on a sample of {card['train_rows']:,} reviews", style="dim")
    for name, reason in summary["left_out"].items():
        out.print(f"{name} was left out: {reason}", style="dim")
    out.print(f"\n{describe_decision(summary)}", style="bold")
    out.print(summary["reason"])
    data = (
        "sentiflow run YOUR_REVIEWS.csv" if summary["sample"] else "sentiflow run MORE_REVIEWS.csv"
    )
    out.print(
        f'\nNext: sentiflow report  |  sentiflow predict "Not bad at all"  |  {data}', style="dim"
    )


def describe_decision(summary: Mapping[str, Any]) -> str:
    champion = summary["champion"]
    holder = f"version {champion['version']} ({champion['model']})" if champion else "none"
    return {
        "promoted": f"Promoted: the champion is now {holder}.",
        "kept": f"Keeping {holder}; version {summary['version']} is the challenger.",
        "unchanged": f"Nothing new: the champion is {holder}.",
    }[summary["decision"]]


def _leaderboard(summary: Mapping[str, Any]) -> Any:
    metric, cards = summary["metric"], summary["candidates"]
    test = cards[summary["winner"]]["test"]
    shown = [name for name in METRIC_NAMES if name in test]
    board = table(
        "model",
        f"validation\n{METRIC_NAMES[metric]}",
        *(f"test\n{METRIC_NAMES[name]}" for name in shown),
        *("fit\nseconds", "reviews\nper second", "size\nMB"),
    )
    for name, card in cards.items():
        board.add_row(
            name,
            as_points(card["validation"][metric], metric),
            *(as_points(card["test"][each], each) for each in shown),
            f"{card['fit_seconds']:,.1f}",
            f"{card['reviews_per_second']:,}",
            f"{card['megabytes']:,.1f}",
            style="bold" if name == summary["winner"] else None,
        )
    majority = summary["majority"]
    board.add_row("majority", "", *(as_points(majority[each], each) for each in shown), style="dim")
    return board


def print_scorecard(card: Mapping[str, Any]) -> None:
    out = console()
    out.print(f"{card['rows']:,} rows, {card['model']}")
    if card["not_test_rows"]:
        out.print(f"Only the file's test part; {card['not_test_rows']:,} other rows were skipped")
    if card["set_aside"]:
        out.print(f"{card['set_aside']:,} more had no usable text or label")
    headline = f"accuracy {as_points(card['accuracy'])}, macro-F1 {as_points(card['macro_f1'])}"
    if "mae" in card:
        headline += f", MAE {card['mae']:.3f}, RMSE {card['rmse']:.3f}"
        headline += f", rank correlation {card['spearman']:.3f}"
    out.print(f"{headline}\n", style="bold")
    classes = table("label", "precision", "recall", "F1", "rows")
    for label, each in card["classes"].items():
        shares = (as_points(each[name]) for name in ("precision", "recall", "f1"))
        classes.add_row(label, *shares, f"{each['rows']:,}")
    out.print(classes)


def print_batches(result: Mapping[str, Any]) -> None:
    batches = result["batches"]
    if not batches:
        console().print("No batches yet; `sentiflow add FILE` takes one in.")
        return
    listing = table("batch", "accepted (UTC)", "read", "kept")
    listing.add_column("from")
    for batch in batches:
        notes = ["(excluded)"] * batch["excluded"] + ["(checks overridden)"] * bool(
            batch["reasons"]
        )
        listing.add_row(
            batch["batch"],
            batch["accepted_at"][:16].replace("T", " "),
            f"{batch['rows']['read']:,}",
            f"{batch['rows']['kept']:,}",
            " ".join([batch["source"], *notes]),
        )
    console().print(listing)
