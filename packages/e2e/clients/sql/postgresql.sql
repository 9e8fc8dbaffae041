CREATE TABLE countries (code varchar(2) PRIMARY KEY, name varchar(40) NOT NULL);
CREATE TYPE order_status AS ENUM ('new', 'paid');
CREATE TABLE users (
  id serial PRIMARY KEY,
  name varchar(40) NOT NULL,
  country_code varchar(2) REFERENCES countries (code)
);
CREATE TABLE orders (
  id serial PRIMARY KEY,
  user_id int NOT NULL REFERENCES users (id) ON DELETE CASCADE,
  ref varchar(20) NOT NULL,
  total decimal(10, 2) NOT NULL,
  status order_status NOT NULL DEFAULT 'new',
  CONSTRAINT orders_user_id_ref_key UNIQUE (user_id, ref)
);
CREATE TABLE items (id serial PRIMARY KEY, order_id int NOT NULL, sku varchar(20) NOT NULL);
