"""Runs against the server in SPARK_REMOTE. The system tests start it, and go on once Python has exited."""

import datetime
import time

import numpy
import pandas
import pytest
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

import fmlv


@pytest.fixture(scope="session")
def spark():
    session = SparkSession.builder.getOrCreate()
    session.sql("CREATE SCHEMA notebook.shop")
    session.sql("USE notebook.shop")
    orders = [(1, 1, 5), (2, 2, 13), (3, 1, 0)]
    session.createDataFrame(orders, "id INT, item INT, amount INT").write.saveAsTable("orders")
    session.createDataFrame([(1, "bike")], "id INT, name STRING").write.mode("overwrite").saveAsTable("shop.items")
    session.createDataFrame([(2, "bell")], "id INT, name STRING").write.mode("append").saveAsTable("items")
    return session


def rows(frame):
    return sorted(tuple(row) for row in frame.collect())


def version(spark, table):
    return max(row.version for row in spark.sql(f"DESCRIBE HISTORY {table}").collect())


def test_a_function_becomes_a_view(spark):
    least = 1
    shout = F.udf(lambda text: text.upper() + "!")
    spark.udf.register("is_lucky", lambda amount: amount != 13, "boolean")

    def define():
        @fmlv.materialized_lake_view("shop.sales", comment="It's ${text}", partition_cols=["item"], replace=True)
        @fmlv.check("lucky", "is_lucky(amount)", "DROP")
        @fmlv.check(name="small", condition="amount < 1000 -- a comment")
        def sales():
            orders, items = spark.table("orders"), spark.table("notebook.shop.items")
            joined = orders.filter(orders.amount >= least).join(items, orders.item == items.id)
            return joined.select(orders.id, shout("name").alias("item"), "amount")

    define()
    assert rows(spark.table("sales")) == [(1, "BIKE!", 5)]
    assert rows(spark.table("`sales$quarantine`").select("id")) == [(2,)]
    define()
    assert version(spark, "sales") == 0


def test_views_read_each_other_and_follow_a_rename(spark):
    spark.sql("CREATE MATERIALIZED LAKE VIEW copied AS SELECT * FROM orders")

    @fmlv.materialized_lake_view("order totals", table_properties={"delta.enableChangeDataFeed": True})
    def totals():
        orders = spark.sql("SELECT * FROM copied").dropDuplicates(["id"]).fillna(0).withColumnRenamed("amount", "n")
        return orders.where("item IN (SELECT id FROM items)").groupBy("item").agg(F.sum("n").alias("total"))

    spark.sql("ALTER MATERIALIZED LAKE VIEW copied RENAME TO moved")
    spark.sql("INSERT INTO orders VALUES (4, 1, 0), (5, 2, -3)")
    metrics = dict(rows(spark.sql("REFRESH MATERIALIZED LAKE VIEW `order totals`")))
    assert metrics["RefreshPolicy"] != "FullRefresh"
    assert rows(spark.table("`order totals`")) == [(1, 5), (2, 10)]
    for write in (lambda: spark.sql("DELETE FROM moved"), lambda: spark.table("orders").write.insertInto("moved")):
        with pytest.raises(Exception, match="is a materialized lake view"):
            write()
    with pytest.raises(Exception, match="is a materialized lake view"):
        spark.table("orders").write.mode("overwrite").saveAsTable("moved")


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        (lambda spark: spark.table("orders").count(), "join it"),
        (lambda spark: len(spark.table("orders").toPandas()), "join it"),
        (lambda spark: datetime.date.today(), "current_date"),
        (lambda spark: datetime.datetime.now(), "current_date"),
        (lambda spark: time.time(), "current_date"),
        (lambda spark: pandas.Timestamp.now(), "current_date"),
        (lambda spark: pandas.to_datetime("today"), "current_date"),
        (lambda spark: pandas.Timestamp("now"), "current_date"),
        (lambda spark: numpy.datetime64("today").item(), "current_date"),
    ],
)
def test_what_would_go_stale_is_refused(spark, value, advice):
    with pytest.raises(fmlv.StaleDefinitionError, match=advice):
        fmlv.materialized_lake_view("stale")(
            lambda: spark.range(1).transform(lambda df: df.select(F.lit(value(spark))))
        )
    assert not spark.catalog.tableExists("stale")


def test_a_fixed_time_is_not_the_clock(spark):
    @fmlv.materialized_lake_view("dated")
    def dated():
        return spark.range(1).select(F.lit(pandas.Timestamp("2026-03-01").year).alias("today"))

    assert rows(spark.table("dated")) == [(2026,)]


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (lambda spark: spark.table("passing"), "temporary view"),
        (lambda spark: spark.read.csv("Files/x"), "a path"),
        (lambda spark: spark.table("orders").groupBy("id").pivot("item").sum("amount"), "List the values"),
        (lambda spark: spark.table("orders").describe(), "DESCRIBE"),
        (lambda spark: spark.table("missing"), "TABLE_NOT_FOUND"),
    ],
)
def test_what_cannot_be_maintained_is_refused(spark, frame, cause):
    spark.range(1).createOrReplaceTempView("passing")
    with pytest.raises(Exception, match=cause):
        fmlv.materialized_lake_view("refused")(lambda: frame(spark))


def test_plain_folders_are_tables(spark):
    assert rows(spark.table("dbo.regions")) == [(1, "north")]


def test_the_metrics_table_has_the_refresh_that_just_ended(spark):
    spark.sql("CREATE MATERIALIZED LAKE VIEW counted AS SELECT 1 AS one")
    assert spark.table("dbo.sys_dq_metrics").filter("MLVName = 'counted'").count() == 1


def test_the_token_is_needed(spark):
    stranger = SparkSession.builder.remote(f"sc://{spark.client._builder.endpoint}/;token=wrong").create()
    with pytest.raises(Exception, match="UNAUTHENTICATED"):
        stranger.range(1).collect()
