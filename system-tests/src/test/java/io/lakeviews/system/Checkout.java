package io.lakeviews.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lakeviews.cli.LocalServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The built project, and the places that tests use. */
final class Checkout {
    static final Path ROOT = Path.of(System.getProperty("lakeviews.checkout"));
    static final Path LAUNCHER = ROOT.resolve("mlv");
    /** Tests are short, so the optimising compiler would only take a core from them. */
    static final Map<String, String> ENVIRONMENT =
            Map.of("MLV_NO_BUILD", "1", "MLV_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx2g");

    record Exit(int status, String output) {}

    static {
        org.awaitility.Awaitility.setDefaultTimeout(Duration.ofMinutes(2));
    }

    private Checkout() {}

    static Path temporary() throws IOException {
        return Files.createTempDirectory(Files.createDirectories(ROOT.resolve("system-tests/target/homes")), "home ");
    }

    /** The test is skipped where the public test files are missing. */
    static Path shared(String folder) {
        Path data = ROOT.resolveSibling("shared/data").resolve(folder);
        assumeTrue(Files.isDirectory(data), "The public test files are not beside the checkout");
        return data;
    }

    /** A new home, with these lines as its settings. */
    static Path home(String... settings) throws IOException {
        return Files.write(temporary().resolve("mlv.properties"), List.of(settings))
                .getParent();
    }

    static LocalServer serve(Path home) throws IOException {
        return new LocalServer(LAUNCHER, home, ENVIRONMENT, "--port", "0");
    }

    static LocalServer serveTrusting(Path home, Path keyStore, String password) throws IOException {
        Map<String, String> environment = new HashMap<>(ENVIRONMENT);
        environment.merge(
                "MLV_JAVA_OPTS",
                " -Djavax.net.ssl.trustStore=" + keyStore + " -Djavax.net.ssl.trustStorePassword=" + password,
                String::concat);
        return new LocalServer(LAUNCHER, home, environment, "--port", "0");
    }

    /** With a new key, and a certificate for 127.0.0.1. */
    static Path keyStore(Path folder, String password) throws IOException, InterruptedException {
        Path keys = folder.resolve("keys.pfx");
        succeeds(
                Path.of(System.getProperty("java.home"), "bin/keytool"),
                "-genkeypair",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=localhost",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                keys,
                "-storepass",
                password);
        return keys;
    }

    /** A program that {@code .ci/run} installs. The test is skipped where it is missing. */
    static Path tool(String name) {
        Path program = ROOT.resolve("target/tools/bin").resolve(name);
        assumeTrue(Files.exists(program), name + " is not installed");
        return program;
    }

    /** Gives the output. */
    static String succeeds(Object... command) throws IOException, InterruptedException {
        Exit exit = run("", command);
        assertThat(exit.status()).as(exit.output()).isZero();
        return exit.output();
    }

    static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    static void copy(Path from, Path to) throws IOException {
        Files.createDirectories(to.getParent());
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file).toString()));
            }
        }
    }

    static Exit run(String input, Object... command) throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder(Arrays.stream(command).map(String::valueOf).toList()).redirectErrorStream(true);
        builder.environment().putAll(ENVIRONMENT);
        Process process = builder.start();
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(input.getBytes(UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Exit(process.waitFor(), output);
    }
}
