package dev.tidemark.log.archive.store;

import dev.tidemark.problem.StartupRefusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Objects under a prefix of a bucket. */
final class S3Store implements ObjectStore {
    private static final Pattern URL = Pattern.compile("(?i:s3)://([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])(?:/+(.*?)/*)?");
    private static final Pattern ENDPOINT =
            Pattern.compile("https?://([\\w.-]+|\\[[0-9a-fA-F:]+])(:\\d{1,5})?(/[\\w./-]*)?");
    private static final Pattern REGION = Pattern.compile("[A-Za-z0-9-]+");

    private final String bucket;
    private final String prefix;
    private final S3Client client;

    S3Store(String url, ArchiveConfig config) {
        var parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new StartupRefusal("TIDEMARK_ARCHIVE_URL names no valid bucket. Write it as s3://bucket/prefix, with"
                    + " 3 to 63 small letters, digits, dots or hyphens in the bucket's name.");
        }
        bucket = parts.group(1);
        prefix = parts.group(2) == null || parts.group(2).isEmpty() ? "" : parts.group(2) + "/";
        String endpoint = required(config.s3Endpoint(), "ENDPOINT");
        if (!ENDPOINT.matcher(endpoint).matches()) {
            throw new StartupRefusal(
                    "TIDEMARK_ARCHIVE_S3_ENDPOINT is no URL. Write it as https://s3.eu-west-1.amazonaws.com.");
        }
        if (!REGION.matcher(config.s3Region().strip()).matches()) {
            throw new StartupRefusal("TIDEMARK_ARCHIVE_S3_REGION is no region. Write it as eu-west-1.");
        }
        var keys = AwsBasicCredentials.create(
                required(config.s3AccessKey(), "ACCESS_KEY"), required(config.s3SecretKey(), "SECRET_KEY"));
        // Whatever is left unset here, the SDK looks for in files and at the cloud's metadata address.
        client = S3Client.builder()
                .endpointOverride(URI.create(endpoint))
                .region(Region.of(config.s3Region().strip()))
                .credentialsProvider(StaticCredentialsProvider.create(keys))
                .defaultsMode(DefaultsMode.STANDARD)
                .forcePathStyle(true)
                .disableS3ExpressSessionAuth(true)
                // Not every S3 service knows these checksums, and each file is read back anyway.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(Duration.ofSeconds(2))
                        .socketTimeout(Duration.ofSeconds(10))
                        .proxyConfiguration(proxy -> proxy.useEnvironmentVariablesValues(false)))
                .overrideConfiguration(
                        all -> all.defaultProfileFile(ProfileFile.aggregator().build())
                                .apiCallTimeout(Duration.ofMinutes(2))
                                .retryStrategy(retries -> retries.maxAttempts(2)))
                .build();
    }

    @Override
    public void put(String path, byte[] content) throws IOException {
        var body = RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(content), content.length, "application/vnd.apache.parquet");
        call(path, () -> client.putObject(put -> put.bucket(bucket).key(prefix + path), body));
    }

    @Override
    public byte[] get(String path, long offset, int length) throws IOException {
        String range = "bytes=" + offset + "-" + (offset + length - 1);
        return call(
                        path,
                        () -> client.getObjectAsBytes(
                                get -> get.bucket(bucket).key(prefix + path).range(range)))
                .asByteArrayUnsafe();
    }

    @Override
    public Stamp stamp(String path) throws IOException {
        var object =
                call(path, () -> client.headObject(head -> head.bucket(bucket).key(prefix + path)));
        return new Stamp(object.contentLength(), object.eTag());
    }

    @Override
    public List<String> list(String folder) throws IOException {
        return call(
                folder,
                () ->
                        client
                                .listObjectsV2Paginator(
                                        list -> list.bucket(bucket).prefix(prefix + folder + "/"))
                                .contents()
                                .stream()
                                .map(object -> object.key().substring(prefix.length()))
                                .filter(path -> !path.endsWith("/"))
                                .toList());
    }

    @Override
    public void delete(String path) throws IOException {
        call(path, () -> client.deleteObject(delete -> delete.bucket(bucket).key(prefix + path)));
    }

    /** It lists first, since some services answer a put by making the bucket, which would hide a mistyped name. */
    @Override
    public void checkSettings() throws IOException {
        String probe = ".probe-" + UUID.randomUUID();
        try {
            call(
                    probe,
                    () -> client.listObjectsV2(
                            list -> list.bucket(bucket).prefix(prefix).maxKeys(1)));
            put(probe, new byte[1]);
            get(probe, 0, 1);
            delete(probe);
        } catch (IOException failure) {
            if (failure.getCause() instanceof S3Exception refused
                    && refused.statusCode() < 500
                    && !refused.isThrottlingException()) {
                throw new StartupRefusal("Cannot keep the archive in the bucket " + bucket + ": " + failure.getMessage()
                        + ". Check TIDEMARK_ARCHIVE_URL and the TIDEMARK_ARCHIVE_S3 settings.");
            }
            throw failure;
        }
    }

    private static <T> T call(String path, Supplier<T> request) throws IOException {
        try {
            return request.get();
        } catch (NoSuchKeyException missing) {
            throw new NoSuchFileException(path);
        } catch (S3Exception refused) {
            // The service's own message may quote the key's id and the signed request.
            String code = Objects.toString(refused.awsErrorDetails().errorCode(), "");
            throw new IOException(("the S3 service answered " + refused.statusCode() + " " + code).strip(), refused);
        } catch (SdkException | UncheckedIOException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    private static String required(Optional<String> value, String name) {
        return value.map(String::strip)
                .filter(text -> !text.isEmpty())
                .orElseThrow(() ->
                        new StartupRefusal("TIDEMARK_ARCHIVE_S3_" + name + " is not set. An s3:// archive needs it."));
    }
}
