CREATE OR REPLACE MATERIALIZED LAKE VIEW bronze.returns
USING OneLake_Files
OPTIONS ('format' = 'csv', 'path' = 'Files/returns/', 'header' = 'true');

CREATE OR REPLACE MATERIALIZED LAKE VIEW silver.order_lines (
  CONSTRAINT has_quantity CHECK (quantity > 0) ON MISMATCH DROP,
  CONSTRAINT has_amount CHECK (amount IS NOT NULL) ON MISMATCH FAIL
)
COMMENT 'Orders with their product and any return'
AS SELECT o.order_id, o.ordered_on, p.name, p.category, o.quantity, o.quantity * p.price AS amount,
          r.reason AS return_reason
FROM bronze.orders o
JOIN bronze.products p USING (product_id)
LEFT JOIN bronze.returns r USING (order_id);

CREATE OR REPLACE MATERIALIZED LAKE VIEW gold.sales_by_category AS
SELECT category, count(*) AS orders, sum(amount) AS revenue, count(return_reason) AS returns
FROM silver.order_lines
GROUP BY category;
