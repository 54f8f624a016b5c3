-- A bicycle shop. Orders arrive in a Delta table, and returns as CSV files.
CREATE SCHEMA IF NOT EXISTS bronze;
CREATE SCHEMA IF NOT EXISTS silver;
CREATE SCHEMA IF NOT EXISTS gold;

CREATE OR REPLACE TABLE bronze.products AS
SELECT * FROM VALUES
  (1, 'Road bike', 'Bikes', 1200.00), (2, 'Gravel bike', 'Bikes', 1450.00), (3, 'Helmet', 'Gear', 80.00),
  (4, 'Lights', 'Gear', 35.50), (5, 'Inner tube', 'Parts', 6.90), (6, 'Chain', 'Parts', 24.00)
AS products(product_id, name, category, price);

-- One order in 500 has no quantity.
CREATE OR REPLACE TABLE bronze.orders AS
SELECT id AS order_id, CAST(id % 6 + 1 AS INT) AS product_id,
       CAST(IF(id % 500 = 0, 0, id % 4 + 1) AS INT) AS quantity,
       date_add(DATE '2026-01-01', CAST(id / 2000 AS INT)) AS ordered_on
FROM range(1, 100001);
