package dev.tidemark.sync.pull;

import dev.tidemark.capture.schema.SecretNames;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.delivery.page.PageSize;
import dev.tidemark.rows.TableChangedException;
import dev.tidemark.sync.membership.NumberSet;
import dev.tidemark.sync.membership.ReloadNeeded;
import dev.tidemark.sync.membership.TableVisibility;
import dev.tidemark.sync.membership.Timelines;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.token.Pass;
import dev.tidemark.sync.token.Phase;
import dev.tidemark.sync.token.Progress;
import dev.tidemark.sync.token.ScanCursor;
import dev.tidemark.sync.view.Alteration;
import dev.tidemark.sync.view.SyncRequest;
import dev.tidemark.sync.view.TableView;
import dev.tidemark.sync.view.View;
import dev.tidemark.sync.view.Views;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fills one page, by taking a client through the {@link Phase}s of as many passes as fit. A page may end anywhere. */
final class Pull {
    @Singleton
    record Services(Views views, Timelines timelines, RowsReadAhead rowsReadAhead) {}

    final Sources sources;
    final Progress progress;
    final PageItems page;

    /** The head of the client's previous page. */
    final long previousHead;

    private final Services services;
    private final SyncRequest request;

    /** The head when the request came. It stays put, so that a pass which reaches it has nothing to withhold. */
    private final long now;

    private View view;
    private Map<Integer, TableVisibility> finalVisibility = Map.of();

    Pull(Services services, Sources sources, View view, Progress progress, SyncRequest request) {
        this.services = services;
        this.sources = sources;
        this.view = view;
        this.progress = progress;
        this.request = request;
        page = new PageItems(new PageSize(request.limit(), sources.pageBytes()));
        previousHead = progress.seen();
        now = sources.head().version();
    }

    /** Moves the progress on by one page. */
    List<SyncItem> fill() {
        if (progress.isCaughtUp()) {
            progress.enter(new Phase.Replaying(progress.position(), Phase.Collapse.PAGE));
        }
        reconciler().run();
        boolean goOn;
        do {
            goOn = tryStep();
        } while (goOn && !sources.isOverdue());
        return page.toList();
    }

    boolean endedBehind() {
        return progress.isCaughtUp() && progress.pass().target() < now;
    }

    /** After a page that ends the loop: each table's rule, with the memberships of that moment. */
    Map<Integer, TableVisibility> finalVisibility() {
        return finalVisibility;
    }

    /** From the pass's base to the head. */
    TableVisibility visibility(TableView table) {
        var pass = progress.pass();
        return new TableVisibility(
                table.rules(pass.params()),
                pass.moves()
                        ? new TableVisibility.Move(table.rules(pass.former()), pass.base(), pass.lastHeld())
                        : null,
                condition -> services.timelines().visibility(sources, condition, table.id(), pass.base()));
    }

    /** For each table that entries apply to. */
    Map<Integer, TableVisibility> visibilityByTable() {
        return view.tables().values().stream()
                .filter(table -> progress.tables().follows(table.id()))
                .collect(Collectors.toMap(TableView::id, this::visibility));
    }

    PassJudge judge() {
        var pass = progress.pass();
        return new PassJudge(
                pass, request.tokenMayLag() ? Pass.Start.MIXED : pass.start(), Math.max(now, pass.target()));
    }

    View view() {
        return view;
    }

    /**
     * Moves to a head that covers whatever was just read from live tables. Returns a test of whether a table's rows from
     * that read still hold, which they do not if DDL overtook it.
     */
    Predicate<TableView> refresh() {
        sources.refresh();
        view = services.views().await(request, sources.head());
        var altered = reconciler().run();
        return table -> table.sourceIds().noneMatch(altered::contains)
                && progress.tables().follows(table.id());
    }

    private boolean tryStep() {
        try {
            return step();
        } catch (ReloadNeeded needed) {
            reconciler().reload(view.table(needed.tableId()));
            return true;
        } catch (TableChangedException overtaken) {
            var before = sources.head();
            refresh();
            if (sources.head().version() == before.version()) {
                throw overtaken;
            }
            return true;
        }
    }

    /** Returns false when the page is complete. */
    private boolean step() {
        var phase = progress.phase();
        if (progress.tables().awaitClear()) {
            return sendClear();
        }
        var toAlter = progress.tables().shapesToAlter().findFirst();
        if (toAlter.isPresent()) {
            return sendAlteration(sources.shape(toAlter.getAsInt()));
        }
        if (phase instanceof Phase.Loading) {
            return new Load(this, services.rowsReadAhead()).run();
        }
        if (phase instanceof Phase.Replaying replaying
                && replaying.position().isBefore(progress.pass().afterTarget())) {
            return new Replay(this).towardsTarget(replaying);
        }
        if (phase instanceof Phase.Sweeping) {
            return new Sweep(this, services.rowsReadAhead()).run();
        }
        if (phase instanceof Phase.Rechecking rechecking
                && rechecking.position().isBefore(sources.end())) {
            return new Replay(this).afterSweep();
        }
        finalVisibility = visibilityByTable();
        if (!(phase instanceof Phase.Replaying && beginSweep(finalVisibility))) {
            progress.endPass(view, now, now == previousHead);
        }
        return !progress.isCaughtUp();
    }

    private boolean sendClear() {
        if (page.room() == 0) {
            return false;
        }
        var shape = sources.shape(progress.tables().takeClear());
        if (view.mayName().test(shape)) {
            page.clear(shape);
        }
        return true;
    }

    private boolean sendAlteration(Shape held) {
        if (progress.tables().follows(held.tableId())) {
            var table = view.table(held.tableId());
            var alteration = table.alterationFrom(
                            held,
                            secretsUpTo(held),
                            rule -> table.hasOneRule() || visibility(table).mayApply(rule))
                    .filter(found -> request.takesAlter() || found.equals(Alteration.NONE));
            if (alteration.isEmpty()) {
                reconciler().reload(table);
            } else if (!alteration.get().equals(Alteration.NONE)) {
                if (!page.alter(table, alteration.get())) {
                    return false;
                }
                progress.arriveNoSoonerThan(sources.head().version());
            }
        }
        progress.tables().altered(held);
        return true;
    }

    /** A column stays secret once it has been named so. The catalog says only which are secret now. */
    private Set<Integer> secretsUpTo(Shape held) {
        var shapes = sources.shapeHistory(held.tableId()).stream().map(Shapes.Since::shape);
        return Stream.concat(shapes.takeWhile(shape -> shape.id() != held.id()), Stream.of(held))
                .flatMap(SecretNames::in)
                .map(Column::id)
                .collect(Collectors.toSet());
    }

    /** Returns false if no table needs one. */
    private boolean beginSweep(Map<Integer, TableVisibility> visibilityByTable) {
        var pass = progress.pass();
        var tableIds = NumberSet.of(visibilityByTable.entrySet().stream()
                .filter(table -> table.getValue().variesWithin(pass.lastHeld(), pass.target()))
                .mapToLong(Map.Entry::getKey));
        if (!tableIds.isEmpty()) {
            progress.enter(new Phase.Sweeping(new ScanCursor(tableIds, null)));
        }
        return !tableIds.isEmpty();
    }

    private Reconciler reconciler() {
        return new Reconciler(progress, view, sources);
    }
}
