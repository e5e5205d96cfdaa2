package dev.tidemark.archive;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A real S3 server on loopback, with one bucket and one key. It keeps its ports and its data through a kill. */
final class Seaweed implements AutoCloseable {
    static final String BUCKET = "history";
    static final String SECRET = "seaweed-test-secret";
    private static final String KEY = "seaweed-test-key";
    private static final String PREFIX = "some/prefix/";

    private final Path directory;
    private final List<String> command;
    private final String endpoint;
    private final S3Client client;
    private Process process;

    Seaweed(String program, Path directory) throws IOException {
        this.directory = directory;
        Files.writeString(directory.resolve("s3.json"), """
                {"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
                                 "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}""".formatted(KEY, SECRET));
        command = new ArrayList<>(List.of(
                program,
                "server",
                "-dir=.",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=32",
                "-volume.minFreeSpace=0",
                "-filer.localSocket=filer.sock",
                "-s3",
                "-s3.config=s3.json",
                "-s3.localSocket=s3.sock",
                "-s3.port.iceberg=0"));
        var taken = new ArrayList<ServerSocket>();
        for (String port : List.of(
                "s3.port",
                "s3.port.grpc",
                "master.port",
                "master.port.grpc",
                "volume.port",
                "volume.port.grpc",
                "filer.port",
                "filer.port.grpc")) {
            taken.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
            command.add("-" + port + "=" + taken.get(taken.size() - 1).getLocalPort());
        }
        for (var socket : taken) {
            socket.close();
        }
        endpoint = "http://127.0.0.1:" + taken.get(0).getLocalPort();
        client = S3Client.builder()
                .endpointOverride(URI.create(endpoint))
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, SECRET)))
                .defaultsMode(DefaultsMode.STANDARD)
                .overrideConfiguration(
                        all -> all.defaultProfileFile(ProfileFile.aggregator().build()))
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .proxyConfiguration(proxy -> proxy.useEnvironmentVariablesValues(false)))
                .forcePathStyle(true)
                .build();
    }

    /** Returns once it takes writes. */
    void start() throws IOException {
        process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        Path.of("target/seaweed.log").toFile()))
                .start();
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptionsInstanceOf(SdkException.class)
                .until(() -> {
                    if (client.listBuckets().buckets().isEmpty()) {
                        client.createBucket(create -> create.bucket(BUCKET));
                    }
                    return client.putObject(
                                    put -> put.bucket(BUCKET).key("ready"), RequestBody.fromBytes(new byte[100_000]))
                            != null;
                });
    }

    Map<String, String> settings() {
        return new HashMap<>(Map.of(
                "TIDEMARK_ARCHIVE_URL", "s3://" + BUCKET + "/" + PREFIX,
                "TIDEMARK_ARCHIVE_S3_ENDPOINT", endpoint,
                "TIDEMARK_ARCHIVE_S3_REGION", "us-east-1",
                "TIDEMARK_ARCHIVE_S3_ACCESS_KEY", KEY,
                "TIDEMARK_ARCHIVE_S3_SECRET_KEY", SECRET));
    }

    /** The paths of the archive's objects. */
    List<String> files() {
        return client.listObjectsV2Paginator(list -> list.bucket(BUCKET).prefix(PREFIX)).contents().stream()
                .map(S3Object::key)
                .filter(key -> !key.endsWith("/") && !key.startsWith(PREFIX + ".owner/"))
                .map(key -> key.substring(PREFIX.length()))
                .toList();
    }

    void delete(String path) {
        client.deleteObject(delete -> delete.bucket(BUCKET).key(PREFIX + path));
    }

    /** It accepts connections from now on, and answers none. */
    void freeze() throws IOException, InterruptedException {
        new ProcessBuilder("kill", "-STOP", Long.toString(process.pid()))
                .start()
                .waitFor();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        client.close();
        kill();
    }
}
