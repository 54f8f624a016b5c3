package io.lakeviews.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeviews.lake.remote.RemoteStore;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExclusiveLogStoreTest {
    @Test
    void refusesAnS3ServerThatIgnoresConditionalWrites() throws Exception {
        var careless =
                com.sun.net.httpserver.HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        careless.createContext("/", call -> {
            call.getRequestBody().readAllBytes();
            call.sendResponseHeaders(call.getRequestMethod().equals("PUT") ? 200 : 403, -1);
        });
        careless.start();
        RemoteStore.configure(Map.of(
                "fs.s3a.endpoint",
                "http://127.0.0.1:" + careless.getAddress().getPort(),
                "fs.s3a.endpoint.region",
                "us-east-1",
                "fs.s3a.path.style.access",
                "true",
                "fs.s3a.aws.credentials.provider",
                "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "fs.s3a.access.key",
                "a",
                "fs.s3a.secret.key",
                "b",
                "fs.s3a.performance.flags",
                "create"));
        try {
            assertThatThrownBy(() -> ExclusiveLogStore.checkExclusive(Places.of("s3://bucket/lake")))
                    .hasMessageContaining("ignores If-None-Match");
            // A refusal is not a missing file.
            assertThatThrownBy(() -> Files.exists(Places.of("s3://bucket/lake/t")))
                    .isInstanceOf(UncheckedIOException.class);
        } finally {
            careless.stop(0);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "s3://bucket/a b/, x%20y, s3a://bucket/a b/x%20y",
        "abfss://onelake.dfs.fabric.microsoft.com/, sales/gold.Lakehouse, abfss://sales@onelake.dfs.fabric.microsoft.com/gold.Lakehouse",
        "abfss://box@acme.dfs.core.windows.net, t, abfss://box@acme.dfs.core.windows.net/t"
    })
    void anAddressSurvivesTextAndUri(String root, String child, String address) {
        Path place = Places.of(root).resolve(child);

        assertThat(place.toString()).isEqualTo(address);
        assertThat(List.of(Places.of(address), Places.of(place.toUri()))).containsOnly(place);
    }
}
