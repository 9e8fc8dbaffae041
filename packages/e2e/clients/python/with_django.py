import io
import sys
import tempfile
from contextlib import suppress
from importlib import invalidate_caches
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.core.paginator import Paginator
from django.db import IntegrityError, connection, migrations, models, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Count, Exists, F, OuterRef, Subquery, Sum

import harness
from harness import step

generated = tempfile.TemporaryDirectory(prefix="shardloom-django-")
sys.path.insert(0, generated.name)
settings.configure(
    INSTALLED_APPS=["django.contrib.contenttypes", "django.contrib.auth", "shop"],
    MIGRATION_MODULES={"shop": "shop_migrations"},
    DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
    USE_TZ=True,
    DATABASES={
        "default": {
            "ENGINE": f"django.db.backends.{'postgresql' if harness.is_postgres else 'mysql'}",
            "HOST": harness.host,
            "PORT": harness.port,
            "USER": harness.user,
            "PASSWORD": harness.password,
            "NAME": harness.database,
        }
    },
)
django.setup()

from shop.models import Country, Item, Order, User  # noqa: E402


def manage(*args):
    output = io.StringIO()
    call_command(*args, stdout=output)
    return output.getvalue()


def tree(user):
    orders = [[order.ref, order.total, [item.sku for item in order.items.all()]] for order in user.orders.all()]
    return [user.id, user.name, user.country and user.country.name, orders]


@step("migrate")
def _():
    package = Path(generated.name, "shop_migrations")
    package.mkdir()
    (package / "__init__.py").touch()
    invalidate_caches()
    manage("makemigrations", "shop")
    invalidate_caches()
    return manage("migrate")


@step("introspect")
def _():
    with connection.cursor() as cursor:
        return [manage("inspectdb"), connection.introspection.get_constraints(cursor, "orders")]


@step("insert")
def _():
    Country.objects.bulk_create(Country(**row) for row in harness.COUNTRIES)
    return User.objects.create(name=harness.FIRST_USER, country_id="de").id


@step("bulk insert")
def _():
    made = [
        *User.objects.bulk_create(User(name=row["name"], country_id=row["country_code"]) for row in harness.USERS),
        *Order.objects.bulk_create((Order(**row) for row in harness.ORDERS), batch_size=12),
        *Item.objects.bulk_create(Item(**row) for row in harness.ITEMS),
    ]
    return [each.id for each in made]


@step("relations")
def _():
    own = Order.objects.filter(user=OuterRef("pk"))
    annotated = User.objects.annotate(
        latest=Subquery(own.order_by("-id").values("ref")[:1]), pays=Exists(own.filter(status="paid"))
    )
    return [
        [tree(user) for user in User.objects.select_related("country").prefetch_related("orders__items")],
        [item.order.user.name for item in Item.objects.select_related("order__user")],
        list(annotated.exclude(orders__items__sku="s9").values()),
    ]


@step("page")
def _():
    spenders = User.objects.annotate(count=Count("orders"), spent=Sum("orders__total")).filter(count__gt=0)
    pages = Paginator(spenders.order_by("-spent", "id").values(), 3)
    return [pages.count, list(pages.page(2)), Order.objects.aggregate(Sum("total"), Count("user", distinct=True))]


@step("savepoint")
def _():
    with transaction.atomic():
        User.objects.create(name="kept")
        with suppress(harness.Undo), transaction.atomic():
            User.objects.bulk_create([User(name="undone"), User(name="undone")])
            raise harness.Undo
    return list(User.objects.filter(id__gt=11).values())


@step("upsert")
def _():
    results = [
        Order.objects.update_or_create(user_id=row["user_id"], ref=row["ref"], defaults={"total": row["total"]})
        for row in harness.UPSERTS
    ]
    Order.objects.bulk_create((Order(**row) for row in harness.UPSERTS), ignore_conflicts=True)
    return [[order.id, created] for order, created in results]


@step("errors")
def _():
    messages = []
    for user_id in (4, 99):
        try:
            with transaction.atomic():
                Order.objects.create(user_id=user_id, ref="r1", total=0)
        except IntegrityError as error:
            messages.append(str(error))
    assert len(messages) == 2, "it should have failed"
    return messages


@step("update")
def _():
    orders = list(Order.objects.filter(id__lt=7))
    for order in orders:
        order.total += order.id
    Order.objects.bulk_update(orders, ["total"])
    orders[0].user_id = 12
    for order in orders[:2]:
        order.save()
    return [
        Order.objects.filter(user__country__name="Japan").update(total=F("total") + 1),
        User.objects.filter(name="user 7").delete(),
    ]


@step("stream")
def _():
    return [order.ref for order in Order.objects.order_by("total", "id").iterator(chunk_size=7)]


@step("alter")
def _():
    migration = migrations.Migration("0002_notes", "shop")
    migration.operations = [
        migrations.AddField("order", "memo", models.CharField(max_length=20, default="none", db_index=True)),
        migrations.RenameField("order", "memo", "note"),
        migrations.AlterField("user", "name", models.CharField(max_length=80)),
        migrations.AlterUniqueTogether("order", set()),
        migrations.AlterField("order", "user", models.ForeignKey("shop.User", models.CASCADE, null=True)),
        migrations.AddField("item", "origin", models.ForeignKey("shop.Country", models.PROTECT, null=True)),
        migrations.RemoveField("item", "origin"),
    ]
    with connection.schema_editor() as editor:
        migration.apply(MigrationLoader(connection).project_state(), editor)
    return manage("inspectdb", "users", "orders", "items")


@step("dumpdata")
def _():
    return manage("dumpdata", "shop")
