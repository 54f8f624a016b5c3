package io.lakeviews.engine.spark;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import scala.jdk.javaapi.CollectionConverters;
import scala.jdk.javaapi.OptionConverters;

/** Copies between Scala's collections and Java's. */
public final class Scala {
    private Scala() {}

    public static <T> List<T> list(scala.collection.Iterable<T> items) {
        return new ArrayList<>(CollectionConverters.asJavaCollection(items));
    }

    public static <T> scala.collection.immutable.Seq<T> seq(Collection<? extends T> items) {
        return CollectionConverters.asScala(new ArrayList<T>(items)).toList();
    }

    public static <K, V> Map<K, V> map(scala.collection.Map<K, V> entries) {
        return new LinkedHashMap<>(CollectionConverters.asJava(entries));
    }

    public static <K, V> scala.collection.immutable.Map<K, V> scalaMap(Map<K, V> entries) {
        return scala.collection.immutable.Map.from(CollectionConverters.asScala(entries));
    }

    public static <T> Optional<T> optional(scala.Option<T> option) {
        return OptionConverters.toJava(option);
    }
}
