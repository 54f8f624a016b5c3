package io.lakeviews.engine.refresh;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.engine.files.Landings;
import io.lakeviews.engine.incremental.Pass;
import io.lakeviews.engine.incremental.Stage;
import io.lakeviews.engine.plan.ViewPlan;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.write.Manifests;
import io.lakeviews.engine.write.Stored;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes the files of one attempt under one decision: the view's, its stages' and its quarantine's. Commits nothing. */
final class RefreshWriter {
    /** The names are those of manifests. */
    record Written(
            FileChange view, List<String> stages, @Nullable String quarantine, RefreshCounts counts, long rows) {}

    private final Attempt attempt;
    private final RefreshDecision decision;
    private final ViewPlan plan;
    private final ViewHome home;

    /** Empty in a full refresh, which builds on nothing. */
    private final Optional<Progress> kept;

    private final IdentityHashMap<Stage, Stored.Table> stages = new IdentityHashMap<>();
    private final Stored.Table view;
    private final Stored.Table quarantine;
    private final Pass pass;

    RefreshWriter(Attempt attempt, RefreshDecision decision, Runner runner, Scanner scanner) {
        this.attempt = attempt;
        this.decision = decision;
        this.plan = attempt.plan();
        this.home = attempt.home();
        this.kept = attempt.progress().filter(progress -> decision.policy() != RefreshPolicy.FULL);
        kept.ifPresent(progress -> Streams.forEachPair(
                plan.stages().stream(),
                progress.stages().stream(),
                (stage, name) -> stages.put(stage, Manifests.read(home.state(), name))));
        this.view = new Stored.Table(
                Layout.of(home.table(), attempt.table().metadata()),
                attempt.view().map(state -> List.copyOf(state.files().values())).orElse(List.of()));
        this.quarantine = quarantine(kept);
        this.pass = new Pass(runner, scanner, plan.root(), decision.sources(), home.state(), stages);
    }

    Written write() {
        ViewDefinition definition = requireNonNull(attempt.command().definition());
        ViewWriter writer = new ViewWriter(pass, plan, attempt.table(), view, quarantine);
        ViewWriter.Edit edit = switch (decision.policy()) {
            case NONE -> ViewWriter.Edit.none(plan.checks().rules().size());
            case INCREMENTAL -> writer.update();
            case FULL ->
                attempt.sources()
                        .load()
                        .filter(load -> definition.query() == null)
                        .flatMap(load -> writer.share(load.table().state()))
                        .orElseGet(writer::rebuild);
        };
        List<String> stageNames = stageNames();
        Optional<NewViolations.Counts> fresh = recounted(edit);
        List<ConstraintCount> constraints = constraints(
                edit,
                fresh.map(NewViolations.Counts::byRule).orElse(edit.inserted().violations()));
        FileChange change =
                onlyTimePassed() ? Difference.of(pass, plan, attempt.table(), view, edit.view()) : edit.view();
        long rows = DataFile.liveRows(view.after(change).files());
        long added = kept.isPresent()
                ? edit.inserted().rows() - edit.inserted().droppedRows()
                : DataFile.liveRows(change.added().stream()
                        .filter(file -> file.deleted() == null)
                        .toList());
        RefreshCounts counts = new RefreshCounts(
                edit.inserted().rows(),
                edit.inserted().droppedRows(),
                fresh.map(NewViolations.Counts::droppedRows).orElse(null),
                added,
                kept.isPresent()
                        ? edit.deleted().rows() - edit.deleted().droppedRows()
                        : DataFile.liveRows(view.files()) + added - rows,
                pass.rowsRead(),
                attempt.sources().load().map(Landings.Load::filesProcessed).orElse(0),
                constraints);
        Stored.Table dropped = quarantine.after(edit.quarantine());
        WholeViewChecks.enforce(definition.checks(), rows, DataFile.liveRows(dropped.files()), counts);
        String quarantineName = !plan.checks().dropsRows()
                ? null
                : kept.isPresent() && edit.quarantine().isEmpty() ? kept.get().quarantine() : Manifests.write(dropped);
        return new Written(change, stageNames, quarantineName, counts, rows);
    }

    private boolean onlyTimePassed() {
        return decision.why().equals(RefreshDecision.TIME_PASSED)
                && attempt.table().canKeep(attempt.view().orElseThrow());
    }

    private Stored.Table quarantine(Optional<Progress> progress) {
        return progress.map(Progress::quarantine)
                .map(name -> Manifests.read(home.state(), name))
                .orElse(new Stored.Table(home.quarantine(plan.schema()), List.of()));
    }

    private List<String> stageNames() {
        List<String> names = new ArrayList<>();
        for (Stage stage : plan.stages()) {
            Stored.Table state =
                    decision.policy() == RefreshPolicy.NONE ? requireNonNull(stages.get(stage)) : pass.newState(stage);
            names.add(
                    state.equals(stages.get(stage))
                            ? kept.orElseThrow().stages().get(names.size())
                            : Manifests.write(state));
        }
        return names;
    }

    /** Empty unless this is a rebuild. */
    private Optional<NewViolations.Counts> recounted(ViewWriter.Edit edit) {
        return attempt.progress()
                .filter(previous -> kept.isEmpty())
                .map(previous -> new NewViolations(pass, plan)
                        .count(
                                previous,
                                new NewViolations.State(
                                        new Stored.Table(
                                                attempt.view().orElseThrow().layout(), view.files()),
                                        () -> quarantine(attempt.progress())),
                                new NewViolations.State(
                                        view.after(edit.view()), () -> quarantine.after(edit.quarantine())),
                                new NewViolations.Counts(
                                        edit.inserted().violations(),
                                        edit.inserted().droppedRows())));
    }

    private List<ConstraintCount> constraints(ViewWriter.Edit edit, List<Long> fresh) {
        List<Long> violations = edit.inserted().violations();
        List<ConstraintCount> constraints = new ArrayList<>();
        for (Constraint rule : plan.checks().rules()) {
            int i = constraints.size();
            long before = kept.map(progress ->
                            progress.outcome().counts().constraints().get(i).standing())
                    .orElse(0L);
            constraints.add(new ConstraintCount(
                    rule.name(),
                    rule.action(),
                    violations.get(i),
                    fresh.get(i),
                    before + violations.get(i) - edit.deleted().violations().get(i)));
        }
        return constraints;
    }
}
