package io.lakeviews.catalog.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.refresh.MetricsSync;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(20)
class MetricsBarrierTest {
    private final BlockingQueue<MetricsSync> asked = new LinkedBlockingQueue<>();

    @Test
    void waitsForTheWriteAndAsksAgainOnlyAfterANewResult() throws Exception {
        MetricsBarrier barrier = new MetricsBarrier(asked::add, Duration.ofMinutes(1));
        CompletableFuture<Void> reader = CompletableFuture.runAsync(barrier::await);
        MetricsSync request = asked.take();
        barrier.onSync(request);
        barrier.onSync(request.at(MetricsSync.Stage.BEGUN));
        assertThat(reader).isNotDone();
        barrier.onSync(request.at(MetricsSync.Stage.WRITTEN));
        reader.get();

        barrier.await();
        assertThat(asked).isEmpty();

        barrier.onResult();
        reader = CompletableFuture.runAsync(barrier::await);
        barrier.onSync(asked.take().at(MetricsSync.Stage.FAILED));
        reader.get();
    }

    @Test
    void givesUpOnAReporterThatIsDown() {
        MetricsBarrier barrier = new MetricsBarrier(asked::add, Duration.ofMillis(50));

        // If each of them waited, they would outlast the test's time limit.
        for (int i = 0; i < 1000; i++) {
            barrier.await();
        }

        assertThat(asked).hasSize(1000);
    }
}
