package dev.tidemark.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class SimulationTest {
    private static final List<Integer> LIMITS = List.of(1, 2, 3, 5, 1000);

    private record Arrival(String user, long version, Set<JsonNode> replica) {}

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    @Inject
    Sealer sealer;

    @Test // G2, G7, G8
    void twentyDevicesEndEqualToTheirUsersViewsWithEveryAcceptedWriteMadeOnce() {
        Fuzz.run(1, random -> {
            var world = new World(new Workspace(api, db), sealer, random);
            keepLedgerOfTitles(world.app);
            var devices = IntStream.range(0, 20)
                    .mapToObj(number -> new Device(world, random, api, number))
                    .toList();

            for (int step = 0; step < 700; step++) {
                act(world, Fuzz.pick(random, devices), random);
                if (step % 100 == 50) {
                    Fuzz.pick(random, devices).catchUpUnderChurn(5 + random.nextInt(4));
                }
            }
            devices.forEach(device -> device.push(false));
            devices.forEach(device -> device.catchUp(Fuzz.pick(random, LIMITS)));

            devices.forEach(Device::assertUpToDate);
            var accepted = devices.stream()
                    .flatMap(device -> device.statusByTitle.entrySet().stream())
                    .filter(answer -> answer.getValue().equals("applied"))
                    .map(answer -> answer.getKey())
                    .toList();
            assertThat(db.strings(world.app.qualify("select title from $.ledger where title like 'edit %'")))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(accepted);
        });
    }

    @Test // G2, G7: here commits also fall between the reads of one page.
    void clientsThatRaceAWriterArriveOnlyAtStatesThatExisted() {
        Fuzz.run(1, random -> {
            var world = new World(new Workspace(api, db), sealer, random);
            var pace = new Random(random.nextLong());
            var clients = World.USERS.stream().map(world.app::client).toList();
            var received =
                    World.USERS.stream().map(user -> new ArrayList<JsonNode>()).toList();
            var arrivals = new ArrayList<Arrival>();
            var writer = CompletableFuture.runAsync(() -> {
                for (int step = 1; step <= 200; step++) {
                    if (step % 40 == 0) {
                        world.migrate();
                    }
                    world.write();
                }
            });

            while (!writer.isDone()
                    || clients.stream().anyMatch(client -> client.token() == null || client.hasMore())) {
                int user = pace.nextInt(clients.size());
                var client = clients.get(user);
                received.get(user).addAll(client.page("limit", Fuzz.pick(pace, LIMITS)));
                if (!client.hasMore()) {
                    arrivals.add(new Arrival(World.USERS.get(user), client.version(), world.replicaOf(client)));
                }
            }
            writer.join();

            assertThat(arrivals).hasSizeGreaterThanOrEqualTo(clients.size());
            for (var arrival : arrivals) {
                assertThat(arrival.replica())
                        .as("%s at version %s", arrival.user(), arrival.version())
                        .containsExactlyInAnyOrderElementsOf(world.viewAt(arrival.version(), arrival.user()));
            }
            for (int i = 0; i < clients.size(); i++) {
                String user = World.USERS.get(i);
                assertThat(received.get(i)).allMatch(item -> world.wasEverVisible(user, item));
            }
        });
    }

    @Test // G2, G7, G8
    void devicesWithRolesWindowsRefsCountersAndCallsEndEqualToTheirViews() {
        Fuzz.run(1, random -> {
            var shop = new Workshop(api, db, sealer, random);
            var tablets = IntStream.range(0, 8)
                    .mapToObj(number -> new Tablet(shop, random, api, number))
                    .toList();

            for (int step = 0; step < 700; step++) {
                act(shop, Fuzz.pick(random, tablets), random);
            }
            tablets.forEach(tablet -> tablet.push(false));
            tablets.forEach(tablet -> tablet.catchUp(Fuzz.pick(random, LIMITS)));

            var applied =
                    tablets.stream().flatMap(tablet -> tablet.applied.stream()).toList();
            assertThat(tablets).noneMatch(Tablet::hasQueue).anyMatch(tablet -> !tablet.refused.isEmpty());
            assertThat(applied.stream().map(Tablet.Queued::edit).distinct().count())
                    .isGreaterThanOrEqualTo(Tablet.Edit.values().length - 1);
            assertThat(shop.strings("table $.violations")).isEmpty();
            assertThat(shop.strings("select sum(stock) from $.parts"))
                    .containsExactly(String.valueOf(1001
                            + applied.stream().mapToInt(Tablet.Queued::amount).sum()));
            assertThat(shop.strings("table $.closings"))
                    .containsExactlyInAnyOrderElementsOf(applied.stream()
                            .filter(queued -> queued.edit() == Tablet.Edit.CLOSE)
                            .map(Tablet.Queued::id)
                            .toList());
            assertThat(shop.tasksWithTheirOrders()).isNotEmpty().allMatch(pair -> pair.matches("(.*) = \\1"));
        });
    }

    @Test // G2, G7
    void windowsThatMoveWhileOthersWriteArriveOnlyAtStatesThatExisted() {
        Fuzz.run(1, random -> {
            var pace = new Random(random.nextLong());
            var shop = new Workshop(api, db, sealer, random);
            var tablets = IntStream.range(0, 4)
                    .mapToObj(number -> new Tablet(shop, pace, api, number))
                    .toList();

            var writer = CompletableFuture.runAsync(() -> {
                for (int step = 1; step <= 150; step++) {
                    if (step % 50 == 0) {
                        shop.migrate();
                    }
                    shop.write();
                }
            });
            while (!writer.isDone()) {
                var tablet = Fuzz.pick(pace, tablets);
                if (tablet.pullPageBesideWriter(Fuzz.pick(pace, LIMITS)) || pace.nextInt(8) == 0) {
                    tablet.moveWindow();
                }
            }
            writer.join();
            tablets.forEach(tablet -> tablet.catchUp(5));
        });
    }

    private static void act(Workshop shop, Tablet tablet, Random random) {
        int dice = random.nextInt(100);
        if (dice < 1) {
            shop.migrate();
        } else if (dice < 17) {
            shop.write();
        } else if (dice < 33) {
            tablet.edit();
        } else if (dice < 45) {
            tablet.push(random.nextInt(3) == 0);
        } else if (dice < 55) {
            tablet.moveWindow();
        } else if (dice < 67) {
            tablet.catchUp(Fuzz.pick(random, LIMITS) + 2);
        } else {
            tablet.pullPage(Fuzz.pick(random, LIMITS), random.nextInt(8) == 0);
        }
    }

    private static void act(World world, Device device, Random random) {
        int dice = random.nextInt(100);
        if (dice < 1) {
            world.migrate();
        } else if (dice < 22) {
            world.write();
        } else if (dice < 34) {
            device.edit();
        } else if (dice < 46) {
            device.push(random.nextInt(3) == 0);
        } else if (dice < 54) {
            device.catchUp(Fuzz.pick(random, LIMITS) + 2);
        } else {
            device.pullPage(Fuzz.pick(random, LIMITS), random.nextInt(8) == 0);
        }
    }

    /** The application's own record of every title that a committed statement wrote. */
    private static void keepLedgerOfTitles(Workspace app) {
        app.run("""
                create table $.ledger (title text);
                create function $.note_title() returns trigger language plpgsql
                  as 'begin insert into $.ledger values (new.title); return null; end';
                create trigger ledger after insert or update of title on $.todos for each row execute function $.note_title();
                create trigger ledger after insert or update of title on $.docs for each row execute function $.note_title()""");
    }
}
