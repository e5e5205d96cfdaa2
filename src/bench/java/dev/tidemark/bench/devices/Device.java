package dev.tidemark.bench.devices;

import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Http;
import dev.tidemark.bench.rig.Service;
import java.io.IOException;

/** One user's copy of a collection, of which only the token is kept. */
final class Device {
    private final Http user;
    private final String path;
    private String since = "";
    private int items;

    Device(Http user, String collection) {
        this.user = user;
        path = "/v1/sync?collection=" + collection;
    }

    static int count(String page, String marker) {
        int count = 0;
        for (int at = page.indexOf(marker); at >= 0; at = page.indexOf(marker, at + marker.length())) {
            count++;
        }
        return count;
    }

    /** The CPU of the service and its database sessions during the work, in milliseconds, without the JIT compiler's. */
    static double cpuMillis(Service service, Timing.Action work) throws Exception {
        var before = service.cpu();
        work.run();
        return service.cpu().withoutCompiler().microsSince(before) / 1e3;
    }

    /** Waits until the index of values has had its turn, so that it does not fall into a measurement. */
    static void awaitIndex(Service service) throws Exception {
        long head = service.seal();
        Check.eventually("the index of values", () -> service.sql().number("""
                select count(*) from tidemark.value_index
                 where hash = 0 and not hole and until_version = %d
                   and not exists (select from tidemark.value_index where hole)""".formatted(head)) > 0);
    }

    /** Runs the loop to its end in default pages, which must bring that many items with this op. */
    Device sync(String op, int expected) throws IOException {
        items = 0;
        since = "&since=" + user.pages(path, since, "since", page -> items += count(page, "\"op\":\"" + op));
        Check.count(op + "s", expected, items);
        return this;
    }

    /** The parameter that goes on from here, after an ampersand. */
    String since() {
        return since;
    }

    Device copy() {
        var copy = new Device(user, path.substring(path.indexOf('=') + 1));
        copy.since = since;
        return copy;
    }
}
