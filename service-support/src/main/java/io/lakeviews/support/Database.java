package io.lakeviews.support;

import com.zaxxer.hikari.HikariDataSource;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.dbutils.QueryRunner;
import org.apache.commons.dbutils.handlers.ColumnListHandler;
import org.flywaydb.core.Flyway;
import org.jspecify.annotations.Nullable;

/** One service's own schema, migrated when it is opened. */
public final class Database implements AutoCloseable {
    private static final QueryRunner SQL = new QueryRunner(true);

    /** A statement with its parameters. */
    public record Update(String sql, List<@Nullable Object> parameters, boolean mustChangeRows) {
        public static Update of(String sql, @Nullable Object... parameters) {
            return new Update(sql, Arrays.asList(parameters), false);
        }

        /** If it changes no row, its transaction fails. */
        public Update required() {
            return new Update(sql, parameters, true);
        }
    }

    private final HikariDataSource pool = new HikariDataSource();

    /** The migrations lie in {@code db/<schema>}. */
    public Database(ServerConfig config, String schema) {
        pool.setJdbcUrl(config.databaseUrl());
        config.databaseUser().ifPresent(pool::setUsername);
        config.databasePassword().ifPresent(pool::setPassword);
        pool.setMaximumPoolSize(4);
        pool.setMinimumIdle(1);
        pool.setConnectionTimeout(3000);
        if (config.databaseUrl().startsWith("jdbc:postgresql:")) {
            // A process that freezes in a transaction must not keep its locks from its successor.
            pool.setConnectionInitSql("SET idle_in_transaction_session_timeout = '5s'");
            pool.addDataSourceProperty("socketTimeout", "60");
        }
        try (Connection trial = pool.getConnection()) {
            trial.isValid(1);
        } catch (SQLException | RuntimeException e) {
            // The driver's message may hold the URL, and so a password.
            throw new LakeviewsException(
                    CommonError.UNAVAILABLE,
                    "The database cannot be opened. Check that it is running, and mlv.server.database-url, -user and -password.");
        }
        // A migration of a long history outlasts the time limits of the pool's connections.
        Flyway.configure()
                .dataSource(
                        config.databaseUrl(),
                        config.databaseUser().orElse(null),
                        config.databasePassword().orElse(null))
                .schemas(schema)
                .locations("classpath:db/" + schema)
                .failOnMissingLocations(true)
                .load()
                .migrate();
    }

    /** Whether no other process can open it. */
    public boolean isEmbedded() {
        return pool.getJdbcUrl().startsWith("jdbc:h2:file:");
    }

    /** All or none. Gives the number of rows changed. */
    public int update(List<Update> updates) {
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            int rows = 0;
            for (Update update : updates) {
                int changed =
                        SQL.update(connection, update.sql(), update.parameters().toArray());
                if (changed == 0 && update.mustChangeRows()) {
                    throw new LakeviewsException(
                            CommonError.UNAVAILABLE, "Another instance has taken over. Try again.");
                }
                rows += changed;
            }
            connection.commit();
            return rows;
        } catch (SQLException e) {
            throw unavailable(e);
        }
    }

    /** The first column, as JSON of that type. */
    public <T> List<T> read(Class<T> type, String sql, Object... parameters) {
        try (Connection connection = pool.getConnection()) {
            return SQL.query(connection, sql, new ColumnListHandler<Object>(), parameters).stream()
                    .map(json -> Json.read(json.toString(), type))
                    .toList();
        } catch (SQLException e) {
            throw unavailable(e);
        }
    }

    @Override
    public void close() {
        pool.close();
    }

    /** The cause's message holds the parameters, so only its state is shown. */
    private static LakeviewsException unavailable(SQLException failure) {
        return new LakeviewsException(
                CommonError.UNAVAILABLE,
                "The database failed (SQL state " + failure.getSQLState()
                        + "). Check that it is running, and try again.");
    }
}
