package io.lakeviews.deploy;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;

/** Where and how the server listens. */
final class Listener {
    /** Our own tokens have 48 characters. */
    private static final int MIN_TOKEN = 16;

    private final InetAddress address;
    private final String url;

    /** Port 0 takes a free one. */
    Listener(Settings settings, int wanted) throws Exception {
        String host = settings.orElse("quarkus.http.host", () -> "127.0.0.1");
        this.address = InetAddress.getByName(host);
        int port;
        try (ServerSocket trial = new ServerSocket(wanted, 1, address)) {
            port = trial.getLocalPort();
        } catch (BindException e) {
            throw new LakeviewsException(
                    CommonError.UNAVAILABLE, "Port " + wanted + " is in use. Choose another with --port.", e);
        }
        boolean tls = !settings.under("quarkus.http.ssl.certificate.").isEmpty();
        System.setProperty(tls ? "quarkus.http.ssl-port" : "quarkus.http.port", Integer.toString(port));
        if (tls) {
            System.setProperty("quarkus.http.insecure-requests", "disabled");
        }
        this.url = new URI(
                        tls ? "https" : "http",
                        null,
                        address.isAnyLocalAddress() ? InetAddress.getLocalHost().getHostAddress() : host,
                        port,
                        null,
                        null,
                        null)
                .toString();
    }

    String url() {
        return url;
    }

    void checkToken(String key, String token) {
        if (token.strip().length() < (address.isLoopbackAddress() ? 1 : MIN_TOKEN)) {
            throw new LakeviewsException(
                    CommonError.INVALID_PROPERTY,
                    key + " is too short to protect this server. Beyond loopback it needs " + MIN_TOKEN
                            + " characters; make one with: openssl rand -hex 24");
        }
    }
}
