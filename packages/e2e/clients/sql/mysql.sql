CREATE TABLE countries (code varchar(2) PRIMARY KEY, name varchar(40) NOT NULL);
CREATE TABLE users (
  id int AUTO_INCREMENT PRIMARY KEY,
  name varchar(40) NOT NULL,
  country_code varchar(2),
  FOREIGN KEY (country_code) REFERENCES countries (code)
);
CREATE TABLE orders (
  id int AUTO_INCREMENT PRIMARY KEY,
  user_id int NOT NULL,
  ref varchar(20) NOT NULL,
  total decimal(10, 2) NOT NULL,
  status enum('new', 'paid') NOT NULL DEFAULT 'new',
  UNIQUE KEY orders_user_id_ref_key (user_id, ref),
  FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
);
CREATE TABLE items (id int AUTO_INCREMENT PRIMARY KEY, order_id int NOT NULL, sku varchar(20) NOT NULL);
