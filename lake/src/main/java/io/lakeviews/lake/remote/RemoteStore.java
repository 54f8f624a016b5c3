package io.lakeviews.lake.remote;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/** An S3 bucket or an Azure account, reached through Hadoop's connector. */
public final class RemoteStore extends FileSystem {
    private static final Pattern ADDRESS = Pattern.compile(
            "(?is)(?<scheme>s3a?|abfss?)://(?:(?<container>[^@/:]+)@)?(?<host>[\\w.-]+(?::\\d+)?)(?<path>/.*)?");
    private static final RemoteFiles FILES = new RemoteFiles();
    private static final Map<String, RemoteStore> STORES = new ConcurrentHashMap<>();
    private static volatile Map<String, String> settings = Map.of();

    private final String scheme;
    private final String host;
    private final Map<String, org.apache.hadoop.fs.FileSystem> connectors = new ConcurrentHashMap<>();

    private RemoteStore(String scheme, String host) {
        this.scheme = scheme;
        this.host = host;
    }

    /** The connectors' own {@code fs.*} keys. It holds for the stores that are opened afterwards. */
    public static void configure(Map<String, String> all) {
        settings = all.entrySet().stream()
                .filter(setting -> setting.getKey().startsWith("fs."))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Empty if the text is no address in object storage. It opens no connection. */
    public static Optional<Path> parse(String text) {
        Matcher address = ADDRESS.matcher(text);
        if (!address.matches()) {
            return Optional.empty();
        }
        String scheme = address.group("scheme").toLowerCase(Locale.ROOT).replaceFirst("s3$", "s3a");
        String host = address.group("host").toLowerCase(Locale.ROOT);
        return Optional.of(STORES.computeIfAbsent(scheme + host, key -> new RemoteStore(scheme, host))
                .getPath(
                        "/",
                        requireNonNullElse(address.group("container"), ""),
                        requireNonNullElse(address.group("path"), ""))
                .resolve(""));
    }

    public boolean isS3() {
        return scheme.equals("s3a");
    }

    public boolean isOneLake() {
        return host.endsWith(".fabric.microsoft.com");
    }

    /** Hadoop keeps the connector, so all that asks it for this place afterwards gets the same one. */
    public org.apache.hadoop.fs.FileSystem connector(org.apache.hadoop.fs.Path path) {
        return connectors.computeIfAbsent(path.toUri().getAuthority(), authority -> {
            Configuration configuration = new Configuration();
            configuration.setClassLoader(RemoteStore.class.getClassLoader());
            // Hadoop would close the connectors while the services still stop.
            configuration.setBoolean("fs.automatic.close", false);
            // Its own default would hold a call for a quarter of an hour, and refreshes are retried anyway.
            configuration.setInt("fs.azure.io.retry.max.retries", 3);
            settings.forEach(configuration::set);
            try {
                return path.getFileSystem(configuration);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    String name() {
        return isS3() ? host : host.replaceFirst("\\..*", "");
    }

    /** Whether no connector can be asked about it. */
    boolean isAccount(Path names) {
        return !isS3() && names.getNameCount() == 0;
    }

    org.apache.hadoop.fs.Path hadoopPath(Path names) {
        return isS3() || isAccount(names)
                ? new org.apache.hadoop.fs.Path(scheme, host, names.toString())
                : new org.apache.hadoop.fs.Path(
                        scheme,
                        names.getName(0) + "@" + host,
                        "/" + names.getRoot().resolve(names.getName(0)).relativize(names));
    }

    @Override
    public Path getPath(String first, String... more) {
        Path names = Path.of(first, more);
        return names.isAbsolute() ? new RemotePath(this, names, null) : names;
    }

    @Override
    public FileSystemProvider provider() {
        return FILES;
    }

    @Override
    public void close() {}

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public String getSeparator() {
        return "/";
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        return List.of(getPath("/"));
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        return List.of();
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return Set.of("basic");
    }

    @Override
    public PathMatcher getPathMatcher(String pattern) {
        throw new UnsupportedOperationException();
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        throw new UnsupportedOperationException();
    }

    @Override
    public WatchService newWatchService() {
        throw new UnsupportedOperationException();
    }
}
