package io.lakeviews.catalog.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.contracts.views.ClockUse;
import io.lakeviews.contracts.views.ViewDefinition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeliveriesTest implements Scheduler.Effects {
    private final List<RefreshCommand> sent = new ArrayList<>();
    private final List<Run.Step> steps = new ArrayList<>();
    private Instant now = Instant.parse("2026-03-10T12:00:00Z");
    private final Scheduler scheduler = new Scheduler(() -> now, this, java.time.Duration.ZERO);

    @BeforeEach
    void startARefresh() {
        scheduler.put(
                new ViewSpec(
                        ViewDefinition.of("id", TableName.parse("v"), "SELECT 1"),
                        Map.of(),
                        List.of(TableName.parse("t")),
                        null,
                        List.of()),
                Memory.NONE);
        scheduler.advance();
    }

    @Test
    void aRefreshThatKeepsEndingItsWorkerFailsAndRests() {
        for (String worker : List.of("a", "b", "c")) {
            scheduler.onHeartbeat(worker, List.of(sent.get(0).commandId()));
            pass(6);
        }
        scheduler.observe("default.main.dbo.t", new SourceHead(SourceHead.Kind.DELTA, 1, "new"), null);
        pass(60);

        assertThat(steps)
                .singleElement()
                .extracting(step -> step.failure().code())
                .isEqualTo("WORKER_LOST");
        assertThat(sent).hasSize(3);
        pass(300);
        assertThat(sent).hasSize(4);
    }

    @Test
    void aCommandThatAnotherClockOvertookIsSentAgainWithAHigherNumber() {
        RefreshCommand first = sent.get(0);
        RefreshOutcome overtaken = new RefreshOutcome(
                RefreshPolicy.NONE,
                Reason.SUPERSEDED,
                "",
                new TableVersion("table", 0, null),
                List.of(),
                RefreshCounts.NONE,
                0,
                ClockUse.NONE,
                null);

        scheduler.onResult(new RefreshResult(
                first.commandId(),
                "id",
                first.name(),
                first.action(),
                first.cause(),
                now,
                0,
                overtaken,
                null,
                List.of()));
        pass(0);

        assertThat(steps).isEmpty();
        assertThat(sent.get(1).sequence()).isGreaterThan(first.sequence() + 1_000_000);
    }

    @Test
    void aLostCommandIsResentThoughTheClockSteppedBack() {
        pass(-3600);

        assertThat(sent).hasSize(2);
    }

    private void pass(int seconds) {
        now = now.plusSeconds(seconds);
        scheduler.resendSilent();
        scheduler.tick();
        scheduler.advance();
    }

    @Override
    public void send(String runId, RefreshCommand command) {
        sent.add(command);
    }

    @Override
    public void ended(String runId, Run.Step step) {
        steps.add(step);
    }

    @Override
    public void remember(ViewSpec view, Memory memory) {}

    @Override
    public void redefined(Optional<ViewSpec> before, Optional<ViewSpec> after) {}

    @Override
    public void reshaped(ViewSpec view) {}

    @Override
    public Optional<Instant> committedAt(TableName table, long version) {
        return Optional.empty();
    }
}
