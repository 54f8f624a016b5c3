package io.lakeviews.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.engine.incremental.Explained;
import org.junit.jupiter.api.Test;

class FingerprintTest {
    @Test
    void stagesOfTheFirstReleaseHoldUnlessTheirOrderMayVary() {
        Fingerprint released =
                Json.read("{\"definition\": \"d\", \"settings\": \"s\", \"columns\": \"c\"}", Fingerprint.class);
        Fingerprint now = new Fingerprint("d", "s", "c", "o");

        assertThat(now.differenceFrom(released, false)).isEmpty();
        assertThat(now.differenceFrom(released, true).map(Explained::reason)).contains(Reason.PLAN_CHANGED);
    }
}
