package io.lakeviews.engine.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.lakeviews.contracts.json.Json;
import java.util.Iterator;

/**
 * What tells a commit from another of the same number, as after a table was restored from a backup and written again.
 * It comes from the commit's text, so a copy of the lake keeps it.
 */
final class CommitId {
    static final String INFO = "{\"commitInfo\"";

    private CommitId() {}

    /** The id that its writer gave it, or else a digest. */
    static String of(Iterator<String> lines) {
        Hasher digest = Hashing.murmur3_128().newHasher();
        while (lines.hasNext()) {
            String line = lines.next();
            if (line.startsWith(INFO)
                    && Json.read(line, JsonNode.class).at("/commitInfo/txnId") instanceof TextNode id) {
                return id.asText();
            }
            digest.putString(line, UTF_8);
        }
        return digest.hash().toString();
    }
}
