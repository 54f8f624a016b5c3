package io.lakeviews.support;

import java.util.regex.Pattern;

/** What a process can run: the four services, and the embedded broker. */
public enum Service {
    DETECTOR(""),
    CATALOG("/api/(?!quality|sign-in).*|/v1/.*|/internal/catalog/.*"),
    WORKER("/internal/engine/.*"),
    REPORTER("/api/quality.*"),
    BROKER("");

    private final Pattern routes;

    Service(String routes) {
        this.routes = Pattern.compile(routes, Pattern.DOTALL);
    }

    public boolean serves(String path) {
        return routes.matcher(path).matches();
    }
}
