package io.lakeviews.worker;

import io.lakeviews.contracts.engine.Engine;
import io.lakeviews.contracts.engine.EngineFactory;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Pattern;

/** Gives the engine libraries of its own, since Spark and Quarkus need different versions of Netty. */
final class EngineLoader extends URLClassLoader {
    /** The contracts' JSON mapper stays out, as it is bound to a Jackson; the annotations that it reads must be shared. */
    private static final Pattern SHARED =
            Pattern.compile("io\\.lakeviews\\.contracts\\.(?!json\\.).*|com\\.fasterxml\\.jackson\\.annotation\\..*");

    static {
        registerAsParallelCapable();
    }

    private EngineLoader(URL[] jars) {
        super("engine", jars, getPlatformClassLoader());
    }

    /** Each call runs with the engine's loader as the thread's context loader. */
    static Engine start(Path jar, String lake, Path scratch, Map<String, String> settings) throws IOException {
        EngineLoader loader = new EngineLoader(new URL[] {jar.toUri().toURL()});
        Thread.currentThread().setContextClassLoader(loader);
        return loader.bound(ServiceLoader.load(EngineFactory.class, loader)
                .findFirst()
                .orElseThrow()
                .start(lake, scratch, settings));
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return SHARED.matcher(name).matches()
                ? Engine.class.getClassLoader().loadClass(name)
                : super.loadClass(name, resolve);
    }

    private Engine bound(Engine engine) {
        return (Engine) Proxy.newProxyInstance(
                Engine.class.getClassLoader(), new Class<?>[] {Engine.class}, (proxy, method, arguments) -> {
                    ClassLoader outer = Thread.currentThread().getContextClassLoader();
                    Thread.currentThread().setContextClassLoader(this);
                    try {
                        return method.invoke(engine, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    } finally {
                        Thread.currentThread().setContextClassLoader(outer);
                    }
                });
    }
}
