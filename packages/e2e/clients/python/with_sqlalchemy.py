from contextlib import suppress

import sqlalchemy as sa
from sqlalchemy import orm
from sqlalchemy.dialects import mysql, postgresql

import harness
from harness import is_postgres, step

engine = sa.create_engine(
    sa.engine.URL.create(
        "postgresql" if is_postgres else "mysql",
        harness.user,
        harness.password,
        harness.host,
        int(harness.port),
        harness.database,
        {} if is_postgres else {"charset": "utf8mb4"},
    ),
    future=True,
    pool_pre_ping=True,
)
transaction = orm.sessionmaker(engine, future=True).begin
Base = orm.declarative_base()


class Country(Base):
    __tablename__ = "countries"
    code = sa.Column(sa.String(2), primary_key=True)
    name = sa.Column(sa.String(40))


class User(Base):
    __tablename__ = "users"
    id = sa.Column(sa.Integer, primary_key=True)
    name = sa.Column(sa.String(40), nullable=False, index=True, comment="As it is shown")
    country_code = sa.Column(sa.ForeignKey("countries.code"))
    country = orm.relationship(Country)
    orders = orm.relationship("Order", order_by="Order.id", cascade="all, delete")


class Order(Base):
    __tablename__ = "orders"
    __table_args__ = (sa.UniqueConstraint("user_id", "ref"), sa.CheckConstraint("total >= 0"))
    id = sa.Column(sa.Integer, primary_key=True)
    user_id = sa.Column(sa.ForeignKey("users.id"), nullable=False)
    ref = sa.Column(sa.String(20))
    total = sa.Column(sa.Numeric(10, 2))
    status = sa.Column(sa.Enum("new", "paid", name="order_status"), server_default="new")
    items = orm.relationship(
        "Item", primaryjoin="Order.id == foreign(Item.order_id)", order_by="Item.id", cascade="all, delete"
    )


class Item(Base):
    __tablename__ = "items"
    id = sa.Column(sa.Integer, primary_key=True)
    order_id = sa.Column(sa.Integer, nullable=False)
    sku = sa.Column(sa.String(20))


def tree(user):
    orders = [[order.ref, order.total, [item.sku for item in order.items]] for order in user.orders]
    return [user.id, user.name, user.country and user.country.name, orders]


@step("migrate")
def _():
    # The second finds the tables there.
    return [Base.metadata.create_all(engine) for _ in range(2)]


@step("introspect")
def _():
    inspector = sa.inspect(engine)
    parts = "columns pk_constraint foreign_keys indexes unique_constraints check_constraints".split()
    return {
        table: [getattr(inspector, f"get_{part}")(table) for part in parts] for table in inspector.get_table_names()
    }


@step("insert")
def _():
    with transaction() as session:
        session.add_all(Country(**row) for row in harness.COUNTRIES)
        user = User(name=harness.FIRST_USER, country_code="de")
        session.add(user)
        session.flush()
        return user.id


@step("bulk insert")
def _():
    with transaction() as session:
        users = [User(**row) for row in harness.USERS]
        session.add_all(users)
        session.flush()
        count = session.execute(sa.insert(Order), harness.ORDERS).rowcount
        session.bulk_insert_mappings(Item, harness.ITEMS)
        return [[user.id for user in users], count]


@step("relations")
def _():
    trees = []
    for load in (orm.joinedload, orm.selectinload, orm.subqueryload, orm.lazyload):
        with transaction() as session:
            query = session.query(User).options(load(User.country), load(User.orders).options(load(Order.items)))
            trees.append([tree(user) for user in query.order_by(User.id).limit(5)])
    return trees


@step("page")
def _():
    with transaction() as session:
        query = session.query(User).filter(User.orders.any(Order.status == "paid"))
        page = query.options(orm.joinedload(User.orders)).order_by(User.name)
        return [query.count(), [tree(user) for user in page[2:5]], [user.id for user in page.offset(8)]]


@step("savepoint")
def _():
    with transaction() as session:
        session.add(User(name="kept"))
        with suppress(harness.Undo), session.begin_nested():
            session.add_all([User(name="undone"), User(name="undone")])
            session.flush()
            raise harness.Undo
    with transaction() as session:
        return [tree(user) for user in session.query(User).filter(User.id > 11).order_by(User.id)]


@step("upsert")
def _():
    insert = (postgresql if is_postgres else mysql).insert(Order).values(harness.UPSERTS)
    if is_postgres:
        upsert = insert.on_conflict_do_update(index_elements=["user_id", "ref"], set_={"total": insert.excluded.total})
    else:
        upsert = insert.on_duplicate_key_update(total=insert.inserted.total)
    with transaction() as session:
        session.merge(User(id=2, name="renamed"))
        return session.execute(upsert).rowcount


@step("errors")
def _():
    try:
        with transaction() as session:
            session.add(Order(user_id=4, ref="r1"))
    except sa.exc.IntegrityError as error:
        return str(error.orig)
    raise AssertionError("it should have failed")


@step("update")
def _():
    with transaction() as session:
        session.get(Order, 7, with_for_update=True).user_id = 12
        session.delete(session.get(User, 3))
        return session.query(Order).filter(Order.id < 9).update({"total": Order.total + 1}, "fetch")


@step("stream")
def _():
    with transaction() as session:
        return [order.ref for order in session.query(Order).order_by(Order.total, Order.id).yield_per(7)]
