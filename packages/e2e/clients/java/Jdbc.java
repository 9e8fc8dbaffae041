import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.*;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The arguments are a flavour, a host, a port, a user, a password and a database. */
public class Jdbc {
  static Connection db;
  static boolean postgres;

  public static void main(String[] args) throws Exception {
    postgres = args[0].equals("postgresql");
    String address = "://" + args[1] + ":" + args[2] + "/" + args[5];
    String url =
        postgres
            ? "jdbc:postgresql" + address
            : "jdbc:mariadb" + address + "?allowPublicKeyRetrieval=true";
    db = DriverManager.getConnection(url, args[3], args[4]);

    step("migrate", Jdbc::migrate);
    step("introspect", Jdbc::introspect);
    step("insert", Jdbc::insert);
    step("bulk insert", Jdbc::bulkInsert);
    step("relations", Jdbc::relations);
    step("page", Jdbc::page);
    step("savepoint", Jdbc::savepoint);
    step("upsert", Jdbc::upsert);
    step("errors", Jdbc::errors);
    step("update", Jdbc::updateRows);
    step("stream", Jdbc::stream);
    step("cancel", Jdbc::cancel);
    db.close();
  }

  /** Prints what the work gave or threw, as the line that the runner reads. */
  static void step(String name, Callable<Object> work) throws SQLException {
    String outcome;
    try {
      outcome = "saw\t" + work.call();
    } catch (Exception error) {
      outcome = "error\t" + error;
    }
    System.out.println(name + "\t" + outcome.replace('\n', ' '));
    db.setAutoCommit(true);
  }

  static PreparedStatement bind(PreparedStatement statement, Object... values) throws SQLException {
    for (int at = 0; at < values.length; at++) statement.setObject(at + 1, values[at]);
    return statement;
  }

  static List<Object> rows(ResultSet result) throws SQLException {
    List<Object> rows = new ArrayList<>();
    while (result.next()) {
      List<String> row = new ArrayList<>();
      for (int at = 1; at <= result.getMetaData().getColumnCount(); at++)
        row.add(result.getString(at));
      rows.add(row);
    }
    return rows;
  }

  static List<Object> query(String sql, Object... values) throws SQLException {
    return rows(bind(db.prepareStatement(sql), values).executeQuery());
  }

  static int update(String sql, Object... values) throws SQLException {
    return bind(db.prepareStatement(sql), values).executeUpdate();
  }

