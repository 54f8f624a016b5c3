package io.lakeviews.engine.plan;

import io.lakeviews.contracts.views.ClockUse;
import io.lakeviews.engine.spark.Trees;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.apache.spark.sql.catalyst.expressions.CurrentDate;
import org.apache.spark.sql.catalyst.expressions.CurrentTime;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestampLike;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.LocalTimestamp;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;

/** One instant for every clock function of a query. Remembers which of them it met. */
final class BoundClock {
    private final Instant instant;
    private boolean readsDate;
    private boolean readsTime;

    BoundClock(Instant instant) {
        this.instant = instant;
    }

    ClockUse use() {
        return readsTime ? ClockUse.TIME : readsDate ? ClockUse.DATE : ClockUse.NONE;
    }

    LogicalPlan bind(LogicalPlan analysed) {
        return Trees.rewrite(analysed, node -> Trees.rewriteExpressions(node, this::bind));
    }

    private Expression bind(Expression part) {
        if (part instanceof CurrentDate date) {
            readsDate = true;
            return new Literal((int) LocalDate.ofInstant(instant, date.zoneId()).toEpochDay(), DataTypes.DateType);
        }
        if (!isTime(part)) {
            return part;
        }
        readsTime = true;
        LocalDateTime local = LocalDateTime.ofInstant(
                instant, DateTimeUtils.getZoneId(SQLConf.get().sessionLocalTimeZone()));
        if (part instanceof CurrentTime time) {
            return new Literal(
                    DateTimeUtils.truncateTimeToPrecision(local.toLocalTime().toNanoOfDay(), time.precision()),
                    time.dataType());
        }
        return new Literal(
                part instanceof LocalTimestamp
                        ? DateTimeUtils.localDateTimeToMicros(local)
                        : DateTimeUtils.instantToMicros(instant),
                part.dataType());
    }

    static boolean isDate(Expression part) {
        return part instanceof CurrentDate;
    }

    static boolean isTime(Expression part) {
        return part instanceof CurrentTimestampLike || part instanceof LocalTimestamp || part instanceof CurrentTime;
    }
}
