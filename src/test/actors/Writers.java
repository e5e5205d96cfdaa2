import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** Two users and an unnamed writer at once, each with 50 transactions of two inserts. */
public class Writers {
    @Entity(name = "note")
    public static class Note {
        @Id
        String id = UUID.randomUUID().toString();

        String author;
    }

    public static void main(String[] args) {
        Logger.getLogger("").setLevel(Level.SEVERE);
        String url = "jdbc:postgresql://127.0.0.1:" + System.getenv("PGPORT") + "/app?user=app&prepareThreshold=0";
        try (var database = new Configuration()
                .addAnnotatedClass(Note.class)
                .setProperty("jakarta.persistence.jdbc.url", url)
                .buildSessionFactory()) {
            Stream.of("ann", "o'brien", null)
                    .map(user -> CompletableFuture.runAsync(() -> write(database, user), task -> new Thread(task).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    private static void write(SessionFactory database, String user) {
        Consumer<Session> work = session -> {
            session.persist(noteBy(user));
            session.flush();
            // This one is written only at the commit.
            session.persist(noteBy(user));
        };
        for (int round = 0; round < 50; round++) {
            if (user == null) {
                database.inTransaction(work);
            } else {
                Actors.actAs(database, user, work);
            }
        }
    }

    private static Note noteBy(String user) {
        var note = new Note();
        note.author = user;
        return note;
    }
}
