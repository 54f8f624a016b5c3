package io.lakeviews.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A server that this process starts, and stops again. */
public final class LocalServer implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final Pattern READY = Pattern.compile("Lakeviews is ready at ([^,]+),");

    private static final String CONSOLE = "Console: ";

    private final Process process;
    private final Path home;
    private final Path log;

    /** Does not wait for it. {@code arguments} follow {@code mlv serve --home HOME}. */
    public LocalServer(Path launcher, Path home, Map<String, String> environment, String... arguments)
            throws IOException {
        this.home = Files.createDirectories(home);
        this.log = Files.createTempFile("lakeviews-server", ".log");
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(
                                Stream.of(launcher.toString(), "serve", "--home", home.toString()),
                                Arrays.stream(arguments))
                        .toList())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("MLV_NO_BUILD", "1");
        builder.environment().putAll(environment);
        this.process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** The command that started this process. */
    public static Path launcher() {
        return Path.of(requireNonNull(System.getenv("MLV_LAUNCHER"), "Start this through mlv"));
    }

    public ApiClient awaitReady() throws IOException, InterruptedException {
        for (Instant deadline = Instant.now().plus(START_LIMIT);
                process.isAlive() && Instant.now().isBefore(deadline);
                Thread.sleep(50)) {
            Matcher ready = READY.matcher(output());
            if (ready.find()) {
                return new ApiClient(
                        ready.group(1), Files.readString(home.resolve("token")).strip());
            }
        }
        throw new LakeviewsException(
                CommonError.UNAVAILABLE,
                output().isBlank()
                        ? "The server did not start."
                        : output().strip().replaceFirst("^mlv: ", ""));
    }

    public String output() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8);
    }

    /** Signs one browser in. */
    public String consoleLink() throws IOException {
        return output().lines()
                .filter(line -> line.startsWith(CONSOLE))
                .findFirst()
                .orElseThrow()
                .substring(CONSOLE.length());
    }

    public Process process() {
        return process;
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join().destroyForcibly();
        log.toFile().delete();
    }
}
