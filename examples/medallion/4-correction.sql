UPDATE bronze.orders SET quantity = 3 WHERE order_id = 500;
