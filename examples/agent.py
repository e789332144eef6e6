"""One cycle of an agent, on the standard library alone. Put your model in decide().

    export COUNTERSIGN_URL=http://127.0.0.1:4400 COUNTERSIGN_ACCOUNT=main COUNTERSIGN_KEY=cs_...
    python3 examples/agent.py
"""

import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.request
import uuid
from decimal import Decimal
from typing import Optional

ATTEMPTS = 6


def setting(name: str) -> str:
    return os.environ.get(name, "").strip() or sys.exit(f"Set {name}.")


def call(path: str, body: Optional[dict] = None) -> dict:
    """Every attempt carries the same bytes, and so the same requestId: there is never a second order."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(f"{setting('COUNTERSIGN_URL').rstrip('/')}/api/v1{path}", data)
    request.add_unredirected_header("Authorization", f"Bearer {setting('COUNTERSIGN_KEY')}")
    pause = 0.0
    for attempt in range(ATTEMPTS):
        time.sleep(pause)
        pause = 0.25 * 2**attempt
        try:
            with urllib.request.urlopen(request, timeout=30) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            problem = f"{error.code} {error.read().decode(errors='replace')}"
            if error.code != 429 and error.code < 500:
                break
            retry_after = error.headers.get("Retry-After", "")
            pause = max(pause, int(retry_after) if retry_after.isdigit() else 0)
        except (OSError, http.client.HTTPException) as error:
            problem = repr(error)
    if body and "requestId" in body:
        problem += f"\nTo learn what became of it, repeat it with requestId {body['requestId']}."
    sys.exit(f"{path}: {problem}")


def decide(snapshot: dict) -> "tuple[dict, str]":
    """A stand-in, not a strategy: buys one of the first symbol it does not hold. A model would read snapshot["context"]."""
    for symbol, capacity in snapshot["capacity"].items():
        if symbol not in snapshot["positions"] and Decimal(capacity["buy"]) >= 1:
            bid = Decimal(snapshot["layers"]["market"][f"quotes.{symbol}"]["value"]["bid"])
            stop = (bid * Decimal("0.98")).quantize(Decimal("0.01"))
            order = {"type": "order", "symbol": symbol, "side": "buy", "qty": "1", "stopLoss": str(stop)}
            return order, f"No position in {symbol} yet."
    return {"type": "no_trade"}, "Nothing new can be bought."


def report(decision: dict) -> None:
    print(f"{decision['verdict']}: {decision['summary']} {decision['url']}", flush=True)


def main() -> None:
    account = setting("COUNTERSIGN_ACCOUNT")
    snapshot = call("/snapshots", {"account": account})
    if snapshot["evidence"] == "live":
        sys.exit("This example does not trade a live account.")

    action, rationale = decide(snapshot)
    proposal = {"account": account, "snapshotId": snapshot["id"], "requestId": str(uuid.uuid4())}
    decision = call("/decisions", {**proposal, "action": action, "rationale": rationale})
    report(decision)

    if decision["verdict"] == "held":
        while decision["verdict"] == "held":  # Until it is approved, declined or expires.
            time.sleep(1)
            decision = call(f"/decisions/{decision['id']}")
        report(decision)


if __name__ == "__main__":
    main()
