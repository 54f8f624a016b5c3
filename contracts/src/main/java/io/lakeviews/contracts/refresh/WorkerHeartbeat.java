package io.lakeviews.contracts.refresh;

import java.net.URI;
import java.time.Instant;
import java.util.List;

/**
 * Sent every second or so by a worker whose engine is up.
 *
 * @param address the base of its HTTP routes
 * @param commandIds those it has received and not yet reported on
 */
public record WorkerHeartbeat(String workerId, URI address, List<String> commandIds, Instant at) {}