  static PreparedStatement withKeys(String sql) throws SQLException {
    return db.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS);
  }

  static Object migrate() throws Exception {
    Statement batch = db.createStatement();
    Path script = Path.of("sql", postgres ? "postgresql.sql" : "mysql.sql");
    for (String sql : Files.readString(script).strip().split(";")) batch.addBatch(sql);
    return batch.executeBatch().length;
  }

  static Object introspect() throws SQLException {
    DatabaseMetaData meta = db.getMetaData();
    String catalog = db.getCatalog();
    String schema = postgres ? "public" : null;
    ResultSetMetaData result = db.prepareStatement("SELECT * FROM orders").getMetaData();
    List<Object> columns = new ArrayList<>();
    for (int at = 1; at <= result.getColumnCount(); at++) {
      columns.add(
          List.of(
              result.getTableName(at),
              result.getColumnTypeName(at),
              result.isNullable(at),
              result.isAutoIncrement(at)));
    }
    return List.of(
        columns,
        db.isValid(5),
        rows(meta.getTables(catalog, schema, "%", null)),
        rows(meta.getColumns(catalog, schema, "%", "%")),
        rows(meta.getPrimaryKeys(catalog, schema, "orders")),
        rows(meta.getIndexInfo(catalog, schema, "orders", false, true)),
        rows(meta.getImportedKeys(catalog, schema, "orders")),
        rows(meta.getExportedKeys(catalog, schema, "countries")));
  }

  static Object insert() throws SQLException {
    update("INSERT INTO countries VALUES ('de', 'Germany'), ('jp', 'Japan')");
    PreparedStatement user = withKeys("INSERT INTO users (name, country_code) VALUES (?, ?)");
    bind(user, "Zo\u00eb O'Neil", "de").executeUpdate();
    return rows(user.getGeneratedKeys());
  }

  static Object bulkInsert() throws SQLException {
    PreparedStatement users = withKeys("INSERT INTO users (name, country_code) VALUES (?, ?)");
    for (int n = 0; n < 11; n++) bind(users, "user " + n, n % 3 == 0 ? null : "jp").addBatch();
    PreparedStatement orders = withKeys("INSERT INTO orders (user_id, ref, total) VALUES (?, ?, ?)");
    for (int n = 0; n < 30; n++)
      bind(orders, 1 + n * 3 % 10, "r" + n, new BigDecimal(n * 37 % 100 + ".50")).addBatch();
    PreparedStatement items = withKeys("INSERT INTO items (order_id, sku) VALUES (?, ?)");
    for (int n = 0; n < 40; n++) bind(items, 1L + n * 7 % 25, "s" + n % 6).addBatch();

    List<Object> keys = new ArrayList<>();
    for (PreparedStatement batch : List.of(users, orders, items)) {
      keys.add(batch.executeBatch().length);
      keys.add(rows(batch.getGeneratedKeys()));
    }
    return keys;
  }

  /** After five runs, pgJDBC names the statement and asks for binary results. */
  static Object relations() throws SQLException {
    PreparedStatement join =
        db.prepareStatement(
            "SELECT u.name, o.total, o.status, i.sku FROM users u JOIN orders o ON o.user_id = u.id"
                + " LEFT JOIN items i ON i.order_id = o.id WHERE u.id > ? ORDER BY o.id, i.id");
    List<Object> runs = new ArrayList<>();
    for (int id = 2; id < 10; id++) runs.add(rows(bind(join, id).executeQuery()));
    if (postgres) {
      Array ids = db.createArrayOf("int8", new Long[] {1L, 2L, 7L});
      runs.add(query("SELECT ref FROM orders WHERE user_id = ANY(?) ORDER BY id", ids));
    }
    return runs;
  }

  static Object page() throws SQLException {
    List<Object> pages = new ArrayList<>();
    for (int at = 0; at < 28; at += 4) {
      pages.add(query("SELECT count(*), avg(total) FROM orders WHERE id > ?", at));
      pages.add(query("SELECT * FROM orders ORDER BY total DESC, id LIMIT ? OFFSET ?", 4, at));
    }
    Statement few = db.createStatement();
    few.setMaxRows(2);
    pages.add(rows(few.executeQuery("SELECT * FROM users ORDER BY name")));
    return pages;
  }

  static Object savepoint() throws SQLException {
    db.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    db.setAutoCommit(false);
    update("INSERT INTO users (name) VALUES (?)", "kept");
    Savepoint point = db.setSavepoint();
    update("INSERT INTO users (name) VALUES (?), (?)", "undone", "undone");
    db.rollback(point);
    db.commit();
    return List.of(db.getTransactionIsolation(), query("SELECT * FROM users ORDER BY id"));
  }

  static Object upsert() throws SQLException {
    return update(
        "INSERT INTO orders (user_id, ref, total) VALUES (?, 'new', 3), (?, 'r0', 1), (?, 'r1', 2) "
            + (postgres
                ? "ON CONFLICT (user_id, ref) DO UPDATE SET total = excluded.total"
                : "ON DUPLICATE KEY UPDATE total = VALUES(total)"),
        11,
        1,
        4);
  }

  static Object errors() throws SQLException {
    try {
      update("INSERT INTO orders (user_id, ref, total) VALUES (?, ?, 0)", 4, "r1");
    } catch (SQLException error) {
      return error.getSQLState() + error.getMessage().replaceAll("conn=\\d+", "");
    }
    throw new SQLException("it should have failed");
  }

  /** The driver finds the table and its key from the result's metadata. */
  static Object updateRows() throws SQLException {
    ResultSet row =
        db.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_UPDATABLE)
            .executeQuery("SELECT * FROM orders WHERE id < 3 ORDER BY id");
    row.next();
    row.updateString("ref", "changed");
    row.updateRow();
    row.next();
    row.deleteRow();
    return query("SELECT * FROM orders WHERE id < 4 ORDER BY id");
  }

  static Object stream() throws SQLException {
    db.setAutoCommit(false);
    PreparedStatement all = db.prepareStatement("SELECT user_id FROM orders ORDER BY total, id");
    all.setFetchSize(7);
    List<Object> names = new ArrayList<>();
    for (ResultSet order = all.executeQuery(); order.next(); )
      names.add(query("SELECT name FROM users WHERE id = ?", order.getInt(1)));
    return names;
  }

  static Object cancel() throws SQLException {
    Statement slow = db.createStatement();
    slow.setQueryTimeout(1);
    try {
      slow.execute("SELECT * FROM users WHERE " + (postgres ? "pg_sleep(9) IS NULL" : "sleep(9)"));
    } catch (SQLException error) {
      return List.of(error.getSQLState(), query("SELECT count(*) FROM users"));
    }
    throw new SQLException("it should have failed");
  }
}
