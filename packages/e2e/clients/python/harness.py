import json
import sys

flavour, host, port, user, password, database = sys.argv[1:]
is_postgres = flavour == "postgresql"

COUNTRIES = [{"code": "de", "name": "Germany"}, {"code": "jp", "name": "Japan"}]
FIRST_USER = "Zoë O'Neil"
USERS = [{"name": f"user {n * 7 % 11}", "country_code": ["de", "jp", None][n % 3]} for n in range(11)]
ORDERS = [
    {"user_id": 1 + n * 3 % 10, "ref": f"r{n}", "total": f"{n * 37 % 100}.50", "status": "new" if n % 3 else "paid"}
    for n in range(30)
]
ITEMS = [{"order_id": 1 + n * 7 % 25, "sku": f"s{n % 6}"} for n in range(40)]
UPSERTS = [
    {"user_id": 11, "ref": "fresh", "total": "3.25"},
    {"user_id": 1, "ref": "r0", "total": "1.25"},
    {"user_id": 4, "ref": "r1", "total": "2.25"},
]


def step(name):
    """Runs the function at once, and prints what it gave or raised as the line that the runner reads."""

    def run(work):
        try:
            print(name, "saw", json.dumps(work(), default=repr, sort_keys=True), sep="\t")
        except Exception as error:
            print(name, "error", " ".join(f"{type(error).__name__}: {error}".split()), sep="\t")

    return run


class Undo(Exception):
    pass
