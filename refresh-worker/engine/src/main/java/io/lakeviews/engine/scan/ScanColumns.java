package io.lakeviews.engine.scan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.StructField;

/**
 * The columns of one read, as the table stores them. The numbers are places in {@code stored}.
 *
 * @param data those that lie in the files
 * @param partition those that lie in the log
 * @param lookups the values that are wanted of some
 */
record ScanColumns(
        List<StructField> stored, List<Integer> data, List<Integer> partition, Map<Integer, ValueSet> lookups) {
    List<StructField> dataFields() {
        return data.stream().map(stored::get).toList();
    }

    List<StructField> partitionFields() {
        return partition.stream().map(stored::get).toList();
    }

    /** Where each column stands in a row that has the data's first, and the partition's from that place on. */
    List<Integer> order(int firstOfPartition) {
        return IntStream.range(0, stored.size())
                .mapToObj(i -> data.contains(i) ? data.indexOf(i) : firstOfPartition + partition.indexOf(i))
                .toList();
    }

    /** By their places among the data's columns. */
    Map<Integer, ValueSet> dataLookups() {
        Map<Integer, ValueSet> byData = new HashMap<>();
        lookups.forEach((column, values) -> byData.put(data.indexOf(column), values));
        byData.remove(-1);
        return byData;
    }
}
