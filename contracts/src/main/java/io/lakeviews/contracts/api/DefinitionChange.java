package io.lakeviews.contracts.api;

import java.time.Instant;

/**
 * A statement that created, changed or dropped a definition, or tried to.
 *
 * @param by {@code admin} for the admin token, or {@code oidc:} and the token's subject
 * @param outcome {@code Done} or an error code; {@code Started} while it runs, or if the catalog stopped meanwhile
 */
public record DefinitionChange(String id, Instant at, String by, String statement, String outcome) {}
